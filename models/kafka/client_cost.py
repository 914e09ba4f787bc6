"""How fast one client can go, on a machine that it has to itself. The constants are Java's."""

from ksim.models.arrays import Floats
from ksim.models.constants import Constant, Profile

CONSUME_BYTE = Constant(
    "consumer_s_per_byte", 1.79e-9, "s/B", "fitted", "two consumers' catch-up (StreamNative)"
)
CONSUME_RECORD = Constant(
    "consumer_record_s", 0.4e-6, "s", "guessed", "parsing a record and allocating its objects"
)
POLLED_PARTITION = Constant(
    "consumer_polled_partition_s",
    3.36e-06,
    "s",
    "fitted",
    "two consumers of 5,000 partitions (StreamNative); each poll visits all that are assigned",
)
_SEND = "one producer sent 359,000 records of 300 B a second (strimzi-kafka-operator #9321)"
PRODUCE_RECORD = Constant("producer_record_s", 1.5e-6, "s", "guessed", _SEND)
PRODUCE_BYTE = Constant("producer_s_per_byte", 1.5e-9, "s/B", "guessed", _SEND)
POLL_RECORDS = Constant("max_poll_records", 500, "records", "documented", "ConsumerConfig")
SENDER_TURN = Constant(
    "sender_turn_s",
    0.2e-3,
    "s",
    "guessed",
    "the producer's thread wakes, builds a request and writes it",
)


def consumer_s_per_byte(
    records_per_byte: Floats, partitions: Floats, slowness: Floats, profile: Profile
) -> Floats:
    """One thread receives, checks and parses all of a consumer's bytes, whatever it does next."""
    poll_s = partitions * profile[POLLED_PARTITION]
    record_s = slowness * profile[CONSUME_RECORD] + poll_s / profile[POLL_RECORDS]
    return profile[CONSUME_BYTE] + records_per_byte * record_s


def producer_record_s(value_bytes: float, slowness: float, profile: Profile) -> float:
    """The application's thread serialises each record, picks its partition and copies it."""
    return slowness * profile[PRODUCE_RECORD] + value_bytes * profile[PRODUCE_BYTE]
