"""What a broker's memory and network are taken to be when a scenario does not say."""

from ksim.models.constants import Constant, Profile
from ksim.models.hardware.machine import FileSystem, Machine
from ksim.models.sizes import GIB

_HEAP = "MSK publishes no heap size; Kafka's operations guide shows a 6 GiB heap"
HEAP_MAX = Constant("heap_max", 6 * GIB, "B", "guessed", _HEAP)
HEAP_SHARE = Constant("heap_share", 0.25, "of memory", "guessed", "the JVM's own default")

_RESERVE = "the kernel, agents and the JVM's memory outside the heap"
RESERVE_MAX = Constant("system_reserve_max", GIB, "B", "guessed", _RESERVE)
RESERVE_SHARE = Constant("system_reserve_share", 0.125, "of memory", "guessed", _RESERVE)

RTT_SAME_ZONE = Constant(
    "rtt_same_zone",
    0.0002,
    "s",
    "guessed",
    "the most that StreamNative's one partition allows; 0.26 to 0.41 ms in 2009 (ORENSOL)",
)
RTT_CROSS_ZONE_AWS = Constant(
    "rtt_cross_zone_aws",
    0.00113,
    "s",
    "measured",
    "the slower end of pings between the zones of us-east-1, 0.94 to 1.13 ms (ORENSOL)",
)
RTT_CROSS_ZONE_OTHER = Constant(
    "rtt_cross_zone_other",
    0.000756,
    "s",
    "fitted",
    "what one fetcher carries between the zones of a pod's cloud",
)
_RESERVED = "what EKS and GKE reserve on a node for the system and its agents"
BACKGROUND_BASE = Constant("background_cpu_base", 0.06, "vCPUs", "documented", _RESERVED)
BACKGROUND_SHARE = Constant("background_cpu_share", 0.0035, "of the vCPUs", "documented", _RESERVED)
MTU_AWS = Constant("mtu_aws", 9001, "B", "documented", "EC2's jumbo frames")
MTU_GCP = Constant("mtu_gcp", 1460, "B", "documented", "the default of a Google Cloud network")


def heap_bytes(machine: Machine, profile: Profile) -> float:
    return min(profile[HEAP_MAX], profile[HEAP_SHARE] * machine.memory_bytes)


def reserve_bytes(machine: Machine, profile: Profile) -> float:
    """Memory that is neither heap nor page cache."""
    return min(profile[RESERVE_MAX], profile[RESERVE_SHARE] * machine.memory_bytes)


def background_vcpus(machine: Machine, profile: Profile) -> float:
    """For monitoring, agents and the system. Hardware of one's own describes the broker's part."""
    if machine.provider == "own":
        return 0.0
    return profile[BACKGROUND_BASE] + profile[BACKGROUND_SHARE] * machine.vcpus


def filesystem(machine: Machine) -> FileSystem:
    """MSK does not say. Amazon Linux makes XFS, and MSK's measured tails have none of ext4's."""
    return "xfs" if machine.provider == "msk" else "ext4"


def cross_zone_rtt_s(machine: Machine, profile: Profile) -> float:
    """MSK's brokers are EC2 instances, on the same network."""
    on_aws = machine.provider in ("msk", "ec2")
    return profile[RTT_CROSS_ZONE_AWS if on_aws else RTT_CROSS_ZONE_OTHER]


def mtu_bytes(machine: Machine, profile: Profile) -> float:
    return profile[MTU_GCP if machine.provider == "gcp" else MTU_AWS]
