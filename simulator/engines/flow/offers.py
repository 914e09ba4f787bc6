"""The load that each producer is due to send."""

import math
from dataclasses import replace

import numpy as np

from ksim.cluster.state import SAME_INSTANT_S, ClusterState
from ksim.models.arrays import Floats
from ksim.models.load import DAILY_STEP_S, HOUR_S, Daily, Steps
from ksim.scenario.plan import Plan, Producer


class Offers:
    """In record value bytes a second. They are worked out again only when one changes."""

    def __init__(self, state: ClusterState) -> None:
        self._state = state
        self._is_hourly = self._is_lasting = False
        self._daily_step_s, self._hour = DAILY_STEP_S, -1
        self._plan: Plan | None = None  # that the next three are of
        self._producers: list[Producer] = []
        self._rates, self._until_s = np.zeros(0), 0.0

    def skim_calm_hours(self) -> None:
        """From the next hour on, a daily curve has its mean through any hour that is calm.

        That is within 0.6% of the swing at the peak, but 6.5% on the slope, where only an event
        could make it matter.
        """
        self._is_hourly = True

    def carry_on(self) -> None:
        """From now on every producer sends its lasting load: a daily curve's is its mean."""
        self._is_lasting, self._plan = True, None

    def rates(self) -> Floats:
        self._catch_up()
        return self._rates

    def next_change_s(self) -> float:
        self._catch_up()
        return self._until_s

    def _catch_up(self) -> None:
        plan, soon_s = self._state.plan, self._state.now_s + SAME_INSTANT_S
        if self._is_hourly and (hour := int(soon_s // HOUR_S)) != self._hour:
            self._begin(hour)
        if plan is not self._plan:
            self._plan, self._until_s = plan, 0.0
            self._producers = list(map(self._as_played, plan.producers))
        if soon_s >= self._until_s:
            rates = (p.load.rate_at(soon_s) if p.sends_at(soon_s) else 0.0 for p in self._producers)
            self._rates = np.fromiter(rates, float)
            self._until_s = min(each.next_change_s(soon_s) for each in self._producers)

    def _begin(self, hour: int) -> None:
        state, self._hour = self._state, hour
        is_whole = state.now_s < hour * HOUR_S + SAME_INSTANT_S
        is_calm = not (state.is_disturbed() or hour in state.first_plan.eventful_hours)
        step_s = HOUR_S if is_whole and is_calm else DAILY_STEP_S
        if step_s != self._daily_step_s:
            self._daily_step_s, self._plan = step_s, None

    def _as_played(self, producer: Producer) -> Producer:
        if self._is_lasting:
            rate = producer.load.lasting_rate if math.isinf(producer.stop_s) else 0.0
            return replace(producer, load=Steps((0.0,), (rate,)), start_s=0.0, stop_s=math.inf)
        if isinstance(producer.load, Daily):
            return replace(producer, load=replace(producer.load, step_s=self._daily_step_s))
        return producer
