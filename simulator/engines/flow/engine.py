"""One step of the flow engine: solve the rates, and find how long they hold."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ksim.cluster.cluster import Cluster
from ksim.cluster.resources import ResourceKind, TrafficClass
from ksim.cluster.state import SAME_INSTANT_S
from ksim.cluster.step import Moved, Reads, Step
from ksim.engines.flow import step_size
from ksim.engines.flow.backlogs import SHORT, Backlogs, Sending
from ksim.engines.flow.cpu_causes import cpu_use
from ksim.engines.flow.paths.wiring import Wiring
from ksim.engines.flow.queueing import Queues
from ksim.engines.flow.requests import Counted, Flows
from ksim.engines.flow.solver.max_min import Allocation, Readers, Sources, solve, unconstrained
from ksim.engines.flow.solver.routes import Network
from ksim.engines.flow.step_size import Horizon, Resolution, StepSizer
from ksim.models.arrays import Floats, Mask, is_near, ratio, total_by
from ksim.models.kafka.sharing import link_idle_share
from ksim.monitors import invariants

# Of a resource, what requests and small writes may keep from the flows.
_MOST_BESIDE = 0.95


@dataclass(frozen=True)
class Rates:
    """One solve. It has every resource, and not only the brokers' own."""

    wiring: Wiring
    sending: Sending
    allocation: Allocation
    targets: list[Floats]  # by tier of readers: how fast what each one chases is moving
    sent: Floats  # by producer
    limit: Floats  # [resource kind, broker], like the next
    use: Floats
    traffic: Floats  # [traffic class, broker]
    flows: Flows
    counted: Counted
    strained: bool

    @property
    def appended(self) -> Floats:
        """By partition. The solver has one more stream, which stands still."""
        return self.allocation.streams[:-1]


