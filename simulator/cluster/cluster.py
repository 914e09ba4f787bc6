"""The cluster, and the one place where what an engine has moved is applied to it.

Every engine runs this loop:

    cluster.settle()                 events happen, and full disks stop their brokers
    reads = cluster.reads()          who is behind, and who must read from disk
    moved = ...                      the engine's own work
    step = cluster.apply(reads, moved, for_s)
"""

import numpy as np

from ksim.cluster import write_access
from ksim.cluster.consumers import Consumers
from ksim.cluster.control.controller import Controller
from ksim.cluster.control.operator import Operator
from ksim.cluster.coordination import Coordination
from ksim.cluster.followers import Followers
from ksim.cluster.hardware import Hardware
from ksim.cluster.logs import Logs
from ksim.cluster.page_cache import Cache
from ksim.cluster.partitions import SAME_OFFSET_BYTES
from ksim.cluster.producers import Producers
from ksim.cluster.request_work import RequestWork
from ksim.cluster.sockets import Sockets
from ksim.cluster.state import ClusterState
from ksim.cluster.step import Moved, Produced, Reads, Step
from ksim.cluster.subscriptions import Subscriptions
from ksim.models.arrays import Floats, Mask, total_by
from ksim.models.hardware.page_cache import promoted_share
from ksim.scenario.plan import Plan

_FULL = 1 - 1e-9


