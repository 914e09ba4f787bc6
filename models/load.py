"""The load that a producer offers over time, in record value bytes per second."""

import bisect
import math
from dataclasses import dataclass, replace

import numpy as np

from ksim.models.arrays import Floats

HOUR_S, DAY_S = 3600.0, 86400.0
# A daily curve is played in steps of this length. Each carries the curve's exact mean, and the
# highest lies within 0.04% of the swing below the true peak.
DAILY_STEP_S = 600.0


@dataclass(frozen=True)
class Steps:
    """`rates[i]` holds from `times_s[i]`; the first time is 0. Infinity is unlimited."""

    times_s: tuple[float, ...]
    rates: tuple[float, ...]
    before: float | None = None  # a trace's first sample is a chance moment, so this is its mean

    def rate_at(self, time_s: float) -> float:
        return self.rates[bisect.bisect_right(self.times_s, time_s) - 1]

    def next_change_s(self, time_s: float) -> float:
        index = bisect.bisect_right(self.times_s, time_s)
        return self.times_s[index] if index < len(self.times_s) else math.inf

    @property
    def peak(self) -> float:
        return max(self.rates)

    @property
    def history_rate(self) -> float:
        """At which the logs were written before the run."""
        return self.rates[0] if self.before is None else self.before

    @property
    def lasting_rate(self) -> float:
        """At which it goes on for ever."""
        return self.rates[-1]

    @property
    def last_change_s(self) -> float:
        return self.times_s[-1]

    def scaled(self, factor: float) -> "Steps":
        rates = tuple(rate * factor for rate in self.rates)
        return Steps(self.times_s, rates, self.before and self.before * factor)


@dataclass(frozen=True)
class Daily:
    """A cosine with a period of one day."""

    low: float
    peak: float
    peak_at_s: float
    step_s: float = DAILY_STEP_S

    @property
    def mean(self) -> float:
        return (self.low + self.peak) / 2

    @property
    def history_rate(self) -> float:
        return self.mean

    @property
    def lasting_rate(self) -> float:
        return self.mean

    @property
    def last_change_s(self) -> float:
        """Every day is like the first."""
        return 0.0

    @property
    def swing_bytes(self) -> float:
        """The most by which its running total leads or trails that of its mean."""
        return (self.peak - self.low) / 2 * DAY_S / (2 * math.pi)

    def lead_bytes(self, time_s: Floats) -> Floats:
        """How far its running total is ahead of that of its mean: the cosine's integral."""
        return self.swing_bytes * np.sin(2 * np.pi * (time_s - self.peak_at_s) / DAY_S)

    def mean_between(self, start_s: Floats, end_s: Floats) -> Floats:
        return self.mean + (self.lead_bytes(end_s) - self.lead_bytes(start_s)) / (end_s - start_s)

    def scaled(self, factor: float) -> "Daily":
        return replace(self, low=self.low * factor, peak=self.peak * factor)

    def rate_at(self, time_s: float) -> float:
        """The mean of the step that holds this time. It is `mean_between`, without NumPy's cost."""
        middle_s = self.next_change_s(time_s) - self.step_s / 2
        half_step = math.pi * self.step_s / DAY_S
        phase = 2 * math.pi * (middle_s - self.peak_at_s) / DAY_S
        swing = (self.peak - self.low) / 2
        return self.mean + swing * math.cos(phase) * math.sin(half_step) / half_step

    def next_change_s(self, time_s: float) -> float:
        return (math.floor(time_s / self.step_s) + 1) * self.step_s


Load = Steps | Daily
