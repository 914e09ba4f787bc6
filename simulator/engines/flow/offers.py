"""The load that each producer is due to send."""

import math
from dataclasses import replace

import numpy as np

from ksim.cluster.state import SAME_INSTANT_S, ClusterState
from ksim.models.arrays import Floats
from ksim.models.load import DAILY_STEP_S, Daily, Steps
from ksim.scenario.plan import Plan, Producer


class Offers:
    """In record value bytes a second. They are worked out again only when one changes."""

    def __init__(self, state: ClusterState) -> None:
        self._state = state
        self._daily_step_s, self._is_lasting = DAILY_STEP_S, False
        self._plan: Plan | None = None  # that the next three are of
        self._producers: list[Producer] = []
        self._rates, self._until_s = np.zeros(0), 0.0

    def step_days(self, step_s: float) -> None:
        """From now on a daily curve is played in steps of this length."""
        self._daily_step_s, self._plan = step_s, None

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
        if plan is not self._plan:
            self._plan, self._until_s = plan, 0.0
            self._producers = list(map(self._as_played, plan.producers))
        if soon_s >= self._until_s:
            rates = (p.load.rate_at(soon_s) if p.sends_at(soon_s) else 0.0 for p in self._producers)
            self._rates = np.fromiter(rates, float)
            self._until_s = min(each.next_change_s(soon_s) for each in self._producers)

    def _as_played(self, producer: Producer) -> Producer:
        if self._is_lasting:
            rate = producer.load.lasting_rate if math.isinf(producer.stop_s) else 0.0
            return replace(producer, load=Steps((0.0,), (rate,)), start_s=0.0, stop_s=math.inf)
        if isinstance(producer.load, Daily):
            return replace(producer, load=replace(producer.load, step_s=self._daily_step_s))
        return producer
