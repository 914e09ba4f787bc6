"""The producers' settings, as arrays."""

import math
from collections.abc import Callable

import numpy as np

from ksim.cluster.state import ClusterState
from ksim.models.arrays import Floats, Ints, Mask, ratio, total_by
from ksim.models.kafka import batching, client_cost
from ksim.scenario.plan import Producer
from ksim.scenario.rules import producer_rules

# Only ratios between producers depend on this: it stands in for `unlimited` in their weights.
_NOMINAL_UNLIMITED_BYTES_PER_S = 1e9


def _zone_shares(zone: int | None, zones: int) -> Floats:
    """The share of a producer's clients in each zone. A lone client is as likely to be in any."""
    return np.full(zones, 1 / zones) if zone is None else np.eye(zones)[zone]


class Producers:
    """`producer`, `partition` and `share` are by producer and partition; the rest by producer.

    Bytes are stored bytes, unless a name says values.
    """

    def __init__(self, state: ClusterState) -> None:
        plan, partitions = state.plan, state.partitions
        self.entries = plan.producers
        self.count = len(plan.producers)
        of_topic = [partitions.of_topic(each.topic) for each in plan.producers]
        self.partition: Ints = np.concatenate([np.zeros(0, np.intp), *of_topic])
        self.producer: Ints = np.repeat(np.arange(self.count), list(map(len, of_topic)))
        self.share: Floats = partitions.share[self.partition]
        self.zone: Ints = np.array([-1 if p.zone is None else p.zone for p in plan.producers])
        self.partitions = self.total(self.share > 0)

        self.clients = self.of(lambda each: each.clients)
        self._start_s, self._stop_s = self.of(lambda p: p.start_s), self.of(lambda p: p.stop_s)
        self.linger_s = self.of(lambda each: each.linger_s)
        # Even without a linger, records gather while the sender is busy with the last request.
        self._gathering_s = np.maximum(self.linger_s, plan.profile[client_cost.SENDER_TURN])
        self.acks_all: Mask = self.of(lambda each: each.settings.acks == "all") > 0
        self.keyed: Mask = self.of(lambda each: each.keyed) > 0
        self.scatters: Mask = self.of(lambda each: each.scatters) > 0
        self.sends_one_batch: Mask = self.of(lambda each: each.settings.sends_one_batch) > 0
        self.max_in_flight = self.of(lambda each: each.settings.max_in_flight)
        adaptive = self.of(lambda each: each.settings.adaptive_partitioning) > 0
        self.diverts: Mask = adaptive & ~self.scatters
        self.drops: Mask = self.of(lambda each: each.when_blocked == "drop") > 0
        self.refused: Mask = self.of(lambda each: bool(producer_rules.refusal(plan, each))) > 0
        self.request_timeout_s = self.of(lambda each: each.settings.request_timeout_s)
        self.delivery_timeout_s = self.of(lambda each: each.settings.delivery_timeout_s)
        zones = len(plan.cluster.zones)
        self.zone_shares: Floats = np.array(
            [_zone_shares(each.zone, zones) for each in plan.producers]
        ).reshape(-1, zones)
        self._codings = [plan.coding(each) for each in plan.producers]
        self.codec_s_per_byte: Floats = np.array(
            [each.leader_s_per_stored_byte(plan.profile) for each in self._codings]
        )
        self._pooled_records = self.of(plan.pooled_records)
        self._size_batches()
        self.own_s_per_byte: Floats = self.of(plan.own_record_s) * self.records_per_stored
        self.own_rtt_s = self.of(lambda each: each.rtt_s or math.nan)

        self.nominal_rate: Floats = self._nominal_values[self.producer] * self.share
        self.partition_rate = total_by(self.partition, self.nominal_rate, partitions.count)
        self.awaited: Mask = (
            total_by(self.partition, self.acks_all[self.producer], partitions.count) > 0
        )
        stored = self.nominal_rate * self.stored_per_value[self.producer]
        records = stored * self.records_per_stored[self.producer]
        stored, records = (total_by(self.partition, x, partitions.count) for x in (stored, records))
        self.value_per_stored = ratio(self.partition_rate, stored, 1.0)
        self.partition_records_per_stored = ratio(records, stored)

    def of(self, setting: Callable[[Producer], float]) -> Floats:
        return np.array([setting(each) for each in self.entries], dtype=float)

    def total(self, values: Floats | Mask) -> Floats:
        return total_by(self.producer, values, self.count)

    def running_at(self, time_s: float) -> Mask:
        return (self._start_s <= time_s) & (time_s < self._stop_s)

    def name(self, producer: int) -> str:
        return f"producer {self.entries[producer].name}"

    def batch_records(self, rates: Floats) -> Floats:
        """Records in a batch that nothing holds up, when each producer sends at its rate."""
        records_per_s = rates / self.record_bytes / self.clients
        # Unkeyed records stick to one partition at a time.
        filling_per_s = np.where(
            self.scatters, ratio(records_per_s, self.partitions), records_per_s
        )
        gathering_s = self.cut_short_s(self._gathering_s, rates)
        return batching.lingered_records(filling_per_s, gathering_s, self._full_records)

    def cut_short_s(self, linger_s: Floats, rates: Floats) -> Floats:
        """A client that has run out of batches sends them at once."""
        records_per_s = rates / self.record_bytes / self.clients
        return np.minimum(linger_s, ratio(self._pooled_records, records_per_s, np.inf))

    def _size_batches(self) -> None:
        value_bytes = self.of(lambda each: each.record_bytes)
        framed = self.of(lambda each: batching.stored_record_bytes(each.record_bytes, 1.0))
        self.record_bytes: Floats = framed / [each.stored_ratio for each in self._codings]
        self.sent_per_stored = np.array([c.stored_ratio / c.sent_ratio for c in self._codings])
        full = map(
            batching.full_batch_records,
            (self.record_bytes * self.sent_per_stored).tolist(),
            (each.settings for each in self.entries),
        )
        outstanding = self.of(lambda each: each.outstanding_records)
        self._full_records = np.array(list(full), dtype=float)
        self.full_batch_bytes: Floats = (
            self._full_records * self.record_bytes + batching.BATCH_HEADER_BYTES
        )
        self._full_records = np.minimum(self._full_records, outstanding)
        self._nominal_values = self.of(
            lambda each: (
                _NOMINAL_UNLIMITED_BYTES_PER_S
                if math.isinf(each.load.peak)
                else max(each.load.peak, 1e-3)
            )
        )
        records = self.batch_records(self._nominal_values / value_bytes * self.record_bytes)
        header_bytes = batching.BATCH_HEADER_BYTES / records
        self.stored_per_value: Floats = (self.record_bytes + header_bytes) / value_bytes
        least_bytes = self.record_bytes + batching.BATCH_HEADER_BYTES / self._full_records
        self.saving_from_full_batches: Floats = 1 - least_bytes / (self.record_bytes + header_bytes)
        self.records_per_stored: Floats = 1 / (self.record_bytes + header_bytes)
        self.held_bytes: Floats = np.minimum(
            self.of(lambda each: each.settings.buffer_bytes),
            outstanding * (self.record_bytes + header_bytes),
        )
        # Batches for a partition that takes nothing still fill, so only moving records are fewer.
        pooled_bytes = self._pooled_records * (self.record_bytes + header_bytes)
        self.short_of_batches: Mask = pooled_bytes < self.held_bytes
        self.unacked_bytes: Floats = np.minimum(self.held_bytes, pooled_bytes)
