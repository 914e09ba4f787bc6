"""The look-ahead: what would happen after the end of the run.

The simulation goes on, unrecorded, in four stages:

1. The rest of the load that the scenario describes: later steps, trace samples, starts and stops.
2. Whole days of a daily curve, until one ends as well as it began.
3. The lasting load, in legs that double, until nothing is catching up.
4. What is then still moving moves in a straight line, so the rest is a division:

       time until a bucket is empty = its balance / (use - baseline)

Example: a link with 900 GB of credits carries 150 MB/s against a baseline of 100 MB/s. Nothing is
behind, so the first leg settles, and the credits go after another 900 GB / 50 MB/s = 5 h.
"""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ksim.cluster.forecast import Forecast
from ksim.cluster.state import SAME_INSTANT_S
from ksim.cluster.step import Step
from ksim.engines.flow.engine import FlowEngine
from ksim.engines.flow.operations import outcome
from ksim.models import wording
from ksim.models.arrays import Floats, ratio
from ksim.models.findings import Finding
from ksim.models.load import DAILY_STEP_S, DAY_S, Daily, Steps
from ksim.monitors.event_log import describe_drain
from ksim.monitors.levels import measure
from ksim.monitors.limits import LimitMonitor
from ksim.results.result import Operation

_FIRST_LEG_S = 60.0
_FURTHEST_S = 365 * DAY_S
_MOST_DAYS = 3
_MOST_STEPS = 5000
_STEPS_A_CHANGE = 20  # beyond those, for each later step of a load
# Growth that would not add up to a second of traffic in a week is rounding.
_CREEP = 1e-6

Play = Callable[[float], Step]


class _Credits(NamedTuple):
    time_s: float
    balance: Floats