class FlowEngine:
    rates: Rates  # of the last step

    def __init__(self, cluster: Cluster, resolution: Resolution) -> None:
        self.cluster = cluster
        self.backlogs = Backlogs(cluster.state, cluster.producers)
        if resolution.skims_calm_hours:
            self.backlogs.offers.skim_calm_hours()
        self._wiring = Wiring(cluster)
        self._queues = Queues(cluster, self._wiring)
        self._sizer = StepSizer(resolution)
        self._last_streams = np.append(cluster.logs.starting_rate, 0.0)
        self._shocks = cluster.state.shocks

    def step(self, until_s: float) -> Step:
        """Move the cluster, which has settled, to the next event."""
        cluster, start_s = self.cluster, self.cluster.state.now_s
        self._follow_changes()
        free_s = (
            min(until_s, cluster.next_change_s(), self.backlogs.offers.next_change_s()) - start_s
        )
        delays_s = cluster.consumers.delay_s[cluster.consumers.delay_s > 0]
        quantum_s = min(self._sizer.quantum_s, free_s, float(delays_s.min(initial=math.inf)))
        reads = cluster.reads()
        self.rates = rates = self._solve(reads, quantum_s)
        horizon = self._horizon(reads, rates)
        for_s = min(free_s, self._sizer.choose(start_s, quantum_s, horizon, rates.strained))
        if free_s - for_s < SAME_INSTANT_S * 1e3:
            for_s = free_s
        self._last_streams = rates.allocation.streams
        return cluster.apply(reads, self._moved(rates, for_s), for_s)

    def demand(self) -> Rates:
        """What the load would take right now, if no resource had a limit."""
        return self._solve(self.cluster.reads(), self._sizer.quantum_s, is_limited=False)

    def _follow_changes(self) -> None:
        cluster = self.cluster
        if self._wiring.layout is not cluster.layout:
            self.backlogs.take_settings(cluster.producers)
            self._wiring = Wiring(cluster)
            self._queues = Queues(cluster, self._wiring)
        if self._shocks != cluster.state.shocks:
            self._shocks = cluster.state.shocks
            self._sizer.shock(cluster.state.now_s)

    def _solve(self, reads: Reads, quantum_s: float, is_limited: bool = True) -> Rates:
        cluster, wiring, following = self.cluster, self._wiring, reads.following
        resources, budgets = wiring.resources, wiring.fetchers.budgets
        sending = self.backlogs.sending(cluster.write_access, quantum_s)
        limit = cluster.hardware.limits(quantum_s)
        offered = self.backlogs.on_time(sending)
        queueing = self._queues.settle(offered, reads.fetching, limit)
        wait_s = queueing.wait_s if is_limited else np.zeros_like(queueing.wait_s)
        holding = wiring.fetchers.holding(following)
        tiers = wiring.readers(reads, holding, wait_s, quantum_s)
        commit_weights = wiring.fetchers.commit_weights(holding)
        sources = self.backlogs.sources(sending, wiring.produce, commit_weights, wait_s)
        backed_up = sending.unlimited | (self.backlogs.backlog_bytes > 0)
        is_contended = bool(
            backed_up.any() or following.off_tail.any() or reads.consuming.gap_bytes.any()
        )
        beside = self._beside_the_flows(queueing.flows, queueing.counted)
        beside[ResourceKind.CPU] = self._queues.reserved_vcpus(queueing, is_contended)
        network = resources.network(self._capacity(limit, beside, reads, holding, quantum_s))
        if is_limited:
            # What throttles leave depends on live writes, so it takes a guess and a correction.
            budgets.leave(network.capacity, following.off_tail, self._last_streams)
            allocation = self._share(network, sending, sources, tiers)
            if budgets.leave(network.capacity, following.off_tail, allocation.streams):
                allocation = self._share(network, sending, sources, tiers)
            invariants.check_limits(cluster.state.now_s, allocation.use, network.capacity)
        else:
            allocation = unconstrained(network, sources, tiers)
        flows, counted = queueing.flows, queueing.counted
        if is_contended or not is_near(allocation.sources, flows.sent, 1e-6):
            followed, consumed, *_ = allocation.readers
            flows = Flows(allocation.sources, followed, consumed, reads.fetching, backed_up)
            counted = self._queues.counter.count(flows, wait_s)
        traffic, sent = (
            resources.by_class(allocation.port_load),
            cluster.producers.total(allocation.sources),
        )
        use = self._use(resources.by_kind(allocation.use), beside, traffic, counted, limit)
        targets = self._targets(allocation, tiers, reads, quantum_s)
        return Rates(
            wiring=wiring,
            sending=sending,
            allocation=allocation,
            targets=targets,
            sent=sent,
            limit=limit,
            use=use,
            traffic=traffic,
            flows=flows,
            counted=counted,
            strained=self._is_strained(sending, sent, allocation, targets),
        )

    def _beside_the_flows(self, flows: Flows, counted: Counted) -> Floats:
        cluster = self.cluster
        appended = total_by(cluster.producers.partition, flows.sent, len(counted.appends))
        return cluster.request_work.disk_and_network(counted.appends, appended, counted.coordinated)

    def _use(
        self, solved: Floats, beside: Floats, traffic: Floats, counted: Counted, limit: Floats
    ) -> Floats:
        """What the flows take, and of the rest as much as there is room for."""
        work, cpu = self.cluster.request_work, ResourceKind.CPU
        use = np.maximum(solved, np.minimum(solved + beside, limit))
        beyond_s = np.maximum(counted.all_work_s - traffic[TrafficClass.WORK], 0.0)
        busy_vcpus = solved[cpu] + self.cluster.steady_vcpus + beyond_s * work.vcpu_s
        busy_vcpus += work.hand_over_vcpus(counted.requests, busy_vcpus)
        use[cpu] = np.minimum(busy_vcpus, limit[cpu]) * self.cluster.state.running
        return use

    def _capacity(
        self, limit: Floats, beside: Floats, reads: Reads, holding: Mask, for_s: float
    ) -> Floats:
        """What the flows may take for the next `for_s`.

        Writers may outrun the volume until dirty pages reach the setpoint. On a broker that reads
        from disk they may not, because they share network threads with the reads that wait there.
        Nor may they where appends sync, since those hold the I/O threads.
        """
        cluster, hardware = self.cluster, self.cluster.hardware
        capacity = limit - np.minimum(beside, _MOST_BESIDE * limit)
        headroom_bytes = np.maximum(hardware.setpoint_bytes - cluster.state.dirty_bytes, 0.0)
        headroom_bytes[cluster.cache.cold_brokers | hardware.flushes.in_appends] = 0.0
        capacity[hardware.disk_kinds] += hardware.write_costs() * headroom_bytes / for_s
        idle = link_idle_share(self._commit_pipelines(holding, reads), cluster.state.plan.profile)
        on_refill = hardware.buckets.empty[ResourceKind.NETWORK_OUT]
        capacity[ResourceKind.NETWORK_OUT] *= np.where(on_refill, 1.0, 1 - idle)
        return capacity

    def _share(
        self, network: Network, sending: Sending, sources: Sources, tiers: list[Readers]
    ) -> Allocation:
        allocation = solve(network, sources, tiers)
        caps = self.backlogs.diverted_caps(sending, sources, allocation.sources)
        if caps is None:
            return allocation
        capacity = network.capacity.copy()
        capacity[self._wiring.produce.demand.span] = sending.demand
        return solve(replace(network, capacity=capacity), replace(sources, cap=caps), tiers)

    def _commit_pipelines(self, holding: Mask, reads: Reads) -> Floats:
        """By broker: how many commits can be under way, or 0 if other traffic fills the gaps."""
        cluster, produce, brokers = self.cluster, self._wiring.produce, self.cluster.state.brokers
        clients = cluster.producers.clients[produce.connection_producer]
        pipelines = (
            total_by(produce.connection_broker, clients, brokers) * cluster.followers.fetchers
        )
        pipelines[total_by(reads.following.broker, holding, brokers) == 0] = 0
        for reading in (reads.following, reads.consuming):
            pipelines[reading.broker[reading.gap_bytes > 0]] = 0
        return pipelines

    def _targets(
        self, allocation: Allocation, tiers: list[Readers], reads: Reads, quantum_s: float
    ) -> list[Floats]:
        parents = np.concatenate([allocation.streams, allocation.readers[0]])
        targets = [parents[tier.parent] for tier in tiers]
        if len(delayed := self.cluster.consumers.delayed):
            targets[1][delayed] = (tiers[1].slack - reads.consuming.gap_bytes / quantum_s)[delayed]
        return targets

    def _is_strained(
        self, sending: Sending, sent: Floats, allocation: Allocation, targets: list[Floats]
    ) -> bool:
        if self.backlogs.waiting_bytes.any() or (sent < sending.offered * (1 - SHORT)).any():
            return True
        following, consuming, *background = (
            np.abs(rates - target) > SHORT * target
            for rates, target in zip(allocation.readers, targets, strict=True)
        )
        consumers = self.cluster.consumers
        consuming &= consumers.member[consumers.group]
        return any(adrift.any() for adrift in (following, consuming, *background))

    def _horizon(self, reads: Reads, rates: Rates) -> Horizon:
        cluster, hardware, last_s = self.cluster, self.cluster.hardware, 0.0
        times_s = [
            hardware.seconds_to_boundary(rates.limit, rates.use, rates.traffic),
            self.backlogs.seconds_to_boundary(rates.sending, rates.sent),
        ]
        readings = reads.following, reads.consuming, reads.background
        for reading, read, target in zip(
            readings, rates.allocation.readers, rates.targets, strict=False
        ):
            if reading.off_tail.any():
                horizon = step_size.horizon(reading, read, target, cluster.state.typical_rate)
                times_s.append(horizon.next_s)
                last_s = max(last_s, horizon.last_s)
        if len(cluster.consumers.delayed):
            steady = is_near(rates.allocation.streams, self._last_streams, 1e-9)
            times_s.append(cluster.consumers.seconds_to_delayed_bend(steady))
        if cluster.disks_can_fill:
            free_bytes = hardware.disk_bytes - cluster.logs.used_bytes
            filling = hardware.writes_by_log_dir(rates.traffic) - cluster.logs.freeing_rate
            times_s.append(float(ratio(free_bytes, filling * cluster.state.running, np.inf).min()))
        return Horizon(min(times_s), last_s or math.inf)

    def _moved(self, rates: Rates, for_s: float) -> Moved:
        followed, consumed, *processed = rates.allocation.readers
        counted, busy_vcpus = rates.counted, rates.use[ResourceKind.CPU]
        causes = cpu_use(
            self.cluster, rates.wiring.produce, rates.flows, counted, rates.traffic, busy_vcpus
        )
        unplayed_vcpus = counted.work_s["Coordination"] * self.cluster.request_work.vcpu_s
        return Moved(
            produced=self.backlogs.advance(rates.sending, rates.sent, for_s),
            appended=rates.appended,
            followed=followed,
            consumed=consumed,
            processed=processed[0] if processed else np.zeros(0),
            traffic=rates.traffic,
            requests=counted.requests,
            internal_appends=counted.coordinated.appends + counted.coordinated.marker_requests,
            unplayed_vcpus=unplayed_vcpus + self.cluster.steady_vcpus,
            cpu_use=causes,
            use=rates.use,
            limit=rates.limit,
            full=rates.wiring.resources.by_kind(rates.allocation.full.astype(float)) > 0,
            strained=rates.strained,
        )
