"""The logs' past, their retention, and the disk space that they take."""

import math
from collections.abc import Iterator

import numpy as np

from ksim.cluster.partitions import SAME_OFFSET_BYTES
from ksim.cluster.producers import Producers
from ksim.cluster.readers import Reading
from ksim.cluster.state import ClusterState
from ksim.models.arrays import Floats, Ints, ratio, total_by
from ksim.models.history import History
from ksim.models.kafka.placement import NOBODY
from ksim.models.kafka.retention import Retention, Starts, Written
from ksim.models.load import Daily

# The past of a daily curve is drawn in straight pieces: this long, or this many.
_PAST_PIECE_S, _MOST_PAST_PIECES = 900.0, 200


class Logs:
    def __init__(self, state: ClusterState, producers: Producers) -> None:
        self._state, self._partitions = state, state.partitions
        partitions = state.partitions
        topics = state.plan.topics
        self.history_s = np.array([topic.history_s for topic in topics])[partitions.topic]
        self.starting_rate = self.stored(producers, producers.of(lambda each: each.history_rate))
        self._lingering = self._new_retention().lingering_bytes(self.history_s, self.starting_rate)
        self.past = History(-self.history_s.max(), self._lingering)
        for time_s, ends in self._history(producers):
            self.past.record(time_s, self._lingering + ends)
        partitions.start_at(self.past.latest)
        state.typical_rate = self.starting_rate
        self.expired = np.zeros(partitions.count)  # a reader before this has lost records
        self.processed = partitions.log_end.copy()  # up to where it is uploaded, or cleaned
        # These two are `[volume, broker]`. Use is that at the peak of the sawtooth.
        self.used_bytes = np.zeros((partitions.log_dirs.max(), state.brokers))
        self.freeing_rate = np.zeros_like(self.used_bytes)
        self.skipped_bytes = np.zeros(state.brokers)
        self.configure()
        self._aged = self.retention.past(self.past, self.history_s, self.starting_rate)
        self.is_old = self._aged.is_old
        self._start_at_peak = np.where(self.is_old, -np.inf, 0.0)
        self._apply_retention(0.0)
        self.measure_disks()

    def past_times_s(self) -> list[float]:
        """When each topic began to be written, and the start of the run."""
        return sorted({0.0, *(-np.unique(self.history_s)).tolist()})

    def _new_retention(self) -> Retention:
        plan, partitions = self._state.plan, self._partitions
        settings = [topic.settings for topic in plan.topics]
        check_s = plan.cluster.settings.retention_check_s
        live_bytes = np.array([topic.compacted_bytes for topic in plan.topics])[partitions.topic]
        live_bytes = np.where(np.isinf(live_bytes), 1.0, partitions.share) * live_bytes
        return Retention(settings, partitions.topic, check_s, live_bytes)

    def configure(self) -> None:
        partitions, self.retention = self._partitions, self._new_retention()
        self.processed = np.minimum(self.processed, partitions.log_end)
        self.expired = np.minimum(self.expired, partitions.log_end)
        self._held = partitions.broker != NOBODY
        self._disk = (partitions.volume * self._state.brokers + partitions.broker)[self._held]
        has_task = self.retention.tiered | self.retention.compacted
        self.in_background: Ints = np.flatnonzero(has_task & self._state.has_leader())
        cut = np.flatnonzero(self.past.latest > partitions.log_end)
        if len(cut):
            self.past.cut_back(cut, partitions.log_end[cut])

    def append(self, rates: Floats, for_s: float) -> None:
        state, partitions = self._state, self._partitions
        partitions.append(rates * for_s, state.has_leader())
        self.past.record(state.now_s + for_s, partitions.log_end)
        # A log that nobody wrote before the run has no past to thin out its rate.
        written_for_s = np.where(self.starting_rate > 0, self.history_s, 0.0) + state.now_s + for_s
        state.typical_rate = np.maximum(partitions.log_end - self._lingering, 0) / written_for_s

    def background_reading(self) -> Reading:
        """How far the cleaner or the uploads have got. A log is as clean as its slowest replica."""
        partition = self.in_background
        position = self.processed[partition]
        gap = self._partitions.log_end[partition] - position
        behind = gap > SAME_OFFSET_BYTES
        return Reading(
            partition, self._partitions.leader[partition], position, gap * behind, behind
        )

    def process(self, reading: Reading, rates: Floats, for_s: float) -> None:
        self.processed[reading.partition] = reading.moved(rates, for_s, self._partitions.log_end)

    def trim(self, writes: Floats, for_s: float) -> None:
        """Apply retention at the end of a step, after the followers have moved."""
        self._apply_retention(self._state.now_s + for_s)
        before = self.used_bytes
        self.measure_disks()
        self.freeing_rate = writes - (self.used_bytes - before) / for_s

    def measure_disks(self) -> None:
        partitions = self._partitions
        to_hold = partitions.log_end - partitions.local_start
        copied = np.clip(ratio(partitions.position - partitions.local_start, to_hold, 1.0), 0, 1)
        used = self._by_disk(copied * np.maximum(partitions.log_end - self._start_at_peak, 0.0))
        # A broker that is down deletes nothing.
        self.used_bytes = np.where(
            self._state.running | (used < 1), used, np.maximum(used, self.used_bytes)
        )

    def start_at_peak(self, then: Written) -> Floats:
        """At some later time."""
        return self.retention.starts(self._starts(), then, self._aged).at_peak

    def on_disks(self, size_bytes: Floats) -> Floats:
        """From the size of each log to `[volume, broker]`, for the brokers that are running."""
        return self._by_disk(np.broadcast_to(size_bytes, self._held.shape)) * self._state.running

    def pending_bytes(self) -> Floats:
        """By partition: what is yet to be uploaded or cleaned."""
        has_task = self.retention.tiered | self.retention.compacted
        return np.where(has_task, self._partitions.log_end - self.processed, 0.0)

    def _history(self, producers: Producers) -> Iterator[tuple[float, Floats]]:
        """The logs' ends before the run. A daily curve was the same on earlier days."""
        curves = {
            index: each.load
            for index, each in enumerate(producers.entries)
            if isinstance(each.load, Daily) and each.history_rate
        }
        times_s = set(self.past_times_s())
        topic_s = producers.of(lambda each: self._state.plan.topics[each.topic].history_s)
        for span_s in {float(topic_s[index]) for index in curves}:
            pieces = min(math.ceil(span_s / _PAST_PIECE_S), _MOST_PAST_PIECES)
            times_s.update(np.linspace(-span_s, 0.0, pieces + 1).tolist())
        ordered_s = np.array(sorted(times_s))
        written_s = np.maximum(ordered_s[:, None] + topic_s, 0.0)
        values = written_s * producers.of(lambda each: each.history_rate)
        for index, curve in curves.items():
            lead = curve.lead_bytes(written_s[:, index] - topic_s[index])
            values[:, index] += lead - lead[0]
        for time_s, by_producer in zip(ordered_s.tolist(), values, strict=True):
            yield time_s, self.stored(producers, by_producer)

    def stored(self, producers: Producers, values: Floats) -> Floats:
        """From record values by producer to stored bytes by partition."""
        stored = (values * producers.stored_per_value)[producers.producer] * producers.share
        return total_by(producers.partition, stored, self._partitions.count)

    def _starts(self) -> Starts:
        partitions = self._partitions
        return Starts(
            self.expired, partitions.log_start, partitions.local_start, self._start_at_peak
        )

    def _apply_retention(self, time_s: float) -> None:
        state, partitions = self._state, self._partitions
        deletable = partitions.high_watermark * state.has_leader()
        now = Written(time_s, partitions.log_end, deletable, self.processed, state.typical_rate)
        starts = self.retention.starts(self._starts(), now, self._aged)
        self.expired, self._start_at_peak = starts.readable, starts.at_peak
        self.processed = np.maximum(self.processed, self.expired)
        self.skipped_bytes += partitions.delete_before(starts.log, starts.local, state.running)

    def _by_disk(self, by_replica: Floats) -> Floats:
        totals = total_by(self._disk, by_replica[self._held], self.used_bytes.size)
        return totals.reshape(self.used_bytes.shape)
