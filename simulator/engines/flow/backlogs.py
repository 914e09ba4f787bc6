"""What producers want to send, and what waits when Kafka cannot take it."""

import math
from dataclasses import dataclass

import numpy as np

from ksim.cluster.producers import Producers
from ksim.cluster.state import ClusterState
from ksim.cluster.step import Produced
from ksim.cluster.write_access import WriteAccess
from ksim.engines.flow.offers import Offers
from ksim.engines.flow.paths.produce import ProducePaths
from ksim.engines.flow.solver.max_min import Sources
from ksim.models.arrays import Floats, Mask, least_by, ratio
from ksim.models.history import History
from ksim.models.kafka.sharing import adaptive_weights

_UNLIMITED_BYTES_PER_S = 1e15
_NOTHING_BYTES = 1.0
# A flow is short of what it wants if it lacks more than rounding.
SHORT = 1e-7


@dataclass(frozen=True)
class Sending:
    """One step of the producers, in stored bytes per second."""

    offered: Floats  # by producer; 0 for an unlimited one
    unlimited: Mask
    admitted: Floats  # what the buffer has room for
    stalled_part: Floats  # of that, the share that goes to partitions that are stalled
    live: Floats  # by producer and partition: its share of the rest
    stalled: Floats  # likewise, of the stalled part

    @property
    def demand(self) -> Floats:
        return self.admitted * (1 - self.stalled_part)


