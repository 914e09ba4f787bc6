"""Commits, transactions, heartbeats and metadata, as rates. Both engines take them from here.

Kafka picks a coordinator by a hash of the group's or the transaction's id. A scenario's names are
not those ids, so ksim deals them round the brokers, the busiest first.
"""

from dataclasses import dataclass

import numpy as np

from ksim.cluster.consumers import Consumers
from ksim.cluster.producers import Producers
from ksim.cluster.state import ClusterState
from ksim.cluster.subscriptions import Subscriptions
from ksim.models.arrays import Floats, Ints, Mask, least_by, ratio, total_by
from ksim.models.kafka import batching, client_cost, commits, coordinators, cpu_cost, rebalancing
from ksim.models.kafka.coordinators import INTERNAL_PARTITIONS, INTERNAL_REPLICAS


@dataclass(frozen=True)
class Coordinated:
    """Per second, and by broker unless they say otherwise."""

    commits: Floats
    other_requests: Floats
    appends: Floats  # to the internal topics, each of which wakes followers
    appended_bytes: Floats
    markers: Floats  # by partition
    marker_requests: Floats
    work_s: Floats  # of the reference vCPU, beside the cost of each request
    group_requests: Floats  # by group, of all its copies
    producer_requests: Floats  # by producer


@dataclass(frozen=True)
class _Deal:
    """So many `count` of the entry `owner` have their coordinator on `broker`."""

    owner: Ints
    broker: Ints
    count: Floats

    @classmethod
    def of(cls, counts: Floats, weight: Floats, brokers: Ints) -> "_Deal":
        order = np.argsort(-weight, kind="stable")
        counts = counts[order].astype(np.intp)
        used = np.minimum(counts, len(brokers))
        row = np.repeat(np.arange(len(counts)), used)
        turn = np.arange(len(row)) - np.repeat(np.cumsum(used) - used, used)
        seat = ((np.cumsum(counts) - counts)[row] + turn) % max(len(brokers), 1)
        count = np.ceil((counts[row] - turn) / max(len(brokers), 1))
        return cls(order[row], brokers[seat], count)

    def by_broker(self, each: Floats, brokers: int) -> Floats:
        return total_by(self.broker, self.count * each[self.owner], brokers)


