"""What the terminal and `size.html` both say about a purchase study."""

import math
from collections.abc import Iterator, Sequence

from ksim.models import wording
from ksim.report.text import money
from ksim.results.latency import spelt
from ksim.scenario.plan import Fail
from ksim.studies.sizing.answer import Lever, Option, Sizing, Year
from ksim.studies.sizing.cheapest import Rejected
from ksim.studies.sizing.drills import Case
from ksim.studies.sizing.playing import Played, failover_s
from ksim.studies.sizing.purchase import FURTHEST

_WITH = {"tiering": "tiered", "followers": "follower fetching", "settings": "more threads"}


def cluster(it: Option | Year | Rejected, levers: Sequence[str] = ()) -> str:
    storage = f", each with {it.storage}" if it.storage else ""
    used = ", ".join(_WITH[name] for name in _WITH if name in levers)
    return f"{it.brokers} x {it.instance}{storage}" + (f"; {used}" if used else "")


def price(option: Option) -> str:
    cost = option.outcome.cost
    more = "+" * (option.monthly_usd is None)
    return f"{'~' * money.is_estimate(cost)}{money.usd(cost.known_usd)}{more}"


def limits(case: Case) -> str:
    expect = case.scenario.plan.expect
    times_s = {
        "wait": expect.max_producer_wait_s,
        "p99": expect.max_produce_p99_s,
        "p99 after failover": case.p99_limit_s,
        "lag": expect.max_lag_s,
        "recovery": expect.max_recovery_s,
    }
    return ", ".join(f"{name} {wording.duration(s)}" for name, s in times_s.items() if s < math.inf)


def drill_rows(played: Sequence[Played]) -> list[list[str]]:
    """With a heading first."""
    rows = [["Drill", "Worst wait", "Worst p99", "Outside failover", "Recovery", "CPU"]]
    for each in played:
        outcome = each.outcome
        p99s = (_p99(time_s) for time_s in (outcome.produce_p99_s, each.settled_p99_s))
        recovery = "never" if outcome.recovery_s is None else wording.duration(outcome.recovery_s)
        wait = wording.duration(outcome.worst.producer_wait_s)
        rows.append([each.case, wait, *p99s, recovery, f"{outcome.worst.cpu:.0%}"])
    return rows


def worst(played: Sequence[Played]) -> str:
    """Of all drills, in a line."""
    said = f"Worst wait {wording.duration(max(p.outcome.worst.producer_wait_s for p in played))}"
    if p99s := [each.outcome.produce_p99_s for each in played if each.outcome.produce_p99_s]:
        settled_s = max(each.settled_p99_s or 0.0 for each in played)
        said += f"; worst p99 {_p99(max(p99s))}, and {_p99(settled_s)} outside failover"
    return f"{said}."


def _p99(time_s: float | None) -> str:
    return "not sampled" if time_s is None else spelt(float(f"{1e3 * time_s:.2g}"))


def failover(cases: Sequence[Case]) -> str:
    """Why a cluster that passes still shows a p99 of seconds."""
    stalls = [
        (failover_s(case.scenario.plan, event), event.mode, case.name)
        for case in cases
        for event in case.scenario.plan.events
        if isinstance(event, Fail)
    ]
    stall_s, mode, name = max(stalls, default=(0.0, "clean", ""))
    if not stall_s:
        return ""
    why = "until the dead broker is fenced. A lower broker.session.timeout.ms"
    if mode == "silent":
        why = "until producers give up on hosts that have vanished. A lower request.timeout.ms"
    return (
        f"In the {name} case, some writes stall for up to {wording.duration(stall_s)} on any "
        f"cluster, {why} shortens that, and no purchase does."
    )


def margin(option: Option) -> str:
    room = []
    if option.headroom is not None:
        more = f"{option.headroom:.0%}" if option.headroom else "under 5%"
        room.append(f"{more} more load than today{', with disks to match' * bool(option.storage)}")
    room += [f"disks {option.disk_used:.0%} full"] * bool(option.disk_used)
    return "; ".join(room)


def ahead(answer: Sizing, option: Option) -> str:
    outlook = option.outlook
    total = f"{money.usd(outlook.total_usd)} over {wording.count(len(outlook.years), 'year')}"
    if not answer.is_yearly:
        return f"{total}, at today's load."
    each = ", ".join(money.usd(year.usd) for year in outlook.years)
    said = f"{total} at {wording.percent(answer.growth)} a year: {each}."
    if outlook.outgrown_month is None:
        return f"{said} It is not outgrown in that time."
    said += f" Outgrown in month {outlook.outgrown_month}."
    if step := outlook.next_step:
        said += f" Next: {cluster(step)}."
    if len(outlook.years) < answer.years:
        said += f" No cluster of this family was found for year {len(outlook.years) + 1}."
    return said


def saving(lever: Lever) -> str:
    if lever.saves_usd is None:
        way = "without" if lever.is_used else "with"
        return f"nothing was found {way} it, up to {FURTHEST} times the price"
    amount = f"{money.usd(abs(lever.saves_usd))} a month"
    if lever.is_used:
        return f"saves {amount} against {lever.other}" if lever.saves_usd >= 1 else "saves nothing"
    if lever.saves_usd > 0:
        return f"not used: it would save only {amount}"
    return f"not used: {lever.other} would cost {amount} more"


def why_not(rejected: Rejected, several: bool) -> str:
    """`several` is whether the study had more than one case."""
    where = f"in the {rejected.case} case, " if several and rejected.case else ""
    return where + rejected.reason.removesuffix(".")


def notes(answer: Sizing) -> Iterator[str]:
    yield from answer.notes
    if not answer.options:
        return
    best = answer.options[0]
    if answer.growth:
        more = wording.percent(answer.growth)
        yield f"Each passes with {more} more load than it is priced at, and is drilled at that."
    if best.changes_clients and not answer.without_client_changes:
        yield f"Nothing under {FURTHEST} times its price was found without changes to clients."
    yield money.basis(best.outcome.cost)
    yield from (each for each in best.outcome.warnings if each != best.borrowed_limits)