class Backlogs:
    """Load waits in two places: `stranded` in the buffer, for a partition that takes nothing,
    and otherwise in the `backlog`, which is free to go to any partition.
    """

    def __init__(self, state: ClusterState, producers: Producers) -> None:
        self._state = state
        self._producers = producers
        self.offers = Offers(state)
        self.backlog_bytes = np.zeros(producers.count)
        self._stranded_bytes = np.zeros(len(producers.producer))
        self._stalled_since_s = np.full(len(producers.producer), np.inf)
        self._accepted = History(0.0, np.zeros(producers.count))

    @property
    def waiting_bytes(self) -> Floats:
        return self.backlog_bytes + self._producers.total(self._stranded_bytes)

    def take_settings(self, producers: Producers) -> None:
        """Load that waits is the same records, though they may now be batched differently."""
        if producers is self._producers:
            return
        factor = producers.stored_per_value / self._producers.stored_per_value
        self._producers = producers
        self.backlog_bytes = self.backlog_bytes * factor
        self._stranded_bytes = self._stranded_bytes * factor[producers.producer]
        self._accepted.rescale(factor)

    def sending(self, access: WriteAccess, quantum_s: float) -> Sending:
        producers, producer = self._producers, self._producers.producer
        values, present = self._offered_values()
        unlimited = np.isinf(values)
        offered = np.where(unlimited, 0.0, values) * producers.stored_per_value
        stalled, avoided = access.stalled, access.avoided
        self._release(stalled)
        wanted = np.where(unlimited, _UNLIMITED_BYTES_PER_S, offered)
        wanted += self.backlog_bytes * present / quantum_s
        if not stalled.any():
            nothing = np.zeros(producers.count)
            return Sending(
                offered, unlimited, wanted, nothing, producers.share, 0 * producers.share
            )

        weight = producers.share * ~avoided * self._partitioner_weights()
        # An unlimited sender has no schedule to fall behind, so it strands nothing.
        weight *= ~(stalled & (unlimited & producers.diverts)[producer])
        live_total, stalled_total = (
            producers.total(weight * ~stalled),
            producers.total(weight * stalled),
        )
        stalled_part = ratio(stalled_total, live_total + stalled_total, 1.0)
        stranded = producers.total(self._stranded_bytes)
        room = np.maximum(producers.clients * producers.held_bytes - stranded, 0.0) / quantum_s
        room = (room + producers.total(self._expiring())) * (~unlimited & (stalled_total > 0))
        return Sending(
            offered,
            unlimited,
            np.minimum(wanted, ratio(room, stalled_part, np.inf)),
            stalled_part,
            ratio(weight * ~stalled, live_total[producer]),
            ratio(weight * stalled, stalled_total[producer]),
        )

    def on_time(self, sending: Sending) -> Floats:
        """By producer and partition: the load that is due and free to go, without any backlog."""
        due = np.minimum(sending.offered, sending.admitted) * (1 - sending.stalled_part)
        fastest = self._producers.clients / self._producers.own_s_per_byte
        rates: Floats = np.minimum(due, fastest)[self._producers.producer] * sending.live
        return rates

    def sources(
        self, sending: Sending, paths: ProducePaths, commit_weights: Floats, wait_s: Floats
    ) -> Sources:
        producers, producer = self._producers, self._producers.producer
        part = ratio(producers.nominal_rate, producers.partition_rate[producers.partition], 1.0)
        natural = np.minimum(
            paths.weight, commit_weights[producers.partition] * np.maximum(part, 1e-30)
        )
        # A producer rises on all its partitions in their proportions, until one is held up.
        weight = producers.total(natural * (sending.live > 0))[producer] * sending.live
        return Sources(
            paths.routes(wait_s),
            weight,
            sending.demand[producer] * sending.live,
            producers.partition,
            self._state.partitions.count + 1,
            np.where(producers.diverts[producer], 0, producer + 1),
        )

    def diverted_caps(self, sending: Sending, sources: Sources, rates: Floats) -> Floats | None:
        """Higher caps for producers that can send elsewhere what one partition refuses."""
        producers = self._producers
        short = rates < sources.cap * (1 - SHORT)
        can_divert = producers.diverts & (producers.total(short) > 0)
        can_divert &= producers.total(~short & (rates > 0)) > 0
        if not can_divert.any():
            return None
        raised = can_divert[producers.producer] & (sending.live > 0)
        return np.where(raised, sending.demand[producers.producer], sources.cap)

    def seconds_to_boundary(self, sending: Sending, sent: Floats) -> float:
        """Until a backlog is gone, or a buffer is full of stranded batches."""
        producers = self._producers
        stranding = self._stranding(sending, sent)
        draining = (sent + stranding - sending.offered) * (self.backlog_bytes > 0)
        room = producers.clients * producers.held_bytes - producers.total(self._stranded_bytes)
        filling = (stranding - producers.total(self._expiring())) * (room > _NOTHING_BYTES)
        times_s = ratio(self.backlog_bytes, draining, np.inf), ratio(room, filling, np.inf)
        return float(np.min(times_s, initial=np.inf))

    def advance(self, sending: Sending, sent: Floats, for_s: float) -> Produced:
        producers = self._producers
        stranding = self._stranding(sending, sent)
        # An unlimited producer offers whatever is taken, once what was waiting has gone.
        beyond = np.maximum(sent - self.backlog_bytes / for_s, 0.0)
        offered = np.where(sending.unlimited, beyond, sending.offered)
        arriving = stranding[producers.producer] * sending.stalled * for_s
        expired = np.minimum(self._expiring() * for_s, self._stranded_bytes + arriving)
        self._stranded_bytes += arriving - expired
        timed_out = producers.total(expired)
        backlog = self.backlog_bytes + (offered - sent - stranding) * for_s
        backlog += timed_out * ~producers.drops
        room = producers.clients * producers.held_bytes - producers.total(self._stranded_bytes)
        refused = np.maximum(backlog - np.maximum(room, 0.0), 0.0) * producers.drops
        backlog -= refused
        self.backlog_bytes = np.where(backlog > _NOTHING_BYTES, backlog, 0.0)
        accepted = self._accepted.latest + np.maximum(offered * for_s - refused, 0.0)
        self._accepted.record(self._state.now_s + for_s, accepted)
        rejected = (refused + timed_out * producers.drops) / for_s
        stored = offered, sent, rejected, self.waiting_bytes
        offered, acked, rejected, waiting_bytes = (x / producers.stored_per_value for x in stored)
        wait_s = self._wait_s(self._state.now_s + for_s)
        return Produced(offered, acked, rejected, waiting_bytes, wait_s, sending.unlimited)

    def _wait_s(self, now_s: float) -> Floats:
        """The age of each producer's oldest unsent load."""
        producers = self._producers
        waits_s = np.zeros(producers.count)
        if len(behind := np.flatnonzero(self.backlog_bytes)):
            oldest = (self._accepted.latest - self.waiting_bytes)[behind]
            waits_s[behind] = now_s - self._accepted.time_of(oldest, behind)
        if (stranded := self._stranded_bytes > 0).any():
            since_s = least_by(
                producers.producer[stranded], self._stalled_since_s[stranded], producers.count
            )
            longest_s = np.where(self._gives_up, producers.delivery_timeout_s, np.inf)
            waits_s = np.maximum(waits_s, np.minimum(now_s - since_s, longest_s))
        return waits_s

    def _offered_values(self) -> tuple[Floats, Mask]:
        state, producers = self._state, self._producers
        present: Mask = np.append(state.zone_outages == 0, True)[producers.zone]
        return np.where(present, self.offers.rates(), 0.0), present

    def _release(self, stalled: Mask) -> None:
        self.backlog_bytes += self._producers.total(self._stranded_bytes * ~stalled)
        self._stranded_bytes *= stalled
        since_s = np.minimum(self._stalled_since_s, self._state.now_s)
        self._stalled_since_s = np.where(stalled, since_s, math.inf)

    def _partitioner_weights(self) -> Floats:
        producers, producer = self._producers, self._producers.producer
        queued = self._stranded_bytes / (producers.clients * producers.full_batch_bytes)[producer]
        longest = -least_by(producer, -queued, producers.count)
        adaptive = adaptive_weights(queued, longest[producer], self._state.plan.profile)
        return np.where(producers.diverts[producer], adaptive, 1.0)

    @property
    def _gives_up(self) -> Mask:
        """A keyed record that is sent again only queues for the same partition."""
        return self._producers.drops | ~self._producers.keyed

    def _expiring(self) -> Floats:
        """The rate at which stranded batches reach `delivery.timeout.ms`."""
        producer = self._producers.producer
        timeout_s = self._producers.delivery_timeout_s[producer]
        due = self._gives_up[producer] & (self._state.now_s - self._stalled_since_s >= timeout_s)
        return ratio(self._stranded_bytes * due, timeout_s)

    def _stranding(self, sending: Sending, sent: Floats) -> Floats:
        admitted = ratio(sent, 1 - sending.stalled_part, np.inf)
        return sending.stalled_part * np.minimum(sending.admitted, admitted)
