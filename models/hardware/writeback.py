"""How dirty pages reach a volume: in bursts, behind which reads and fsyncs have to wait."""

import numpy as np

from ksim.models.arrays import Floats
from ksim.models.constants import Constant, Profile
from ksim.models.hardware.machine import Storage

_CHUNK = "Linux 6.12, writeback_chunk_size in fs/fs-writeback.c"

BURST_TIME = Constant(
    "writeback_burst_s",
    0.997,
    "s of the volume",
    "fitted",
    "produce p99 during StreamNative's backfill; Linux writes half a second of each file in turn",
)
BURST_SHARE = Constant("writeback_burst_share", 0.025, "of the cache", "documented", _CHUNK)
EXPIRY = Constant("dirty_expiry_s", 30.0, "s", "documented", "Linux's dirty_expire_centisecs")
TICK = Constant("writeback_tick_s", 5.0, "s", "documented", "Linux's dirty_writeback_centisecs")
LOCAL_QUEUE = Constant(
    "local_queue_depth", 1023, "operations a drive", "guessed", "NVMe without writeback throttling"
)
REMOTE_QUEUE = Constant(
    "remote_queue_depth",
    4,
    "operations a volume",
    "guessed",
    "what block/blk-wbt.c allows background writeback beside reads, if the kernel has it on",
)
SYNC_WRITES = Constant(
    "fsync_writes", 2.76, "write latencies", "fitted", "produce p50 in StreamNative's fsync runs"
)
SYNC_SPEED = Constant(
    "fsync_bytes_per_s",
    2000000000.0,
    "B/s",
    "fitted",
    "StreamNative's fsync runs; a cloud volume's limit caps its mean rate, not that of one write",
)
LIMIT_GRACE = Constant(
    "volume_limit_grace_s", 0.01, "s", "guessed", "how far a volume may run ahead of its limit"
)
SYNC_SPREAD = Constant(
    "fsync_spread",
    1.5,
    "standard deviation of the logarithm",
    "fitted",
    "produce p99 in StreamNative's fsync runs",
)


def burst_bytes(limit: float, written: float, cache_bytes: float, profile: Profile) -> float:
    """What the flusher writes at one go, with the volume's limit and the writes in bytes/s."""
    most = min(profile[BURST_TIME] * limit, profile[BURST_SHARE] * cache_bytes)
    return min(most, profile[TICK] * written)


def small_writes_per_s(
    appends_per_s: Floats, full_writes_per_s: Floats, period_s: Floats
) -> Floats:
    """The operations that a log takes beyond those that its bytes would fill.

    Writeback visits every dirty file once in a period, however little it has gained.
    """
    visits_per_s = -np.expm1(-appends_per_s * period_s) / period_s
    extra: Floats = np.maximum(visits_per_s - full_writes_per_s, 0.0)
    return extra


def queue_bytes(storage: Storage, profile: Profile) -> float:
    """The most writeback that a read can find ahead of it."""
    depth = profile[LOCAL_QUEUE if storage.type == "local" else REMOTE_QUEUE]
    return depth * storage.max_io_bytes * storage.volumes
