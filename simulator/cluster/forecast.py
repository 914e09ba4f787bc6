"""The size of each log after the look-ahead, under the lasting load.

    size(t) = end(t) - end(t - lag)        lag = retention + a check + a delay + an aging segment

Until the lag has passed, a log is losing its recorded past, so its size need not move one way: the
bytes of a spike stay until they expire. Later it is steady, but for a daily curve.

Example: a new topic keeps 7 days of 10 MB/s, and had 60 MB/s for its first 10 h. It grows to
6.05 TB + 50 MB/s x 10 h = 7.85 TB on day 7, and ten hours later is back at 6.05 TB for good.
"""

import numpy as np

from ksim.cluster.logs import Logs
from ksim.cluster.producers import Producers
from ksim.cluster.state import ClusterState
from ksim.models.arrays import Floats
from ksim.models.kafka.retention import Written
from ksim.models.load import DAY_S, Daily

FAR_FUTURE_S = 100 * 365 * DAY_S


class Forecast:
    """Sizes are by partition, at the peak of the sawtooth, so many seconds from now.

    Making one ends the record of the logs' past.
    """

    def __init__(
        self, state: ClusterState, logs: Logs, producers: Producers, rates: Floats
    ) -> None:
        self.now_s, self.rates = state.now_s, rates
        self._logs, self._end = logs, state.partitions.log_end
        logs.past.record(self.now_s + FAR_FUTURE_S, self._end + rates * FAR_FUTURE_S)
        retention = logs.retention
        self._lag_s = retention.lag_s(rates)
        kept_s = retention.kept_on_disk_s(rates)
        self._by_time = np.isfinite(kept_s) & (kept_s == retention.kept_on_disk_s(0 * rates))
        # Daily curves add up to one wave, which is known by its height now and in six hours.
        self._lead, self._later_lead = (
            logs.stored(producers, _leads(producers, self.now_s + after_s)) * ~retention.compacted
            for after_s in (0.0, DAY_S / 4)
        )
        # A log that keeps part of a day is largest just after the peak.
        part_day = np.abs(np.sin(np.pi * np.where(self._by_time, self._lag_s, 0.0) / DAY_S))
        self._above_mean = 2 * np.hypot(self._lead, self._later_lead) * part_day

    def size_bytes(self, after_s: float) -> Floats:
        """Once a log is steady, this is its most of any day."""
        is_steady = after_s > self._lag_s
        end = self._end + np.where(is_steady, self.rates * after_s, self._written_bytes(after_s))
        then = Written(self.now_s + after_s, end, end, end, self.rates)
        size: Floats = end - self._logs.start_at_peak(then) + is_steady * self._above_mean
        return size

    def most_gain_bytes(self, early_s: float, late_s: float) -> Floats:
        """What a log could gain meanwhile and lose again. The others are largest at either end."""
        late, early = (self._written_bytes(np.minimum(s, self._lag_s)) for s in (late_s, early_s))
        gain: Floats = (late - early) * self._by_time
        return gain

    def _written_bytes(self, after_s: Floats | float) -> Floats:
        turn = 2 * np.pi * after_s / DAY_S
        lead = self._lead * np.cos(turn) + self._later_lead * np.sin(turn)
        written: Floats = self.rates * after_s + lead - self._lead
        return written


def _leads(producers: Producers, time_s: float) -> Floats:
    return producers.of(
        lambda each: (
            float(each.load.lead_bytes(np.array(time_s)))
            if isinstance(each.load, Daily) and each.lasting_rate
            else 0.0
        )
    )
