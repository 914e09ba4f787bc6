"""A scenario as the engines read it: checked, with every default filled in, in bytes and seconds.

Brokers, zones, topics and groups are referred to by index. Broker index 0 is the user's broker 1.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from ksim.models import headroom
from ksim.models.constants import Profile
from ksim.models.findings import Finding
from ksim.models.hardware.machine import Limit, Machine, Provider, Storage, ebs_link
from ksim.models.hardware.mesh import Mesh
from ksim.models.kafka import batching, client_cost
from ksim.models.kafka.compression import Coding, coding
from ksim.models.kafka.settings import (
    BrokerSettings,
    ConsumerSettings,
    ProducerSettings,
    TopicSettings,
)
from ksim.models.load import HOUR_S, Load, Steps
from ksim.models.prices import Prices
from ksim.scenario.ranges import Range

Bucket = Literal["network_in", "network_out", "ebs_link", "volume", "cpu"]
Auth = Literal["none", "iam", "scram", "mtls"]
FailureMode = Literal["silent", "crash", "clean"]


@dataclass(frozen=True)
class Link:
    """All that two zones can send each other, in bytes on the wire each way."""

    zones: tuple[int, int]
    bytes_per_s: float

    @property
    def ways(self) -> tuple[tuple[int, int], ...]:
        return self.zones, self.zones[::-1]


@dataclass(frozen=True)
class Host:
    """What one broker runs on."""

    machine: Machine
    storage: Storage
    heap_bytes: float
    page_cache_bytes: float
    settings: BrokerSettings  # the cluster's, with the threads that a provider gives this size
    cpu_limit: float = math.inf  # of the broker's container, in vCPUs
    background_vcpus: float = 0.0  # that monitoring, agents and the system take

    @property
    def vcpus(self) -> float:
        """What the broker may use."""
        return min(self.machine.vcpus, self.cpu_limit)

    @property
    def ebs_link(self) -> Limit:
        return ebs_link(self.machine, self.storage)


@dataclass(frozen=True)
class Cluster:
    """What is by broker includes the brokers that events add."""

    brokers: int  # at the start
    zones: tuple[str, ...]
    broker_zones: tuple[int, ...]
    # The host of each broker: at first, and after each rolling restart onto another instance.
    generations: tuple[tuple[Host, ...], ...]
    cache_policy: Literal["two_list", "fifo"]
    credits: Mapping[Bucket, float]  # starting level of each bucket, 0 to 1
    tls_clients: bool
    tls_in_cluster: bool
    rtt_s: tuple[tuple[float, ...], ...]  # by zone and zone
    mtu_bytes: float
    java: int
    kafka_version: tuple[int, int]
    settings: BrokerSettings
    # Controllers on machines of their own, or on brokers. With neither, they never fail.
    controller_zones: tuple[int, ...] = ()
    controller_brokers: tuple[int, ...] = ()
    rack_aware: bool = True
    auth: Auth = "none"
    max_map_count: float = math.inf
    mesh: Mesh = "none"
    links: tuple[Link, ...] = ()
    metadata: Literal["kraft", "zookeeper"] = "kraft"

    @property
    def hosts(self) -> tuple[Host, ...]:
        """Of the brokers at the start. `ClusterState.hosts` follows the events."""
        return self.generations[0][: self.brokers]

    @property
    def host(self) -> Host:
        """Broker 1's at the start, for what is the same on all, or takes all to be alike."""
        return self.generations[0][0]

    @cached_property
    def distinct_hosts(self) -> tuple[Host, ...]:
        """All that any broker ever runs on."""
        return tuple(dict.fromkeys(host for hosts in self.generations for host in hosts))

    @property
    def has_pools(self) -> bool:
        """Whether brokers differ at the start."""
        return len(set(self.hosts)) > 1

    @property
    def provider(self) -> Provider:
        return self.host.machine.provider

    @property
    def is_express(self) -> bool:
        return self.host.machine.express is not None

    @property
    def serves_from_followers(self) -> bool:
        return self.rack_aware and self.settings.rack_aware_replica_selector

    def with_hosts(self, changed: Callable[[Host], Host]) -> "Cluster":
        new = {host: changed(host) for host in self.distinct_hosts}
        generations = (tuple(new[host] for host in hosts) for hosts in self.generations)
        return replace(self, generations=tuple(generations))


@dataclass(frozen=True)
class Topic:
    name: str
    shares: tuple[float, ...]  # of the traffic, by partition; they add up to 1
    replication_factor: int
    assignment: tuple[tuple[int, ...], ...] | None  # None: placed as Kafka would
    history_s: float
    settings: TopicSettings
    compacted_bytes: float = math.inf  # the latest record of every key, as stored
    log_dirs: tuple[tuple[int, ...], ...] | None = None  # the volume of each assigned replica

    @property
    def partitions(self) -> int:
        return len(self.shares)

    @property
    def is_skewed(self) -> bool:
        return max(self.shares) > 1.001 * min(self.shares)


