"""The throttle to use for a copy, with the safe range; and the shortest safe gap in a roll."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any, Literal

import numpy as np

from ksim.models.load import DAY_S
from ksim.parallel.workers import Progress, Workers, answer_of, part_of
from ksim.scenario.errors import InputError
from ksim.sources import ScenarioLike, load
from ksim.studies.support.copy_speed import RATES, CopySpeed
from ksim.studies.support.outcome import (
    UNCHECKED_LATENCY,
    judged,
    latency_aside,
    limits_latency,
    with_plan,
)
from ksim.studies.support.parameter import LatencyEffect, Parameter, Setting, find_parameter
from ksim.studies.support.search import Edge, Probe, Span, find_edge

FORMAT = 1
_GAPS = Span(start=120.0, least=1.0, most=DAY_S, tolerance=0.03)
_CURVE_POINTS = 9
# Slower rates to show, as shares of the way from the lowest that finishes to the recommended one.
_SLOWER = (0.2, 0.5)
_MARGIN = 0.97  # of the highest safe rate, which moves with the load


@dataclass(frozen=True)
class Throttle:
    """Each setting is None if there is no such value."""

    path: str
    parameter: Literal["throttle", "gap"]
    lowest_finishing: Setting | None
    lowest_safe: Setting | None
    highest_safe: Setting | None
    unsafe: Setting | None  # the nearest beyond the safe ones: faster, or with a shorter gap
    curve: tuple[Setting, ...]
    notes: tuple[str, ...] = ()
    recommended: Setting | None = None
    unthrottled: Setting | None = None
    latency: LatencyEffect | None = None  # of the recommended rate; None if it was not sampled

    def __repr__(self) -> str:
        return f"<Throttle: {self.recommended.set if self.recommended else 'nothing is safe'}>"

    def summary(self) -> dict[str, Any]:
        def described(setting: Setting | None) -> dict[str, Any] | None:
            if setting is None:
                return None
            return {
                "bytes_per_s" if self.parameter == "throttle" else "gap_s": setting.value,
                "set": setting.set,
                "took_s": setting.took_s,
                "below_min_isr_s": setting.below_min_isr_s,
                "producer_wait_s": setting.outcome.worst.producer_wait_s,
                "produce_p99_s": setting.outcome.produce_p99_s,
                **setting.outcome.brief(),
            }

        named = (
            "recommended",
            "lowest_finishing",
            "lowest_safe",
            "highest_safe",
            "unsafe",
            "unthrottled",
        )
        return {
            "format": FORMAT,
            "path": self.path,
            **{name: described(getattr(self, name)) for name in named},
            "produce_p99": asdict(self.latency) if self.latency else None,
            "curve": list(map(described, self.curve)),
            "notes": list(self.notes),
        }


def throttle(
    scenario: ScenarioLike,
    *,
    event: int | None = None,
    latency: bool = True,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Throttle:
    """Search the `throttle` or the `gap` of one event, counted from 0 in the scenario's order."""
    scenario = load(scenario)
    parameter = find_parameter(scenario, event)
    if limits_latency(scenario) and not latency:
        raise InputError(UNCHECKED_LATENCY)
    # No setting could lift a doubt that is there without any event.
    calm = judged(with_plan(latency_aside(scenario), events=()), fail_fast=True)
    parameter = replace(parameter, allows_for_error=not any(each.doubt for each in calm.findings))
    search = _gap if parameter.action == "rolling_restart" else _rate
    searching = part_of(progress, 0, 0.7 if latency else 1)
    with Workers(jobs, scheduler) as workers:
        answer = search(parameter, limits_latency(scenario), workers, searching)
        if latency and answer.parameter == "throttle" and answer.recommended:
            answer = replace(answer, latency=parameter.latency_effect(answer.recommended))
    if not parameter.allows_for_error:
        note = f"This leaves no margin. Even without events, it is {calm.reason}."
        answer = replace(answer, notes=(*answer.notes, note))
    return answer


def _found(probe: Probe[Setting] | None) -> Setting | None:
    return probe.found if probe else None


def _in_order(*settings: Setting | None) -> list[Setting]:
    by_value = {each.value: each for each in settings if each}
    return [by_value[value] for value in sorted(by_value)]


def _unfinished(parameter: Parameter, rate: float) -> Probe[Setting]:
    setting = parameter.run(rate, whole=False)
    return Probe(rate, setting.took_s is None, setting)


def _late(parameter: Parameter, rate: float) -> Probe[Setting]:
    setting = parameter.run(rate, whole=False)
    return Probe(rate, not setting.in_time, setting)


def _harmless(parameter: Parameter, sample: bool, rate: float) -> Probe[Setting]:
    setting = parameter.run(rate, sample)
    shares = setting.outcome.shares_of(parameter.scenario.plan.expect)
    return Probe(rate, setting.harmless, setting, None, shares)