class Coordination:
    """Built again whenever the layout changes."""

    def __init__(
        self,
        state: ClusterState,
        producers: Producers,
        consumers: Consumers,
        subscriptions: Subscriptions,
    ) -> None:
        self._state, self._producers, self._consumers = state, producers, consumers
        cluster, profile, held = state.plan.cluster, state.plan.profile, state.partitions.broker
        # A broker that has been given no partitions has none of the internal topics either.
        self.hosting: Mask = state.running & (np.bincount(held[held >= 0], None, state.brokers) > 0)
        hosts = np.flatnonzero(self.hosting)
        self.replicas = min(INTERNAL_REPLICAS, max(len(hosts), 1))
        self._gathering_s = coordinators.gathering_s(cluster.kafka_version, profile)
        rtt_s, request_s = float(np.max(cluster.rtt_s)), profile[cpu_cost.REQUEST]
        replicating_s = profile[commits.BUSY_CYCLES] * (rtt_s + 2 * request_s) * (self.replicas > 1)
        self._append_s = request_s + replicating_s

        # By group.
        self._clients = consumers.of(lambda each: each.clients)
        self._readers = np.bincount(subscriptions.client_group, None, consumers.count).astype(float)
        self._assigned = ratio(consumers.total(np.ones(len(consumers.group))), self._readers)
        modes = np.array([each.settings.commit for each in state.plan.groups], dtype=str)
        self._on_timer, self._on_poll = modes == "auto", modes == "every_poll"
        self._subscribes = modes != "never"
        self._interval_s = consumers.of(lambda each: each.settings.commit_interval_s)
        self._heartbeat_s = consumers.of(lambda g: rebalancing.heartbeat_s(g.settings, profile))
        self._group_metadata_s = consumers.of(lambda each: each.settings.metadata_age_s)
        self._group_rtt_s = np.nan_to_num(subscriptions.own_rtt_s, nan=rtt_s)
        nominal = consumers.total(producers.partition_rate[consumers.partition])
        by_timer = self._on_timer * self._readers / self._interval_s
        self.groups = _Deal.of(consumers.copies, np.where(by_timer, by_timer, nominal), hosts)
        self.commit_s: Floats = self._group_rtt_s + self._gathering_s + self._append_s
        self.waits_for_commit: Mask = modes == "every_record"

        # By producer. A commit waits for two appends in turn: to prepare, and for the markers.
        every_s = producers.of(lambda each: each.transaction_s)
        self._transactional: Mask = np.isfinite(every_s)
        self._open_s = np.where(self._transactional, every_s + 2 * (self._append_s + rtt_s), 0.0)
        self._producer_metadata_s = producers.of(lambda each: each.settings.metadata_age_s)
        self.transactions = _Deal.of(producers.clients * self._transactional, -every_s, hosts)
        topics = bool(consumers.count) + bool(self._transactional.any())
        self.internal_partitions = INTERNAL_PARTITIONS * topics
        self._sticky_bytes = producers.of(
            lambda p: (
                p.settings.batch_bytes
                if p.settings.sticky_bytes is None
                else p.settings.sticky_bytes
            )
        )

    def admit(self, producers: Mask) -> None:
        """Say which producers are running now."""
        self._running = producers
        self._find_delays()

    def load(
        self, fetches_per_s: Floats, read_per_s: Floats, sent_per_s: Floats, wait_s: float = 0.0
    ) -> Coordinated:
        """By group: its fetches that bring data, and the records that it reads.

        `sent_per_s` is in records, by producer and partition. `wait_s` is a request's queueing.
        """
        brokers, consumers, profile = self._state.brokers, self._consumers, self._state.plan.profile
        committed = self._commits(fetches_per_s, read_per_s, wait_s) * consumers.active
        # A timer commits all of a member's partitions, and an application those that it has read.
        partitions = committed * np.where(self._on_timer, self._assigned, 1.0)
        heartbeats = self._clients * consumers.member / self._heartbeat_s
        heartbeats *= self._subscribes
        commit_rate, records, beats = (
            self.groups.by_broker(each, brokers) for each in (committed, partitions, heartbeats)
        )
        appends = commit_rate / (1 + commit_rate * self._gathering_s)
        asking = self._clients * consumers.member / self._group_metadata_s
        refreshing = self._producers.clients * self._running / self._producer_metadata_s
        metadata = (
            self.hosting
            * (asking @ consumers.copies + refreshing.sum())
            / max(self.hosting.sum(), 1)
        )
        markers, state_appends, marking, by_producer = self._transactions(sent_per_s)
        all_appends = appends + state_appends
        shared_appends = all_appends.sum() * (self.replicas - 1) / max(self.hosting.sum(), 1)
        return Coordinated(
            commits=commit_rate,
            other_requests=beats + metadata + state_appends + marking,
            appends=all_appends,
            appended_bytes=appends * batching.BATCH_HEADER_BYTES
            + records * coordinators.COMMITTED_PARTITION_BYTES
            + state_appends * coordinators.STATE_BYTES,
            markers=markers,
            marker_requests=marking,
            work_s=(all_appends + shared_appends * self.hosting) * profile[cpu_cost.BATCH]
            + records * profile[coordinators.COMMITTED_PARTITION],
            group_requests=(committed + heartbeats + asking) * consumers.copies,
            producer_requests=by_producer + refreshing,
        )

    def _commits(self, fetches_per_s: Floats, read_per_s: Floats, wait_s: float) -> Floats:
        """Of one copy of each group. A member's connection carries one at a time."""
        polls = np.maximum(
            fetches_per_s, read_per_s / self._state.plan.profile[client_cost.POLL_RECORDS]
        )
        wanted = self._on_timer * self._readers / self._interval_s + self._on_poll * polls
        wanted += self.waits_for_commit * read_per_s
        most = self._readers / (self._gathering_s + self._append_s + wait_s)
        made: Floats = np.where(self.waits_for_commit, wanted, np.minimum(wanted, most))
        return made

    def _transactions(self, sent_per_s: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Markers by partition; appends and marker requests by broker; requests by producer."""
        state, producers = self._state, self._producers
        if not self._transactional.any():
            nothing = np.zeros(state.brokers)
            return np.zeros(state.partitions.count), nothing, nothing, np.zeros(producers.count)
        producer, records_per_s = producers.producer, producers.total(sent_per_s)
        records = records_per_s * self._open_s / producers.clients  # in a transaction
        with_data = -np.expm1(-records)  # a producer opens none until it has a record
        per_s = ratio(producers.clients * with_data, self._open_s)
        # Its first record picks a partition, and so does every one that does not stick to the last.
        picks = 1 / self._records_in_a_stay(records_per_s)
        draws = 1 + (ratio(records, with_data, 1.0) - 1) * picks
        share = ratio(sent_per_s, records_per_s[producer])
        joins = coordinators.reached(share, draws[producer])
        # Partitions that get their first record within one linger join in one step.
        together = 1 + records_per_s / producers.clients * producers.linger_s * picks
        steps = np.maximum(producers.total(joins) / together, 1.0)
        leader = np.maximum(state.partitions.leader[producers.partition], 0)
        pairs, of = np.unique(producer * state.brokers + leader, return_inverse=True)
        writer, leader = np.divmod(pairs, state.brokers)
        led = total_by(of, share, len(pairs))
        marking = per_s[writer] * coordinators.reached(led, draws[writer])
        appends = per_s * (steps + 2)
        return (
            total_by(producers.partition, per_s[producer] * joins, state.partitions.count),
            self.transactions.by_broker(appends / producers.clients, state.brokers),
            total_by(leader, marking, state.brokers),
            appends + total_by(writer, marking, producers.count),
        )

    def _records_in_a_stay(self, records_per_s: Floats) -> Floats:
        """By producer: how many in a row go to one partition. That is one batch at least."""
        producers = self._producers
        batch = producers.batch_records(records_per_s * producers.record_bytes)
        sticking = np.maximum(self._sticky_bytes / producers.record_bytes, batch)
        return np.where(producers.scatters, 1.0, sticking)

    def _find_delays(self) -> None:
        """By group: how far `read_committed` keeps it behind, on average and at most."""
        state, producers, consumers = self._state, self._producers, self._consumers
        topic, topics = (
            np.array([each.topic for each in state.plan.producers]),
            len(state.plan.topics),
        )
        open_s = np.maximum(-least_by(topic, -self._open_s * self._running, topics), 0.0)
        writers = total_by(topic, producers.clients * self._transactional * self._running, topics)
        waits = consumers.of(lambda each: each.settings.read_committed)[consumers.group]
        of_row = state.partitions.topic[consumers.partition]
        self.awaits_markers: Mask = waits * open_s[of_row] > 0  # by group and partition
        self.mean_hold_s, self.longest_hold_s = (
            np.maximum(-least_by(consumers.group, -waits * delay_s[of_row], consumers.count), 0.0)
            for delay_s in (coordinators.held_back_s(open_s, writers), open_s)
        )
