"""Costs that only show in the latency of one request, and not in a ceiling."""

from ksim.models.constants import Constant

LINGER_OVERSHOOT = Constant(
    "linger_overshoot_s",
    0.000313,
    "s",
    "fitted",
    "produce p50 at light load, on MSK and in the lab; the sender wakes a little late",
)
FETCHED_PARTITION = Constant(
    "cpu_fetched_partition_s",
    3.08e-06,
    "s at each end",
    "fitted",
    "produce p50 with 5,000 partitions (StreamNative); a fetch visits all of its session",
)
QUEUED_TIME = Constant(
    "connection_queue_s",
    0.0119,
    "s of the link",
    "fitted",
    "produce latency at 4 and 6 MB/s in the lab; Linux limits what a socket has in a link's queue",
)
ON_IO_THREAD = Constant(
    "request_share_on_io_thread",
    0.5,
    "of a request's cost",
    "guessed",
    "network threads have the rest",
)
MESSAGE = Constant(
    "empty_message_bytes",
    150,
    "B",
    "guessed",
    "a request or an answer without records, on the wire",
)
_CHUNK = "what a network thread writes to one socket before it turns to its other connections"
SMALLEST_CHUNK = Constant("smallest_chunk_bytes", 16 * 1024, "B", "guessed", _CHUNK)
LARGEST_CHUNK = Constant("largest_chunk_bytes", 256 * 1024, "B", "guessed", _CHUNK)
QUOTA_MEMORY = Constant(
    "quota_memory_s",
    1.0,
    "s",
    "guessed",
    "Kafka measures a quota over eleven seconds, of which a busy client has few to spare",
)
PRESSING = Constant(
    "catch_up_pressure",
    1.25,
    "of its share",
    "guessed",
    "what a reader that is behind asks of a full resource, so that a queue forms there",
)