@dataclass(frozen=True)
class Producer:
    name: str
    topic: int
    clients: int
    load: Load
    record_bytes: float
    keyed: bool
    compression_ratio: float
    outstanding_records: float  # of one client; infinity if only its buffer limits it
    start_s: float
    stop_s: float  # infinity if it runs to the end
    zone: int | None
    when_blocked: Literal["queue", "drop"]
    settings: ProducerSettings
    max_bytes_per_s: float = math.inf  # record values, of all its clients; infinity if not stated
    transaction_s: float = math.inf  # from one commit's end to the next commit
    rtt_s: float | None = None  # to every broker, if it is far from the cluster
    lifetime_s: float = math.inf  # of a client
    is_guessed: bool = False  # its number of clients, and their keys

    @property
    def scatters(self) -> bool:
        """Whether each record picks a partition for itself, so that batches fill side by side."""
        return self.keyed or not self.settings.library.sticks

    @property
    def linger_s(self) -> float:
        """Ending a transaction sends what is open."""
        return min(self.settings.linger_s, self.transaction_s)

    def sends_at(self, time_s: float) -> bool:
        return self.start_s <= time_s < self.stop_s

    def next_change_s(self, after_s: float) -> float:
        edges_s = (edge_s for edge_s in (self.start_s, self.stop_s) if edge_s > after_s)
        return min([self.load.next_change_s(after_s), *edges_s])

    @property
    def history_rate(self) -> float:
        """At which it wrote before the run. An unlimited producer has no rate to count."""
        rate = self.load.history_rate
        return rate if self.start_s == 0 and math.isfinite(rate) else 0.0

    @property
    def lasting_rate(self) -> float:
        """At which it goes on for ever, likewise."""
        rate = self.load.lasting_rate
        return rate if math.isinf(self.stop_s) and math.isfinite(rate) else 0.0


@dataclass(frozen=True)
class Group:
    name: str
    topics: tuple[int, ...]
    copies: int  # groups that are alike
    clients: int
    start_s: float
    stop_s: float
    # How far behind it starts. At most one is above zero; infinite seconds is the log's start.
    lag_s: float
    lag_bytes: float
    delay_s: float
    max_bytes_per_s: float  # record values, of one whole group
    zone: int | None
    settings: ConsumerSettings
    zones: tuple[int, ...] = ()  # in place of `zone`: its clients are dealt round these
    rtt_s: float | None = None  # as for a producer, like the next
    lifetime_s: float = math.inf
    is_guessed: bool = False  # its number of clients

    @property
    def is_backfill(self) -> bool:
        return bool(self.lag_s or self.lag_bytes)

    @property
    def home_zones(self) -> tuple[int, ...]:
        """The zones that its clients die with. None, if they outlive the loss of any."""
        return self.zones if self.zone is None else (self.zone,)


@dataclass(frozen=True)
class Event:
    at_s: float


@dataclass(frozen=True)
class Fail(Event):
    for_s: float  # infinity if it never ends
    brokers: tuple[int, ...]
    zone: int | None  # set if the whole zone fails, with its controllers and pinned clients
    mode: FailureMode
    lost_disks: tuple[int, ...]  # the brokers that come back empty
    throttle_bytes_per_s: float = math.inf


@dataclass(frozen=True)
class Pause(Event):
    for_s: float
    group: int


@dataclass(frozen=True)
class Degrade(Event):
    """Each share is what is left of the limit."""

    for_s: float
    brokers: tuple[int, ...]
    volume: float = 1.0
    network: float = 1.0
    cpu: float = 1.0


@dataclass(frozen=True)
class Change(Event):
    """A `set` event begins or ends. `plan` holds the settings from then on, and no events.

    It has the same brokers, zones, topics, partitions, producers and groups.
    """

    text: str
    plan: "Plan"
    is_temporary: bool = False  # it begins an event that has an end


@dataclass(frozen=True)
class RollingRestart(Event):
    downtime_s: float
    waits_for_sync: bool
    gap_s: float
    by_zone: bool
    generation: int = 0  # of `Cluster.generations`, to come back on; 0 leaves each as it is


@dataclass(frozen=True)
class AddBrokers(Event):
    brokers: tuple[int, ...]


@dataclass(frozen=True)
class RemoveBrokers(Event):
    brokers: tuple[int, ...]
    throttle_bytes_per_s: float | None  # None, here and below, leaves the limit as it is
    most_moves: int | None


@dataclass(frozen=True)
class Reassign(Event):
    """With neither `balance` nor `replicas`, it changes the limits of a move that is under way."""

    balance: bool
    replicas: tuple[tuple[int, int, tuple[int, ...]], ...]  # topic, partition, brokers
    throttle_bytes_per_s: float | None
    most_moves: int | None


