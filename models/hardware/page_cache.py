"""Linux's page cache: how far back it reaches, and how much of it may be dirty."""

import math

import numpy as np

from ksim.models.arrays import Floats, Ints
from ksim.models.constants import Constant, Profile
from ksim.models.history import History

_WRITEBACK = "Linux 6.12, mm/page-writeback.c"
DIRTY_BACKGROUND = Constant("dirty_background", 0.10, "of the cache", "documented", _WRITEBACK)
DIRTY_SETPOINT = Constant("dirty_setpoint", 0.175, "of the cache", "documented", _WRITEBACK)
DIRTY_AGE = Constant(
    "dirty_age_s", 16.25, "s", "documented", "half of the 30 s expiry and half a 5 s tick"
)
READAHEAD = Constant("readahead_bytes", 128 * 1024, "B", "documented", "Linux's read_ahead_kb")
READS_IN_FLIGHT = Constant(
    "reads_in_flight", 2, "reads", "documented", "mm/readahead.c prefetches one window"
)
COLD_PROMOTED = Constant(
    "cold_promoted",
    0.876,
    "of the bytes read from disk",
    "fitted",
    "volume reads in the lab's backfill and pause runs; sendfile marks a large folio twice",
)
ONCE_READ_PROMOTED = Constant(
    "once_read_promoted",
    0.429,
    "of the new bytes that are read once",
    "fitted",
    "volume reads after the lab's pauses with two replicas",
)
COLD_SHARE_OF_INACTIVE = Constant(
    "cold_share_of_inactive", 0.5, "of the inactive queue", "guessed", "writes take the rest"
)


def sharing_reach_bytes(inactive_bytes: Floats, cold_readers: Ints, profile: Profile) -> Floats:
    """How far one cold reader may trail another, and still find the pages that it brought in."""
    reach: Floats = profile[COLD_SHARE_OF_INACTIVE] * inactive_bytes / np.maximum(cold_readers, 1)
    return reach


def promoted_share(reads: Floats, profile: Profile) -> Floats:
    """Of the new pages that a broker serves so many times, those that reach the active list.

    Linux promotes a folio when it is marked a second time, and each `sendfile` marks those that it
    touches (mm/swap.c, folio_mark_accessed). So one reader promotes those that span two calls.
    """
    return np.where(reads >= 2, 1.0, profile[ONCE_READ_PROMOTED] * (reads >= 1))


def active_share(cache_bytes: float) -> float:
    """The most of the cache that pages read twice may take (mm/vmscan.c, inactive_is_low)."""
    gib = math.floor(cache_bytes / 2**30)
    active_per_inactive = math.isqrt(10 * gib) if gib else 1
    return active_per_inactive / (active_per_inactive + 1)


def resting_dirty_bytes(cache_bytes: Floats, writes: Floats, profile: Profile) -> Floats:
    """Where dirty bytes settle while the volume keeps up: pages go by age, or by their share."""
    return np.minimum(profile[DIRTY_BACKGROUND] * cache_bytes, profile[DIRTY_AGE] * writes)


def cold_read_s_per_byte(read_latency_s: float, profile: Profile) -> float:
    """How long a thread that streams from an idle volume waits for each byte."""
    return read_latency_s / (profile[READAHEAD] * profile[READS_IN_FLIGHT])


class PageCaches:
    """One cache per broker, as two queues through which pages move in the order that they came.

    Every page enters the inactive queue. One that is read twice moves to the active queue, and
    passes through the inactive one again when it falls off the end. So a page is resident until
    a queue's worth of bytes has entered behind it, and two counters per broker tell when.
    """

    def __init__(self, start_s: float, brokers: int) -> None:
        self._brokers = np.arange(brokers)
        self._entered = History(start_s, np.zeros(brokers))
        self._promoted = History(start_s, np.zeros(brokers))
        self._entered_when_wiped = np.zeros(brokers)
        self._wiped_s = np.full(brokers, -np.inf)

    def admit(self, time_s: float, entered_bytes: Floats, promoted_bytes: Floats) -> None:
        self._entered.record(time_s, self._entered.latest + entered_bytes)
        self._promoted.record(time_s, self._promoted.latest + promoted_bytes)

    def wipe(self, time_s: float, broker: int) -> None:
        self._wiped_s[broker] = time_s
        self._entered_when_wiped[broker] = self._entered.latest[broker]

    def cached_bytes(self, cache_bytes: Floats) -> Floats:
        return np.minimum(cache_bytes, self._entered.latest - self._entered_when_wiped)

    def oldest_s(self, cache_bytes: Floats, most_active_bytes: Floats) -> tuple[Floats, Floats]:
        """When the oldest resident page was written: among all pages, and among promoted ones."""
        active_bytes = np.minimum(most_active_bytes, self._promoted.latest)
        evicted = self._entered.latest - (cache_bytes - active_bytes)
        any_s = self._entered.time_of(evicted, self._brokers)
        demoted = self._promoted.value_at(any_s, self._brokers) - active_bytes
        promoted_s = np.minimum(any_s, self._promoted.time_of(demoted, self._brokers))
        return np.maximum(any_s, self._wiped_s), np.maximum(promoted_s, self._wiped_s)