class Cluster:
    def __init__(self, plan: Plan, at_tail_bytes: float = SAME_OFFSET_BYTES) -> None:
        """A reader with no more than `at_tail_bytes` left to fetch is not behind."""
        self.state = state = ClusterState(plan, at_tail_bytes)
        self._controller = Controller(state)
        self._operator = Operator(state, self._controller)
        self.hardware = Hardware(state)
        self.producers = Producers(state)
        self.logs = Logs(state, self.producers)
        self.consumers = Consumers(state, self.logs, self.producers.value_per_stored)
        self.cache = Cache(state, self.hardware, self.logs)
        self.sockets = Sockets(state, self.hardware)
        self._connect()
        at_tail = self.consumers.fetching() & (self.consumers.gap_bytes() == 0)
        self.hardware.start_writing(self.cache.warm_up(self._promoted(at_tail)))
        # Disks that cannot hold the history are played as if they could, so that the rest shows.
        self.disks_can_fill = bool((self.logs.used_bytes < self.hardware.disk_bytes).all())
        nothing = np.zeros(self.producers.count)
        self.produced = Produced(nothing, nothing, nothing, nothing, nothing, nothing > 0)
        self.rejected_bytes = nothing  # record values, by producer
        self._plan = plan

    def settle(self) -> bool:
        """Let everything happen that is due now. Returns whether anything may have jumped."""
        state, consumers = self.state, self.consumers
        self._halt_on_full_disks()
        state.run_due_events()
        has_changed = self.layout != state.layout()
        if has_changed:
            self._reconfigure()
        if consumers.update_membership():
            state.shock()
            has_changed = True
        self._admit_clients()
        self.write_access = write_access.find(state, self.producers)
        return has_changed

    def next_change_s(self) -> float:
        """When an event is next due, a client starts or stops, or one gives up on a broker."""
        changes_s = self.write_access.next_change_s, self.consumers.next_change_s()
        return min(self.state.env.peek(), self.sockets.next_change_s(), *changes_s)

    @property
    def has_quorum(self) -> bool:
        return self._controller.has_quorum

    @property
    def steady_vcpus(self) -> Floats:
        """By broker: what it spends however few requests it serves."""
        work = self.request_work
        vcpus: Floats = work.background_vcpus + work.replica_vcpus
        return vcpus + self.sockets.work_s * work.vcpu_s

    def consumer_s_per_byte(self) -> Floats:
        """By group and partition: a member's own time, with the commits that it waits for."""
        coordination, group = self.coordination, self.consumers.group
        records = self.producers.partition_records_per_stored[self.consumers.partition]
        waits_s = (coordination.commit_s * coordination.waits_for_commit)[group]
        s_per_byte: Floats = np.maximum(self.subscriptions.own_s_per_byte, records * waits_s)
        return s_per_byte

    def reads(self) -> Reads:
        fetching = self.consumers.fetching()
        following = self.followers.reading()
        consuming = self.consumers.reading(self.subscriptions.broker, fetching)
        promoted = self._promoted(fetching & ~consuming.off_tail)
        self.cache.classify((following, consuming), promoted)
        return Reads(following, consuming, self.logs.background_reading(), fetching, promoted)

    def apply(self, reads: Reads, moved: Moved, for_s: float) -> Step:
        state, partitions, start_s = self.state, self.state.partitions, self.state.now_s
        self.produced = moved.produced
        self.rejected_bytes = self.rejected_bytes + moved.produced.rejected * for_s
        self.logs.append(moved.appended, for_s)
        self.followers.advance(reads.following, moved.followed, for_s)
        partitions.raise_watermarks(state.running)
        consumed = self.consumers.advance(moved.consumed, for_s)
        self.logs.process(reads.background, moved.processed, for_s)
        self.logs.trim(self.hardware.writes_by_log_dir(moved.traffic), for_s)
        overtaken = self.consumers.apply_retention()
        leader = np.maximum(partitions.leader, 0)
        promoted = total_by(leader, moved.appended * reads.promoted, state.brokers)
        self.cache.advance(moved.writes, moved.reads, promoted, for_s)
        flushed = self.hardware.advance(moved.limit, moved.use, moved.traffic, for_s, moved.flushed)
        self.sockets.advance(for_s)
        # This stops short of the events that are due then, which `settle` runs.
        state.env.run(until=min(start_s + for_s, state.env.peek()))
        self._controller.review_followers(self.followers.behind(moved.caught_up))
        unwritable = self.write_access.unwritable
        return Step(start_s, state.now_s, reads, moved, consumed, flushed, overtaken, unwritable)

    def keep_disks_from_filling(self) -> None:
        """For the look-ahead, which forecasts them instead."""
        self.disks_can_fill = False

    def _halt_on_full_disks(self) -> None:
        full = (self.logs.used_bytes >= _FULL * self.hardware.disk_bytes) & self.state.running
        if self.disks_can_fill and full.any():
            self._operator.halt(full)

    def _reconfigure(self) -> None:
        state = self.state
        if state.plan is not self._plan:
            self._plan, self.producers = state.plan, Producers(state)
        for part in (self.hardware, self.logs, self.consumers, self.cache):
            part.configure()
        state.partitions.raise_watermarks(state.running)
        self.logs.measure_disks()
        self._connect()

    def _connect(self) -> None:
        state, producers, consumers = self.state, self.producers, self.consumers
        self.layout = state.layout()
        self.followers = followers = Followers(state, producers)
        self.subscriptions = subscriptions = Subscriptions(state, consumers, producers)
        self.coordination = Coordination(state, producers, consumers, subscriptions)
        self.request_work = RequestWork(state, self.hardware, followers, self.coordination)
        self.sockets.configure(producers, consumers, followers, subscriptions, self.coordination)
        self._present: bytes | None = None
        self._admit_clients()
        self.write_access = write_access.find(state, producers)

    def _admit_clients(self) -> None:
        """Only those that are running hold connections, or transactions open."""
        writing, reading = self.producers.running_at(self.state.now_s), self.consumers.member
        if self._present != (present := writing.tobytes() + reading.tobytes()):
            self._present = present
            self.coordination.admit(writing)
            self.sockets.admit(writing, reading)

    def _promoted(self, consuming_at_tail: Mask) -> Floats:
        partitions, partition = self.state.partitions, self.consumers.partition
        at_leader = self.subscriptions.broker == partitions.leader[partition]
        copies = self.subscriptions.copies * (consuming_at_tail & at_leader)
        reads = total_by(partition, copies, partitions.count)
        followers = np.bincount(self.followers.partition, None, partitions.count)
        return promoted_share(reads + followers, self.state.plan.profile)