@dataclass(frozen=True)
class Expect:
    """The user's limits. Infinity is no limit."""

    max_lost_bytes: float = 0.0
    min_accepted: float = 0.99
    max_unavailable_s: float = 120.0
    max_producer_wait_s: float = 120.0
    max_lag_s: float = math.inf
    max_recovery_s: float = math.inf
    max_produce_p99_s: float = math.inf
    # Shares. None leaves the default headroom in force, which puts a run at risk and fails none.
    max_cpu: float | None = None
    max_healthy_cpu: float | None = None
    max_disk_used: float | None = None

    @property
    def cpu_limit(self) -> float:
        return headroom.CPU if self.max_cpu is None else self.max_cpu

    @property
    def healthy_cpu_limit(self) -> float:
        return headroom.HEALTHY_CPU if self.max_healthy_cpu is None else self.max_healthy_cpu

    @property
    def disk_limit(self) -> float:
        return headroom.DISK if self.max_disk_used is None else min(self.max_disk_used, 1.0)


@dataclass(frozen=True)
class Plan:
    name: str
    duration_s: float
    seed: int
    sample_interval_s: float
    cluster: Cluster
    topics: tuple[Topic, ...]
    producers: tuple[Producer, ...]
    groups: tuple[Group, ...]
    events: tuple[Event, ...] = ()
    expect: Expect = Expect()
    profile: Profile = field(default_factory=Profile)
    load_factor: float = 1.0  # the producers' loads already include it
    prices: Prices = field(default_factory=Prices)
    ranges: tuple[tuple[str, Range], ...] = ()  # by path
    assumptions: tuple[str, ...] = ()  # defaults that matter to the answer, as short phrases
    warnings: tuple[str, ...] = ()
    findings: tuple[Finding, ...] = ()  # against the rules of Kafka and of the provider
    # By kind of resource, the share of its limit that there is. Only ksim's own error sets any.
    ceilings: Mapping[str, float] = field(default_factory=dict)

    @property
    def most_brokers(self) -> int:
        """With all that are added during the run."""
        return len(self.cluster.broker_zones)

    @property
    def has_guessed_clients(self) -> bool:
        return any(each.is_guessed for side in (self.producers, self.groups) for each in side)

    @property
    def stages(self) -> list["Plan"]:
        """The settings at the start, and after each `set` event."""
        return [self, *(event.plan for event in self.events if isinstance(event, Change))]

    @property
    def last_change_s(self) -> float:
        """When the load last changes, which may be after `duration`."""
        times_s = [event.at_s for event in self.events if isinstance(event, Change)]
        times_s += [each.load.last_change_s for each in self.stages[-1].producers]
        clients: list[Producer | Group] = [*self.producers, *self.groups]
        times_s += [edge for each in clients for edge in (each.start_s, each.stop_s)]
        return max(filter(math.isfinite, times_s))

    @cached_property
    def eventful_hours(self) -> frozenset[int]:
        """Counted from 0: those in which, or at whose edge, more changes than a daily curve."""
        clients: list[Producer | Group] = [*self.producers, *self.groups]
        times_s = {edge for each in clients for edge in (each.start_s, each.stop_s)}
        loads = {each.load for stage in self.stages for each in stage.producers}
        times_s.update(*(each.times_s for each in loads if isinstance(each, Steps)))
        times_s = times_s - {0.0, math.inf} | {event.at_s for event in self.events}
        hours = [time_s / HOUR_S for time_s in times_s]
        return frozenset([*map(math.floor, hours), *(math.ceil(hour) - 1 for hour in hours)])

    def pooled_records(self, producer: Producer) -> float:
        """What one client holds when its buffer runs out of batches before it does of bytes."""
        settings = producer.settings
        if not settings.library.reserves_batches:
            return math.inf
        reserved_bytes = max(settings.batch_bytes, producer.record_bytes)
        batches = max(settings.buffer_bytes // reserved_bytes, 1)
        shares = self.topics[producer.topic].shares
        return batching.pooled_records(shares, batches) if producer.keyed else math.inf

    def own_record_s(self, producer: Producer) -> float:
        """What one of its clients takes over a record. A `max_rate` replaces ksim's estimate."""
        if math.isfinite(producer.max_bytes_per_s):
            return producer.clients * producer.record_bytes / producer.max_bytes_per_s
        slowness = producer.settings.library.slowness
        return client_cost.producer_record_s(producer.record_bytes, slowness, self.profile)

    def coding(self, producer: Producer) -> Coding:
        topic_codec = self.topics[producer.topic].settings.codec
        return coding(producer.compression_ratio, producer.settings.codec, topic_codec)
