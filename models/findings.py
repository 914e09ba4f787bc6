"""What a rule or a run found, as data. `results/verdict.py` turns findings into the verdict."""

from dataclasses import dataclass
from typing import Literal

Severity = Literal["fail", "at_risk"]
Kind = Literal[
    # The rules of Kafka and of the provider, which need no run.
    "kafka_refuses",
    "provider_refuses",
    "provider_limit",
    "not_modelled",
    # The limits of `expect`, or their defaults.
    "max_lost",
    "min_accepted",
    "max_unavailable",
    "max_producer_wait",
    "max_lag",
    "max_recovery",
    "max_produce_p99",
    "settled_p99",  # outside failovers, to which `ksim size` holds its candidates
    "max_cpu",
    "max_healthy_cpu",
    "max_disk_used",
    "disk_full",
    # What a broker runs out of, whatever its traffic.
    "out_of_heap",
    "out_of_maps",
    "out_of_connections",
    "slow_connections",
    # What cannot carry on.
    "history_too_large",
    "credits",
    "behind",
    "operation",
    "no_quorum",
    "above_sustained",
    "queues_grow",
    "unchecked",
]
RULE_KINDS: frozenset[Kind] = frozenset(
    ["kafka_refuses", "provider_refuses", "provider_limit", "not_modelled"]
)

DISK_KINDS: frozenset[Kind] = frozenset(["max_disk_used", "disk_full", "history_too_large"])
CPU_KINDS: frozenset[Kind] = frozenset(["max_cpu", "max_healthy_cpu"])
# What a cluster that is too slow for its load comes to.
SHORTAGE_KINDS: frozenset[Kind] = CPU_KINDS | {
    "min_accepted",
    "max_producer_wait",
    "max_lag",
    "max_recovery",
    "credits",
    "behind",
    "operation",
    "above_sustained",
}


@dataclass(frozen=True)
class Doubt:
    """The error of ksim's own that would turn a pass into a finding."""

    factor: float  # real over predicted: of the finding's value or, if one is named, of a ceiling
    resource: str = ""
    utilisation: float = 0.0  # of that resource as predicted, while nothing was behind
    of_clients: bool = False  # it is the guess at the clients, and no error of the model


@dataclass(frozen=True)
class Finding:
    kind: Kind
    severity: Severity
    time_s: float = 0.0  # when it began
    where: str = ""  # such as "broker 2", "topic orders" or a setting's name
    value: float = 0.0  # in the unit of the limit
    limit: float = 0.0
    is_ahead: bool = False  # it would come after the end of the run
    resource: str = ""  # the kind of limit that it is about, where it names one
    # Words for people, which no code reads. For a rule, all that is said: the cause and the fix.
    detail: str = ""
    doubt: Doubt | None = None  # set if the run passes, by less than ksim's own error