def _rate(
    parameter: Parameter, sample: bool, workers: Workers, progress: Progress | None
) -> Throttle:
    """Estimates say where to look. Every setting in the answer comes from a full run."""

    def edge(probe: Any, span: Span, start: float, end: float) -> Edge[Setting]:
        return find_edge(probe, span, workers, part_of(progress, start, end))

    tell = progress or (lambda share: None)
    speed = CopySpeed(parameter)
    tell(0.05)
    lowest = _finishing_near(parameter, speed.lowest_finishing())
    if lowest is None:
        finishing = edge(partial(_unfinished, parameter), RATES, 0.05, 0.3)
        if (lowest := _found(finishing.above)) is None:
            return Throttle(
                parameter.path, "throttle", None, None, None, _found(finishing.below), ()
            )
    tell(0.3)
    above = replace(RATES, start=2 * lowest.value, least=lowest.value)
    timely: Setting | None = lowest
    if not lowest.in_time:
        timely = _found(edge(partial(_late, parameter), above, 0.3, 0.5).above)
    if timely and (sample or timely is not lowest):
        timely = parameter.run(timely.value, sample)

    unthrottled = parameter.run(RATES.most, sample)
    tell(0.5)
    rate = _two_digits(speed.nearly_quickest() or above.start, math.ceil)
    highest = unsafe = None
    if not unthrottled.harmless:
        harm = edge(partial(_harmless, parameter, sample), above, 0.5, 0.8)
        highest, unsafe = _found(harm.below), _found(harm.above)
        rate = min(rate, _two_digits(_MARGIN * highest.value, math.floor) if highest else math.inf)
    if timely and rate < timely.value:
        rate = _two_digits(timely.value, math.ceil)
    chosen = parameter.run(rate, sample)

    slower = [_two_digits(lowest.value + (rate - lowest.value) * n, math.ceil) for n in _SLOWER]
    run = partial(parameter.run, sample=sample, whole=sample)
    curve = map(answer_of, workers.map(run, slower, part_of(progress, 0.8, 1)))
    tried = _in_order(*curve, timely, chosen, highest, unsafe)
    safe = [it for it in tried if it.outcome.passes and not (unsafe and it.value >= unsafe.value)]
    low, high = (safe[0], safe[-1]) if safe else (None, None)
    notes = ["Even without a limit, the copy breaks nothing."] if unthrottled.outcome.passes else []
    return Throttle(
        parameter.path,
        "throttle",
        lowest,
        low,
        high,
        unsafe,
        tuple(tried),
        tuple(notes),
        recommended=chosen if chosen in safe else high,
        unthrottled=unthrottled,
    )


def _finishing_near(parameter: Parameter, estimate: float | None) -> Setting | None:
    """None if the estimate was too low."""
    for rate in (estimate, estimate * (1 + RATES.tolerance)) if estimate else ():
        setting = parameter.run(float(f"{rate:.3g}"), whole=False)
        if setting.took_s is not None:
            return setting
    return None


def _two_digits(rate: float, whole: Callable[[float], int]) -> float:
    unit = 10.0 ** (math.floor(math.log10(rate)) - 1)
    return whole(round(rate / unit, 6)) * unit


def _too_short(
    parameter: Parameter, sample: bool, tolerated_s: float, gap_s: float
) -> Probe[Setting]:
    setting = parameter.run(gap_s, sample)
    safe = setting.outcome.passes and setting.below_min_isr_s <= tolerated_s
    return Probe(gap_s, not safe, setting)


def _gap(
    parameter: Parameter, sample: bool, workers: Workers, progress: Progress | None
) -> Throttle:
    plan = parameter.scenario.plan
    # Without a spare replica, every restart goes below the minimum, whatever the gap.
    spare = all(t.replication_factor > t.settings.min_insync_replicas for t in plan.topics)
    notes = ["A topic has no replica to spare, so only `expect` decides what is safe."] * (
        not spare
    )
    probe = partial(_too_short, parameter, sample, 0.0 if spare else math.inf)
    edge = find_edge(probe, _GAPS, workers, part_of(progress, 0, 0.7))
    shortest = _found(edge.above)
    gaps = np.linspace(0, 2 * max(shortest.value if shortest else 0, 60), _CURVE_POINTS)
    run, values = partial(parameter.run, sample=sample), np.round(gaps).tolist()
    curve = map(answer_of, workers.map(run, values, part_of(progress, 0.7, 1)))
    tried = tuple(_in_order(*curve, shortest))
    unsafe = _found(edge.below)
    return Throttle(
        parameter.path, "gap", None, shortest, None, unsafe, tried, tuple(notes), shortest
    )
