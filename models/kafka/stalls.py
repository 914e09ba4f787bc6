"""Moments at which a broker stops: collections of its heap, and appends that wait for the disk."""

import math
from dataclasses import dataclass
from statistics import NormalDist, fmean

import numpy as np

from ksim.models.constants import Constant, Profile

_G1 = "the defaults of HotSpot's G1 collector"
_M5 = "produce p99 on MSK's m5.large and m5.2xlarge"

PAUSE_GOAL = Constant(
    "gc_pause_goal_s", 0.020, "s", "documented", "MaxGCPauseMillis in kafka-run-class.sh"
)
LEAST_YOUNG = Constant("gc_least_young", 0.05, "of the heap", "documented", _G1)
MOST_YOUNG = Constant("gc_most_young", 0.60, "of the heap", "documented", _G1)
PAUSE_WORK = Constant(
    "gc_pause_work_s", 0.0364, "vCPU-seconds at 100 replicas", "fitted", "produce p99 on m5.large"
)
PAUSE_GROWTH = Constant(
    "gc_pause_growth",
    0.5,
    "exponent of the replicas",
    "fitted",
    "produce p99 with 12 replicas (the lab), 72 (MSK) and 5,000 (StreamNative)",
)
YOUNG_WORK = Constant(
    "gc_young_work_s",
    0.0375,
    "vCPU-seconds a GB",
    "fitted",
    "produce p99 on m7g.large, and the TLS bound on m5.2xlarge",
)
WORK_DRIFT = Constant(
    "gc_work_drift",
    0.25,
    "standard deviation of the logarithm",
    "guessed",
    "a pause's fixed work follows the buffers, sessions and old regions of the moment",
)
PAUSE_SPREAD = Constant(
    "gc_pause_spread", 0.15, "standard deviation of the logarithm", "guessed", "no GC log was read"
)
REQUEST_GARBAGE = Constant("garbage_per_request_bytes", 14100.0, "B", "fitted", _M5)
TLS_GARBAGE = Constant(
    "garbage_per_tls_byte", 24.4, "B per B", "fitted", "the four TLS bounds of AWS's sizing guide"
)
JOURNAL_EVERY = Constant("journal_stall_every_bytes", 412000000.0, "B written", "fitted", _M5)
JOURNAL_WRITES = Constant("journal_stall_writes", 3.0, "write latencies", "fitted", _M5)
ROLL_SYNC_WAIT = Constant(
    "roll_sync_wait", 0.032, "of a burst of writeback", "fitted", "produce p99 on MSK's m5.2xlarge"
)
DELETE_SYNC_WAIT = Constant(
    "delete_sync_wait", 0.136, "of a burst of writeback", "fitted", "produce p99 on MSK's m7g.large"
)

# A queue's wait grows without bound towards a full device, but the device's own queue is finite.
_FULLEST = 0.7
# The middles of so many equally likely slices of a normal distribution.
_SCORES = np.array([NormalDist().inv_cdf((each + 0.5) / 200) for each in range(200)])
# The rest of something under way is uniform. This spread gives the same variance.
AS_UNIFORM = math.sqrt(math.log(4 / 3))


@dataclass(frozen=True)
class Stall:
    """A kind of stall on one broker. Its length is log-normal."""

    per_s: float
    mean_s: float
    spread: float  # the standard deviation of the length's logarithm


@dataclass(frozen=True)
class Garbage:
    bytes_per_s: float
    lasting_share: float  # of that, what lives as long as a request and so may have to be copied


def garbage(received: float, requests: float, encrypted: float, profile: Profile) -> Garbage:
    """Every byte that a broker receives passes through its heap. What TLS adds dies at once."""
    lasting = received + requests * profile[REQUEST_GARBAGE]
    total = lasting + encrypted * profile[TLS_GARBAGE]
    return Garbage(total, lasting / total if lasting else 1.0)


def collections(
    made: Garbage, heap_bytes: float, replicas: float, vcpus: float, profile: Profile
) -> Stall:
    """Young collections, by a broker whose CPUs add up to so many reference vCPUs.

    G1 gives the young generation as many regions as it can collect within its goal:

        pause = (fixed work + young work * young) / vCPUs
        young = (goal * vCPUs - fixed work) / young work, within 5% and 60% of the heap

    Few CPUs never meet the goal, so they pause both longer and twelve times as often. The fixed
    work drifts, so a broker near that edge spends a part of its time on either side.
    """
    fixed_work_s = profile[PAUSE_WORK] * (max(replicas, 1) / 100) ** profile[PAUSE_GROWTH]
    drift = profile[WORK_DRIFT]
    work_s = fixed_work_s * np.exp(drift * (_SCORES - drift / 2))
    work_s_per_byte = profile[YOUNG_WORK] * made.lasting_share / 1e9
    # G1 plans for a pause half a standard deviation above its mean (G1ConfidencePercent).
    goal_s = profile[PAUSE_GOAL] / (1 + profile[PAUSE_SPREAD] / 2)
    young_bytes = np.clip(
        (goal_s * vcpus - work_s) / work_s_per_byte,
        max(profile[LEAST_YOUNG] * heap_bytes, 1.0),
        max(profile[MOST_YOUNG] * heap_bytes, 1.0),
    )
    pause_s, per_byte = (work_s + work_s_per_byte * young_bytes) / vcpus, 1 / young_bytes
    mean_s = np.average(pause_s, weights=per_byte)
    # One log-normal length with the same first two moments.
    variance = math.log(np.average(pause_s**2, weights=per_byte) / mean_s**2)
    spread = math.sqrt(max(variance, 0.0) + profile[PAUSE_SPREAD] ** 2)
    return Stall(made.bytes_per_s * float(per_byte.mean()), float(mean_s), spread)


def journal_waits(
    written_bytes_per_s: float, busy: float, write_latency_s: float, profile: Profile
) -> Stall:
    """Appends wait for the file system's journal, whose writes queue with the volume's others."""
    wait_s = profile[JOURNAL_WRITES] * write_latency_s / (1 - min(busy, _FULLEST))
    return Stall(written_bytes_per_s / profile[JOURNAL_EVERY], wait_s, AS_UNIFORM)


def segment_syncs(
    segments_per_s: float, busy: float, burst_s: float, version: tuple[int, int], profile: Profile
) -> Stall:
    """The fsyncs under a partition's lock that meet a burst of writeback, and wait for it.

    Kafka 2.8 began to sync the producer snapshot at a roll (KAFKA-9892). By 3.x deleting a
    segment synced twice more, and 3.7 moved all three off the lock (KAFKA-15046).
    """
    if not (2, 8) <= version < (3, 7):
        return Stall(0.0, 0.0, 0.0)
    waits = [profile[ROLL_SYNC_WAIT]] + [profile[DELETE_SYNC_WAIT]] * 2 * (version >= (3, 0))
    per_s = segments_per_s * len(waits) * min(busy, 1.0)
    return Stall(per_s, fmean(waits) * burst_s, AS_UNIFORM)
