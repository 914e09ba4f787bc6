"""Where retention, tiering and compaction put the start of each log.

Kafka deletes a segment at the first check after its last record has passed the limit [UnifiedLog],
so a log's size is a sawtooth:

    trough = min(bytes written in retention.ms, retention.bytes)
    peak   = trough + one segment + the writes of one check interval and one delete delay

A young log, which has not reached its limit when the run starts, began its first segment at a known
time, and is followed segment by segment. Nobody knows where an old log is in its sawtooth, so each
question gets its own answer: a reader loses what is past the limit, and a copy takes the mean.
Either way a disk must hold the peak, which the partitions of an even topic reach together.

Example: 10 MB/s into 900 partitions closes its first 1 GiB segments after 26.6 h. Until then
nothing is deleted, however short retention.ms is.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ksim.models.arrays import Floats, Ints, Mask, ratio
from ksim.models.history import History
from ksim.models.kafka import compaction
from ksim.models.kafka.settings import TopicSettings

_ROUNDING = 1e-3  # of a history that was written out and read back


@dataclass(frozen=True)
class Starts:
    """Offsets by partition."""

    readable: Floats  # a reader before this has lost records
    log: Floats  # with what compaction has removed
    local: Floats  # what lies before this is only in the remote tier
    at_peak: Floats  # the oldest byte on disk at the top of the sawtooth


@dataclass(frozen=True)
class Written:
    """The logs at one moment, by partition."""

    time_s: float
    end: Floats
    deletable: Floats  # the high watermark, or nothing without a leader
    processed: Floats  # up to where it is uploaded, or cleaned
    rate: Floats  # the typical one


@dataclass(frozen=True)
class _Limit:
    keep_s: Floats
    keep_bytes: Floats

    def span_s(self, rate: Floats) -> Floats:
        return np.minimum(self.keep_s, ratio(self.keep_bytes, rate, np.inf))


@dataclass(frozen=True)
class Past:
    """The logs' ends over time. An old log was also written before its record begins."""

    ends: History
    history_s: Floats
    older_rate: Floats  # zero for a young log

    @property
    def is_old(self) -> Mask:
        return self.older_rate > 0

    def end_at(self, time_s: Floats) -> Floats:
        """An old log goes on falling before its record, even below zero."""
        earlier_s = np.where(self.is_old, np.minimum(time_s + self.history_s, 0.0), 0.0)
        return self.ends.value_at(time_s, np.arange(len(time_s))) + self.older_rate * earlier_s


