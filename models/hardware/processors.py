"""How fast each processor and JVM runs a broker, against the reference vCPU.

The reference is one vCPU of AMD Milan on Java 17, and stands in for hardware that names no
processor. A speed is per vCPU with every vCPU busy.
"""

from ksim.models.constants import Constant, Mark, Profile
from ksim.models.hardware.machine import Machine

_PER_PRICE = "records per cent in DoubleCloud's 2024 benchmark, times the price"
_NEIGHBOURS = "placed between the generations before and after it"


def _speed(name: str, value: float, mark: Mark, source: str) -> Constant:
    return Constant(f"speed_{name}", value, "reference vCPUs", mark, source)


BROADWELL = _speed("broadwell", 0.65, "guessed", "a fifth below its successor")
SKYLAKE = _speed("skylake", 0.8, "guessed", "between AMD Naples and Ice Lake")
CASCADE_LAKE = _speed("cascade_lake", 0.85, "guessed", _NEIGHBOURS)
ICE_LAKE = _speed("ice_lake", 1.11, "fitted", _PER_PRICE)
SAPPHIRE_RAPIDS = _speed("sapphire_rapids", 1.17, "fitted", _PER_PRICE)
EMERALD_RAPIDS = _speed("emerald_rapids", 1.25, "guessed", "a small step above its predecessor")
NAPLES = _speed("naples", 0.503, "fitted", _PER_PRICE)
ROME = _speed("rome", 0.85, "guessed", _NEIGHBOURS)
MILAN = _speed("milan", 1.0, "documented", "the reference, by definition")
GENOA = _speed("genoa", 1.34, "fitted", _PER_PRICE)
GRAVITON2 = _speed("graviton2", 0.891, "fitted", _PER_PRICE)
GRAVITON3 = _speed("graviton3", 1.31, "fitted", _PER_PRICE)
GRAVITON4 = _speed("graviton4", 1.6, "guessed", "AWS claims up to 30% above Graviton3")
ALTRA = _speed("altra", 0.944, "fitted", _PER_PRICE)
LAB_VM = _speed(
    "lab_vm", 0.7, "fitted", "broker CPU on the shared host of the lab's small requests"
)

PROCESSORS = {
    constant.name.removeprefix("speed_"): constant
    for constant in (
        *(BROADWELL, SKYLAKE, CASCADE_LAKE, ICE_LAKE, SAPPHIRE_RAPIDS, EMERALD_RAPIDS),
        *(NAPLES, ROME, MILAN, GENOA, GRAVITON2, GRAVITON3, GRAVITON4, ALTRA, LAB_VM),
    )
}

_JVM_SOURCE = "the middle of the range in DoubleCloud's 2024 benchmark"
JAVA_11 = Constant("speed_java_11", 1 / 1.06, "of Java 17", "fitted", _JVM_SOURCE)
JAVA_21 = Constant("speed_java_21", 1.15, "of Java 17", "fitted", _JVM_SOURCE)
JAVA_VERSIONS = (11, 17, 21)

CPU_SPEED = Constant(
    "cpu_speed", 1.0, "times as fast", "documented", "1 by definition, for a profile to replace"
)
LONE_THREAD = Constant(
    "lone_thread_speedup",
    1.3,
    "of a hyper-thread with a busy sibling",
    "guessed",
    "an idle sibling gives about 1.6, and under load it is idle half of the time",
)
QUOTA_PERIOD = Constant("cpu_quota_period_s", 0.1, "s", "documented", "Linux's cpu.cfs_period_us")


def native_speed(machine: Machine, profile: Profile) -> float:
    """The work that one vCPU does in a second, in reference vCPU-seconds."""
    processor = profile[PROCESSORS[machine.processor]] if machine.processor else 1.0
    return processor * profile[CPU_SPEED]


def native_thread_speed(machine: Machine, profile: Profile) -> float:
    """The same for one hot thread, which often has a hyper-threaded core to itself."""
    alone = profile[LONE_THREAD] if machine.threads_per_core > 1 else 1.0
    return native_speed(machine, profile) * alone


def vcpu_speed(machine: Machine, java: int, profile: Profile) -> float:
    return native_speed(machine, profile) * _jvm_speed(java, profile)


def thread_speed(machine: Machine, java: int, profile: Profile) -> float:
    return native_thread_speed(machine, profile) * _jvm_speed(java, profile)


def _jvm_speed(java: int, profile: Profile) -> float:
    return {11: profile[JAVA_11], 17: 1.0, 21: profile[JAVA_21]}[java]
