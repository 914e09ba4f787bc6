"""The cases that every candidate must pass: the user's files, and the bad days that all have."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ksim.models import wording
from ksim.models.load import DAILY_STEP_S, DAY_S, HOUR_S, Daily
from ksim.scenario.errors import InputError, quoted, suggestion
from ksim.scenario.loading import Scenario
from ksim.scenario.plan import Change, Plan
from ksim.scenario.text import paths
from ksim.studies.support import demand

_MINUTE_S = 60.0
_SETTLE_S = 5 * _MINUTE_S
# Judgements, for a file that says nothing. Like a drill's recovery, each gives way to `expect`.
DEFAULT_LAG = "5m"
DEFAULT_P99_S = 1.0  # on top of the longest linger.ms


@dataclass(frozen=True)
class Drill:
    title: str
    event: dict[str, Any]
    max_recovery: str


DRILLS = {
    "zone": Drill("zone {zone} lost for 1h", {"for": "1h"}, "2h"),
    "broker": Drill(
        "broker 1 replaced by an empty one",
        {"for": "10m", "fail": {"broker": 1, "disk": "lost"}},
        "24h",
    ),
    "patching": Drill(
        "each broker restarted in turn", {"rolling_restart": {"downtime": "5m"}}, "1h"
    ),
}


@dataclass(frozen=True)
class Case:
    name: str  # short, and unique in a study
    text: str
    scenario: Scenario
    file: int  # which of the user's it comes from
    drill: str | None = None  # None for the file as it is written
    # On the produce p99 outside failovers, which no hardware shortens.
    p99_limit_s: float = math.inf
    changes: tuple[dict[str, object], ...] = ()  # since it was made

    @property
    def about(self) -> object:
        """All that tells it from other cases of the same files."""
        return self.name, self.drill, self.p99_limit_s, self.changes

    def with_set(self, values: dict[str, object]) -> "Case":
        scenario = self.scenario.with_set(values)
        return replace(self, scenario=scenario, changes=(*self.changes, values))

    def at_load(self, times: float) -> "Case":
        factor = self.scenario.plan.load_factor * times
        return self if times == 1 else self.with_set({"load_factor": factor})


def checked(names: Sequence[str] | None) -> tuple[str, ...] | None:
    """In the usual order. None leaves the choice to each file."""
    if names is None:
        return None
    given = {name.strip().lower() for name in names}
    if given == {"none"}:
        return ()
    for name in sorted(given - DRILLS.keys()):
        fix = "Write it alone." if name == "none" else suggestion(name, [*DRILLS, "none"])
        raise InputError(f"--drill: {quoted(name)} is no drill. {fix}")
    return tuple(name for name in DRILLS if name in given)


def cases_of(scenarios: Sequence[Scenario], chosen: Sequence[str] | None) -> list[Case]:
    """Each file, followed by its drills."""
    cases = []
    for index, scenario in enumerate(scenarios):
        own = _own_case(scenario, index, is_held=chosen is None or bool(chosen))
        found = [own]
        for name in _usual(scenario.plan) if chosen is None else chosen:
            drill = _drill(scenario, index, name)
            if replace(drill.scenario.plan, name=scenario.plan.name) == scenario.plan:
                found[0] = replace(own, name=name, text=f"{drill.text}, as in the file")
            else:
                found.append(drill)
        if len(scenarios) > 1:
            found = [replace(each, name=f"{each.name}-{index + 1}") for each in found]
            found = [replace(each, text=f"{scenario.plan.name}: {each.text}") for each in found]
        cases += found
    return cases


def has_bad_day(plan: Plan) -> bool:
    """A `set` event describes the load, or a setting."""
    return not all(isinstance(event, Change) for event in plan.events)


def _usual(plan: Plan) -> Iterator[str]:
    if not has_bad_day(plan) and not _is_saturated(plan):
        yield from (name for name in DRILLS if name != "zone" or len(plan.cluster.zones) > 1)


def _is_saturated(plan: Plan) -> bool:
    """An unlimited producer queues on any cluster, and leaves it nothing to recover with."""
    return any(math.isinf(each.load.peak) for stage in plan.stages for each in stage.producers)


def _own_case(scenario: Scenario, index: int, is_held: bool) -> Case:
    limited = scenario.gives("expect.max_produce_p99") or scenario.gives("expect.max_producer_wait")
    limit_s = _default_p99_s(scenario.plan) if is_held and not limited else math.inf
    if has_bad_day(scenario.plan):
        return Case("events", "the file's own events", scenario, index, None, limit_s)
    return Case("healthy", "the load, with nothing failing", scenario, index, None, limit_s)


def _default_p99_s(plan: Plan) -> float:
    if _is_saturated(plan):
        return math.inf
    return DEFAULT_P99_S + max(each.settings.linger_s for each in plan.producers)


def _drill(scenario: Scenario, index: int, name: str) -> Case:
    plan, drill = scenario.plan, DRILLS[name]
    at_s, zone = _start_s(plan), _zone(plan)
    event = {"at": f"{at_s:.0f}s", **drill.event}
    if name == "zone":
        if len(plan.cluster.zones) < 2:
            raise InputError(f"--drill zone: {plan.name} has one zone. Leave this drill out.")
        event["fail"] = {"zone": zone}
    changes = [each for each in scenario.given("events") or [] if each.get("set")]
    title = drill.title.format(zone=zone)
    values: dict[str, object] = {
        "name": title.capitalize(),
        "events": [*changes, event],
        "duration": f"{math.ceil(max(plan.duration_s, at_s + 2 * HOUR_S))}s",
        "sample_interval": None,
        "ranges": {p: str(ends) for p, ends in plan.ranges if not p.startswith("events")} or None,
    }
    # A backfill is a bad day of its own.
    backfills = (each.name for each in plan.groups if each.is_backfill)
    values |= {paths.spell(("consumers", each, "lag")): "0s" for each in backfills}
    defaults = {"expect.max_lag": DEFAULT_LAG, "expect.max_recovery": drill.max_recovery}
    values |= {path: limit for path, limit in defaults.items() if not scenario.gives(path)}
    limit_s = _default_p99_s(plan)
    if scenario.gives("expect.max_produce_p99"):
        values["expect.max_produce_p99"], limit_s = "none", plan.expect.max_produce_p99_s
    text = f"{title}, from {wording.duration(at_s)}"
    return Case(name, text, scenario.with_set(values), index, name, limit_s)


def _start_s(plan: Plan) -> float:
    """So that brokers are missing at the peak. An hour's outage is centred on that of a day."""
    peak_s = demand.peak_time_s(plan)
    if any(isinstance(each.load, Daily) for each in plan.producers):
        start_s = peak_s + DAILY_STEP_S - HOUR_S / 2
        return math.floor(start_s if start_s >= 0 else start_s + DAY_S)
    if peak_s > 0:
        return math.floor(max(peak_s - _MINUTE_S, 0.0))
    return _SETTLE_S if min(each.next_change_s(0.0) for each in plan.producers) > HOUR_S else 0.0


def _zone(plan: Plan) -> str:
    """Producers that are pinned to a zone take their load with them, so it has the least."""
    rates, zones = demand.peak_rates(plan), plan.cluster.zones
    pinned = [rates @ [each.zone == zone for each in plan.producers] for zone in range(len(zones))]
    return zones[pinned.index(min(pinned))]
