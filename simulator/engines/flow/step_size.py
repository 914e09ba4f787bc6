"""How long a step may be.

A step ends at the next event. With thousands of skewed partitions that would be thousands of
solves, so events closer together than a quantum share a step. Rates are capped so that nothing
overshoots within a quantum. That conserves bytes, passes the spare capacity to the other flows,
and delays an event by one quantum at most.
"""

from dataclasses import dataclass

import numpy as np

from ksim.cluster.readers import Reading
from ksim.models.arrays import Floats, ratio


@dataclass(frozen=True)
class Resolution:
    shortest_s: float = 0.25
    of_elapsed: float = 0.003  # the quantum's limit, as a share of the time since the start
    # The next two are shares of the time since the last shock.
    of_shock: float = 0.02
    # Lag ages and the cache's edge are curves, which are followed in straight pieces this long.
    strained_share: float = 0.04
    # Levels are drawn as straight lines between steps, and retention and the cache bend them.
    fewest_steps: int = 50
    skims_calm_hours: bool = False  # of a daily curve


# For a run that only tries limits which are themselves known to tens of percent.
ROUGH = Resolution(
    shortest_s=1.0,
    of_elapsed=0.02,
    of_shock=0.2,
    strained_share=0.3,
    fewest_steps=1,
    skims_calm_hours=True,
)


@dataclass(frozen=True)
class Horizon:
    """Seconds until the next event, and until the last reader that gains has caught up."""

    next_s: float
    last_s: float


def horizon(reading: Reading, rates: Floats, target_rates: Floats, edge_rates: Floats) -> Horizon:
    """An event is a reader reaching its target, or crossing the cache's edge either way.

    `edge_rates` is by partition.
    """
    away = np.flatnonzero(reading.off_tail)
    gap, way, rates = reading.gap_bytes[away], reading.to_edge_bytes[away], rates[away]
    arrivals_s = ratio(gap, (rates - target_rates[away]) * (gap > 0), np.inf)
    closing = (rates - edge_rates[reading.partition[away]]) * np.sign(way)
    next_s = np.minimum(arrivals_s, ratio(np.abs(way), closing, np.inf)).min(initial=np.inf)
    return Horizon(float(next_s), float(arrivals_s[gap > 0].max(initial=0.0)))


class StepSizer:
    def __init__(self, resolution: Resolution) -> None:
        self._resolution = resolution
        self._shock_s = 0.0
        self._strained = False
        self.quantum_s = resolution.shortest_s

    def shock(self, now_s: float) -> None:
        self._shock_s = now_s
        self.quantum_s = self._resolution.shortest_s

    def choose(self, now_s: float, quantum_s: float, horizon: Horizon, strained: bool) -> float:
        """The length of this step, which was solved for `quantum_s`."""
        resolution, next_s = self._resolution, horizon.next_s
        if strained and not self._strained:
            self._shock_s = now_s
        self._strained = strained
        since_s, brief_s = now_s - self._shock_s, 4 * resolution.shortest_s
        widest_s = min(max(brief_s, resolution.of_shock * since_s), resolution.of_elapsed * now_s)
        # Recovery ends with the last reader, so the quantum narrows towards it.
        widest_s = min(widest_s, max((horizon.last_s - quantum_s) / 2, widest_s / 8))
        widest_s = max(widest_s, resolution.shortest_s)
        # An event that comes alone is met exactly. The quantum grows only in a crowd.
        crowded = next_s < 2 * widest_s
        self.quantum_s = min(2 * self.quantum_s, widest_s) if crowded else resolution.shortest_s
        if strained:
            next_s = min(next_s, max(brief_s, resolution.strained_share * since_s))
        return max(quantum_s, next_s)
