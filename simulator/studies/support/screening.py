"""A coarse run, which sorts candidates in a seventh of the time. It never confirms one.

A daily curve is played once, in hourly steps between events, and recoveries in longer pieces.
Waits, CPU and disk space come within 1% of a full run's, and a recovery within a few percent or ten
seconds.
"""

import math
from dataclasses import replace

import numpy as np

from ksim.engines.flow.own_error import with_own_error
from ksim.engines.flow.run import simulate
from ksim.engines.flow.step_size import ROUGH
from ksim.models.load import DAILY_STEP_S, DAY_S, HOUR_S, Daily, Steps
from ksim.results.result import Result
from ksim.scenario.plan import Change, Event, Plan

_COARSE = replace(ROUGH, shortest_s=4.0, fewest_steps=4)
_RECOVERY_ERROR_S = 20.0


def whole(plan: Plan) -> Result:
    """For its traffic and its bill, whatever its verdict."""
    return simulate(_hourly(plan), resolution=_COARSE)


def screen(plan: Plan) -> Result:
    """For its verdict, latency aside. A recovery that only just misses is played in full."""
    plan = replace(plan, expect=replace(plan.expect, max_produce_p99_s=math.inf))
    result = simulate(_hourly(plan), resolution=_COARSE, stop_at_first_failure=True)
    is_close = (
        each.kind == "max_recovery" and each.value < each.limit + _RECOVERY_ERROR_S
        for each in result.findings
    )
    if result.findings and all(is_close):
        return with_own_error(simulate(plan, stop_at_first_failure=True))
    return with_own_error(result)


def _hourly(plan: Plan) -> Plan:
    end_s = max(plan.duration_s, DAY_S)
    fine_s = np.arange(0, end_s, DAILY_STEP_S)
    is_kept = (fine_s % HOUR_S == 0) | np.isin(fine_s // HOUR_S, list(plan.eventful_hours))
    edges_s = np.union1d(fine_s[is_kept], [plan.duration_s, end_s])

    def stepped(curve: Daily) -> Steps:
        rates = curve.mean_between(edges_s[:-1], edges_s[1:])
        return Steps(tuple(edges_s.tolist()), (*rates.tolist(), curve.mean), before=curve.mean)

    def in_stage(stage: Plan) -> Plan:
        producers = (
            replace(each, load=stepped(each.load)) if isinstance(each.load, Daily) else each
            for each in stage.producers
        )
        return replace(stage, producers=tuple(producers))

    def in_event(event: Event) -> Event:
        return replace(event, plan=in_stage(event.plan)) if isinstance(event, Change) else event

    return replace(in_stage(plan), events=tuple(map(in_event, plan.events)))
