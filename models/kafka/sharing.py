"""How much of a contended resource each kind of connection wins.

A connection that always has data waiting has weight 1.
"""

from ksim.models.arrays import Floats
from ksim.models.constants import Constant, Profile

COMMIT_WEIGHT = Constant(
    "commit_weight",
    0.304,
    "of a busy connection",
    "fitted",
    "ingest during the catch-up in the lab's crash and silent runs",
)
COLD_WEIGHT = Constant(
    "cold_weight", 0.662, "of a busy connection", "fitted", "ingest during the lab's backfill"
)
COMMIT_GAPS = Constant(
    "commit_gaps", 0.277, "connections", "fitted", "ingest in the lab's ceiling and burst runs"
)
STALLED_WEIGHT = Constant(
    "stalled_partition_weight",
    2.0,
    "batches",
    "fitted",
    "ingest while producers wait on a vanished broker in the lab; Kafka gives the longest queue 1",
)


def link_idle_share(pipelines: Floats, profile: Profile) -> Floats:
    """How much of a link goes unused when all its traffic waits on acks=all commits.

    Each producer sends its next request only when the last is committed, and the link has a gap
    unless another fills it. If n of them take one turn each for every gap, of g turns:

        idle = g / (g + n)

    An empty token bucket refunds the gaps, and a reader that is behind fills them.
    """
    idle: Floats = profile[COMMIT_GAPS] / (profile[COMMIT_GAPS] + pipelines)
    return idle * (pipelines > 0)


def adaptive_weights(queued: Floats, longest: Floats, profile: Profile) -> Floats:
    """The built-in partitioner's weight for a partition with so many unsent batches."""
    return longest - queued + profile[STALLED_WEIGHT]