class LookAhead:
    """`play` takes one step towards a time, and shows it to the monitors."""

    def __init__(self, engine: FlowEngine, limit_monitor: LimitMonitor, play: Play) -> None:
        self._engine, cluster = engine, engine.cluster
        self._cluster, self._limit_monitor, self._play = cluster, limit_monitor, play
        self._plan = cluster.state.first_plan
        self._end_s = cluster.state.now_s
        self._steps_left = _MOST_STEPS
        self._emptied: list[Finding] = []
        self._was_empty = cluster.hardware.buckets.empty
        self._empty_in_a_dip_s: Floats | float = np.inf
        self._overtaken = False
        self.operations: list[Operation] = []

    def risks(self) -> list[Finding]:
        """What cannot carry on. The monitor has the limits that would be broken on the way."""
        cluster, was_overloaded = self._cluster, self._limit_monitor.is_overloaded
        cluster.keep_disks_from_filling()
        risks = [*self._play_rest_of_load(), *self._play_days()]
        self._engine.backlogs.offers.carry_on()
        step, falling, settled = self._play_until_settled()
        self.operations = [outcome(task, self._engine, settled) for task in cluster.state.tasks]
        endless = [
            Finding("operation", "at_risk", each.start_s, detail=each.text)
            for each in self.operations
            if each.end_s is None
        ]
        if not cluster.has_quorum:
            risks.append(Finding("no_quorum", "at_risk", self._quorum_lost_s()))
        behind = [] if falling is None else self._behind(falling, bool(endless))
        # A bucket that a catch-up empties matters only if the load then suffers.
        if behind or (self._limit_monitor.is_overloaded and not was_overloaded):
            risks += self._emptied[:1]
        if not any(risk.kind == "credits" for risk in risks):
            risks += self._overdrawn_volume(step) or self._draining_bucket(step)
        forecast = Forecast(cluster.state, cluster.logs, cluster.producers, step.moved.appended)
        self._limit_monitor.see_forecast(forecast)
        return [replace(each, is_ahead=True) for each in dict.fromkeys([*risks, *behind, *endless])]

    def _play_rest_of_load(self) -> list[Finding]:
        state, last_s = self._cluster.state, self._plan.last_change_s
        loads = (each.load for stage in self._plan.stages for each in stage.producers)
        changes_s = {time_s for load in loads if isinstance(load, Steps) for time_s in load.times_s}
        self._steps_left += _STEPS_A_CHANGE * sum(time_s > self._end_s for time_s in changes_s)
        if any(isinstance(each.load, Daily) for each in self._plan.producers):
            self._steps_left += int(max(last_s - self._end_s, 0.0) / DAILY_STEP_S)
        while state.now_s < last_s - SAME_INSTANT_S:
            # Once the cluster is overloaded, more load can only change how long recovery takes.
            if self._limit_monitor.is_overloaded and (
                self._steps_left <= 0 or not state.is_disturbed()
            ):
                break
            if self._steps_left <= 0:
                detail = f"the load after {wording.duration(state.now_s)} was not looked at"
                detail += ", because it takes too many steps. Raise `duration` to play it"
                return [Finding("unchecked", "at_risk", state.now_s, detail=detail)]
            leg_s = max(_FIRST_LEG_S, (state.now_s - self._end_s) / 8)
            self._step(min(state.now_s + leg_s, last_s))
        state.run_due_events()
        self._steps_left = _MOST_STEPS
        return []

    def _play_days(self) -> list[Finding]:
        """A bucket that an ordinary day empties is one that the load needs."""
        cluster = self._cluster
        if not any(isinstance(each.load, Daily) for each in cluster.state.plan.producers):
            return []
        for _ in range(_MOST_DAYS):
            # Once a whole day has shown the peak, the next ones only add up.
            if cluster.state.now_s >= self._plan.last_change_s + DAY_S - SAME_INSTANT_S:
                self._engine.backlogs.offers.skim_calm_hours()
            began_calm = not self._arrears().any() and not cluster.state.has_timers()
            credits, earlier = cluster.hardware.buckets.balance, len(self._emptied)
            steps = self._steps_for(DAY_S)
            day = [_Credits(step.end_s, cluster.hardware.buckets.balance) for step in steps]
            if began_calm and self._emptied[earlier:]:
                break
            if began_calm and (cluster.hardware.buckets.balance >= credits * (1 - _CREEP)).all():
                break
        if not self._emptied[earlier:]:
            if began_calm and self._steps_left > 0:
                self._empty_in_a_dip_s = self._first_dip_to_empty_s(credits, day)
            return []
        first = self._emptied[0]
        return [replace(first, time_s=self._emptied_daily_since_s(first.time_s))]

    def _emptied_daily_since_s(self, time_s: float) -> float:
        for earlier_s in sorted(self._emptied_in_the_run_s(), reverse=True):
            time_s = earlier_s if time_s - earlier_s < 1.5 * DAY_S else time_s
        return time_s

    def _first_dip_to_empty_s(self, before: Floats, day: list[_Credits]) -> Floats:
        """A bucket that loses as much each day is first empty in a day's dip, not at its mean."""
        balances = np.array([each.balance for each in day])
        lost = before - balances[-1]
        never_full = (balances < self._cluster.hardware.buckets.size).all(axis=0)
        goes_on = never_full & (balances.min(axis=0) > 0) & (lost > before * _CREEP)
        days = np.ceil(ratio(balances, np.broadcast_to(lost * goes_on, balances.shape), np.inf))
        times_s = np.array([each.time_s for each in day])[:, None, None]
        first_s: Floats = (times_s + days * DAY_S).min(axis=0)
        return first_s

    def _play_until_settled(self) -> tuple[Step, int | None, bool]:
        """Returns the last step, who falls ever further behind, and whether it settled."""
        cluster, from_s = self._cluster, self._cluster.state.now_s
        leg_s = _FIRST_LEG_S
        while True:
            owed, given_up = self._arrears(), self._losses()
            followers, gaps = cluster.followers, cluster.followers.reading().gap_bytes
            layout = cluster.layout
            (step,) = deque(self._steps_for(leg_s), maxlen=1)
            still_owed = self._arrears()
            change = still_owed - owed + self._losses() - given_up
            noise = _CREEP * leg_s * step.moved.appended.sum() + 10
            growing, shrinking = change > noise, change < -noise
            unsettled = cluster.state.has_timers() or shrinking.any()
            unsettled |= bool(((owed > noise) & (still_owed == 0)).any())
            # A replica that catches up may end its move, and free its share for the others.
            unsettled |= layout != cluster.state.layout() or bool(
                (followers.reading().gap_bytes < gaps - noise).any()
            )
            # Dirty pages can hide an overload for a while, and a pause can hide a full buffer.
            moved = step.moved
            flush_limit = cluster.hardware.flush_limit(moved.limit, moved.use, moved.traffic)
            unsettled |= bool((moved.writes > flush_limit * (1 + _CREEP)).any())
            # One leg may hold only the start of a catch-up, so growth has to last.
            unsettled |= growing.any() and leg_s < 8 * _FIRST_LEG_S
            unsettled |= not self._overtaken and cluster.consumers.delayed_beyond_retention(
                moved.appended
            )
            out_of_time = cluster.state.now_s - from_s > _FURTHEST_S or self._steps_left <= 0
            if out_of_time or not unsettled:
                return step, int(change.argmax()) if growing.any() else None, not unsettled
            leg_s *= 2

    def _steps_for(self, leg_s: float) -> Iterator[Step]:
        state = self._cluster.state
        until_s = state.now_s + leg_s
        while True:
            yield self._step(until_s)
            if state.now_s >= until_s - SAME_INSTANT_S or self._steps_left <= 0:
                return

    def _step(self, until_s: float) -> Step:
        step = self._play(until_s)
        self._steps_left -= 1
        empty = self._cluster.hardware.buckets.empty
        for row, broker in np.argwhere(empty & ~self._was_empty)[:1].tolist():
            self._emptied.append(self._empty_bucket(step, step.end_s, row, broker))
        self._was_empty = empty
        self._overtaken |= bool(step.overtaken.any())
        return step

    def _arrears(self) -> Floats:
        """Bytes by producer, then by group, then by broker, then of the background tasks."""
        levels = measure(self._cluster)
        consumers = self._cluster.consumers
        lag_bytes = np.where(consumers.delay_s > 0, levels.gap_bytes, levels.lag_bytes)
        return np.concatenate(
            [levels.waiting_bytes, lag_bytes, levels.replica_lag_bytes, [levels.pending_bytes]]
        )

    def _losses(self) -> Floats:
        """Likewise, what was given up instead of falling behind."""
        cluster = self._cluster
        expired = cluster.consumers.total(cluster.consumers.expired_bytes)
        return np.concatenate([cluster.rejected_bytes, expired, cluster.logs.skipped_bytes, [0.0]])

    def _behind(self, index: int, has_endless_operation: bool) -> list[Finding]:
        """`index` is into `_arrears`."""
        state, logs = self._cluster.state, self._cluster.logs
        producers, groups = state.plan.producers, state.plan.groups
        names = [f"producer {each.name}" for each in producers]
        names += [f"group {each.name}" for each in groups]
        is_replica = 0 <= index - len(names) < state.brokers
        if is_replica and has_endless_operation:
            return []
        names += [f"the replicas on broker {broker + 1}" for broker in range(state.brokers)]
        uploads = (logs.pending_bytes() * logs.retention.tiered).any()
        names.append("uploads to the remote tier" if uploads else "the log cleaner")
        drops = index < len(producers) and producers[index].when_blocked == "drop"
        fate = "dropping load" if drops else "falling further behind"
        since_s = self._limit_monitor.calm_until_s
        return [Finding("behind", "at_risk", since_s, names[index], detail=fate)]

    def _overdrawn_volume(self, step: Step) -> list[Finding]:
        """Small writes give way to the flows, so they can hold a bucket empty with none behind."""
        hardware, moved = self._cluster.hardware, step.moved
        held_empty = hardware.buckets.empty & (moved.use >= moved.limit) & ~moved.full
        rows = np.arange(len(held_empty))[hardware.disk_kinds]
        return [
            self._empty_bucket(step, self._last_emptied_s(), rows[index], broker)
            for index, broker in np.argwhere(held_empty[rows])[:1].tolist()
        ]

    def _quorum_lost_s(self) -> float:
        events = self._cluster.state.timeline.events
        return max((each.time_s for each in events if each.kind == "quorum_lost"), default=0.0)

    def _last_emptied_s(self) -> float:
        ahead_s = (each.time_s for each in self._emptied)
        return max([*self._emptied_in_the_run_s(), *ahead_s], default=0.0)

    def _emptied_in_the_run_s(self) -> list[float]:
        events = self._cluster.state.timeline.events
        return [each.time_s for each in events if each.kind == "credits_empty"]

    def _draining_bucket(self, step: Step) -> list[Finding]:
        cluster = self._cluster
        use = step.moved.use.copy()
        use[cluster.hardware.disk_kinds] *= cluster.state.running
        left_s = cluster.hardware.buckets.seconds_to_empty(use * (1 - _CREEP))
        empty_s = np.minimum(step.end_s + left_s, self._empty_in_a_dip_s)
        row, broker = np.unravel_index(empty_s.argmin(), empty_s.shape)
        if np.isinf(empty_s[row, broker]):
            return []
        return [self._empty_bucket(step, float(empty_s[row, broker]), int(row), int(broker))]

    def _empty_bucket(self, step: Step, time_s: float, row: int, broker: int) -> Finding:
        why = describe_drain(self._cluster, step.moved, row, broker)
        facts = self._cluster.hardware.kinds[row]
        where = f"{facts.label} credits of broker {broker + 1}"
        return Finding("credits", "at_risk", time_s, where, resource=facts.resource, detail=why)