class Retention:
    def __init__(
        self, topics: Sequence[TopicSettings], topic: Ints, check_s: float, live_bytes: Floats
    ) -> None:
        """`live_bytes` is what compaction leaves of each partition."""

        def of(setting: Callable[[TopicSettings], float]) -> Floats:
            return np.array([setting(each) for each in topics], dtype=float)[topic]

        self._check_s = check_s
        self._total = _Limit(
            of(lambda each: each.retention_s if each.delete else np.inf),
            of(lambda each: each.retention_bytes if each.delete else np.inf),
        )
        self._local = _Limit(
            of(lambda each: each.local_retention_s if each.remote_storage else np.inf),
            of(lambda each: each.local_retention_bytes if each.remote_storage else np.inf),
        )
        self._segment_bytes = of(lambda each: each.segment_bytes)
        self._segment_s = of(lambda each: each.segment_s)
        self._dirty_ratio = of(lambda each: each.min_cleanable_dirty_ratio)
        self._compaction_lag_s = of(lambda each: each.min_compaction_lag_s)
        self._delete_delay_s = of(lambda each: each.file_delete_delay_s)
        self.tiered: Mask = of(lambda each: each.remote_storage) > 0
        self.compacted: Mask = of(lambda each: each.compact) > 0
        self.live_bytes = live_bytes
        self.has_background_tasks = bool(self.tiered.any() or self.compacted.any())

    def kept_s(self, rate: Floats) -> Floats:
        """How long a record can be read."""
        return self._total.span_s(rate)

    def kept_on_disk_s(self, rate: Floats) -> Floats:
        return np.minimum(self._total.span_s(rate), self._local.span_s(rate))

    def lag_s(self, rate: Floats) -> Floats:
        """The age of the oldest byte on disk at the peak, if only time limits it."""
        keep_s = np.minimum(self._total.keep_s, self._local.keep_s)
        rolls_by_age = rate * self._segment_s < self._segment_bytes
        aging_s = np.where(rolls_by_age, self._segment_s, 0.0)
        return keep_s + self._check_s + self._delete_delay_s + aging_s

    def past(self, ends: History, history_s: Floats, rate: Floats) -> Past:
        return Past(ends, history_s, np.where(self._is_old(history_s, rate), rate, 0.0))

    def lingering_bytes(self, history_s: Floats, rate: Floats) -> Floats:
        """What an old log holds from before its history: on average, half of its oldest segment."""
        return np.where(self._is_old(history_s, rate), self.segment_bytes(rate) / 2, 0.0)

    def _is_old(self, history_s: Floats, rate: Floats) -> Mask:
        return history_s >= self.kept_on_disk_s(rate) * (1 - _ROUNDING)

    def segment_bytes(self, rate: Floats) -> Floats:
        """A segment closes at segment.bytes or at segment.ms, whichever comes first."""
        return np.minimum(self._segment_bytes, rate * self._segment_s)

    def pass_bytes(self, live_bytes: Floats) -> Floats:
        return compaction.pass_bytes(live_bytes, self._dirty_ratio, self._segment_bytes)

    def starts(self, before: Starts, now: Written, past: Past) -> Starts:
        """No start ever moves back."""
        readable, log = self._deleted(self._total, before.readable, now.deletable, now, past)
        local, at_peak = log, self._peak_start(self._total, now, past)
        if self.tiered.any():
            uploaded = np.minimum(now.deletable, now.processed)
            on_disk = np.maximum(before.local, log)
            local = np.maximum(log, self._deleted(self._local, on_disk, uploaded, now, past)[1])
            at_peak = np.maximum(
                at_peak, np.minimum(self._peak_start(self._local, now, past), uploaded)
            )
        if self.compacted.any():
            mean, peak = self._cleaned_away(now, past)
            log, at_peak = np.maximum(log, mean), np.maximum(at_peak, peak)
        log = np.maximum(before.log, np.minimum(log, now.deletable))
        local = np.maximum(np.maximum(before.local, log), np.minimum(local, now.deletable))
        at_peak = np.minimum(np.maximum(before.at_peak, at_peak), local)
        return Starts(readable, log, local, at_peak)

    def _deleted(
        self, limit: _Limit, start: Floats, deletable: Floats, now: Written, past: Past
    ) -> tuple[Floats, Floats]:
        """Where the logs start for a reader, and on average. For a young log the two are one."""
        late_s = self._check_s / 2
        too_old = past.ends.value_at(now.time_s - late_s - limit.keep_s, np.arange(len(start)))
        too_much = now.end - limit.keep_bytes - now.rate * late_s
        due = np.minimum(np.maximum(too_old, too_much), deletable)
        # Once its newest record has expired, the open segment goes too.
        whole = due >= now.end
        mean = np.where(whole, due, due - self.segment_bytes(now.rate) / 2)
        young = np.flatnonzero(~past.is_old & ~whole & (due > start))
        if len(young):
            due[young] = self._last_roll(young, start[young], due[young], past.ends)
        due = np.maximum(due, start)
        return due, np.where(past.is_old, mean, due)

    def _last_roll(self, logs: Ints, start: Floats, offset: Floats, ends: History) -> Floats:
        """The start of the segment that holds `offset`, given the `start` of an earlier one."""
        segment_bytes, segment_s = self._segment_bytes[logs], self._segment_s[logs]
        began_s = ends.time_of(start, logs)
        by_size = (offset - start) / segment_bytes
        by_age = (ends.time_of(offset, logs) - began_s) / segment_s
        aged = ends.value_at(began_s + np.floor(by_age) * segment_s, logs)
        rolled = np.where(by_size >= by_age, start + np.floor(by_size) * segment_bytes, aged)
        return np.clip(rolled, start, offset)

    def _peak_start(self, limit: _Limit, now: Written, past: Past) -> Floats:
        late_s = self._check_s + self._delete_delay_s
        expired_s = now.time_s - late_s - limit.keep_s
        too_old = past.end_at(expired_s)
        by_age = np.maximum(too_old - self._segment_bytes, past.end_at(expired_s - self._segment_s))
        by_age = np.where(too_old >= now.end, too_old, by_age)
        by_size = now.end - limit.keep_bytes - now.rate * late_s - self.segment_bytes(now.rate)
        return np.maximum(by_age, by_size)

    def _cleaned_away(self, now: Written, past: Past) -> tuple[Floats, Floats]:
        """A compacted log counts as one that has lost its oldest bytes, which gives its size.

        Returns its start half-way between two passes of the cleaner, and just before one.
        """
        shrinks = self.compacted & np.isfinite(self.live_bytes)
        live = np.where(shrinks, self.live_bytes, 0.0)
        cleaned = np.minimum(now.processed, past.end_at(now.time_s - self._compaction_lag_s))
        trough = np.where(shrinks, cleaned - live, -np.inf)
        swing = self.pass_bytes(live) + self.segment_bytes(now.rate)
        return trough - swing / 2, trough - swing
