"""Holds each broker against what it can run out of: heap, memory maps and connections."""

import math

import numpy as np

from ksim.cluster.cluster import Cluster
from ksim.cluster.forecast import Forecast
from ksim.models import wording
from ksim.models.arrays import Floats, ratio, total_by
from ksim.models.findings import Finding, Kind
from ksim.models.kafka import memory
from ksim.monitors.ahead import follow
from ksim.monitors.peaks import Peak


class Exhaustion:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._seen: Floats | None = None
        self._found: dict[Kind, Finding] = {}
        self._maps = Peak(cluster.state.plan.cluster.max_map_count)
        self._see_maps(0.0, 0.0)

    @property
    def findings(self) -> list[Finding]:
        found, maps = list(self._found.values()), self._maps
        if maps.broken:
            where = wording.brokers([maps.index])
            found.append(
                Finding("out_of_maps", "fail", maps.broken_s, where, maps.value, maps.limit)
            )
        return found

    def see(self, start_s: float, end_s: float) -> None:
        self._see_clients(start_s)
        self._see_maps(start_s, end_s)

    def see_forecast(self, forecast: Forecast) -> None:
        """A log that keeps everything is for the disk to object to."""
        if math.isinf(self._maps.limit):
            return
        state, retention = self._cluster.state, self._cluster.logs.retention
        segment_bytes = retention.segment_bytes(np.maximum(state.typical_rate, forecast.rates))
        levels_off = np.isfinite(retention.kept_on_disk_s(forecast.rates)) & ~retention.compacted
        present_bytes = state.partitions.log_end - state.partitions.local_start

        def maps(peak_bytes: Floats) -> Floats:
            mean_bytes = np.maximum(peak_bytes - segment_bytes / 2, 0.0)
            return self._maps_of(np.where(levels_off, mean_bytes, present_bytes), segment_bytes)

        follow(forecast, maps, [self._maps])

    def _see_maps(self, start_s: float, end_s: float) -> None:
        if math.isfinite(self._maps.limit):
            state, retention = self._cluster.state, self._cluster.logs.retention
            size_bytes = state.partitions.log_end - state.partitions.local_start
            maps = self._maps_of(size_bytes, retention.segment_bytes(state.typical_rate))
            self._maps.see(start_s, end_s, maps)

    def _see_clients(self, time_s: float) -> None:
        """These change with the layout and with who is connected, not with a step's traffic."""
        cluster = self._cluster
        plan, hardware, sockets = cluster.state.plan, cluster.hardware, cluster.sockets
        if self._seen is sockets.of_clients:
            return
        self._seen = sockets.of_clients
        live_bytes = memory.live_heap_bytes(
            cluster.request_work.replicas,
            sockets.of_clients,
            plan.cluster.tls_clients,
            plan.profile,
        )
        self._hold("out_of_heap", time_s, live_bytes, hardware.of(lambda host: host.heap_bytes))
        if plan.cluster.auth == "iam":
            most = plan.cluster.settings.iam_connections
            self._hold("out_of_connections", time_s, sockets.of_clients, most)
        longest_s = min(plan.expect.max_unavailable_s, np.finfo(float).max)
        self._hold("slow_connections", time_s, sockets.crowd_s, longest_s)

    def _maps_of(self, size_bytes: Floats, segment_bytes: Floats) -> Floats:
        state, partitions = self._cluster.state, self._cluster.state.partitions
        segments = 1 + np.floor(ratio(size_bytes, segment_bytes))
        live = partitions.on(state.running)
        held = total_by(partitions.broker[live], segments[np.nonzero(live)[1]], state.brokers)
        return memory.MAPS_OF_A_SEGMENT * held

    def _hold(self, kind: Kind, time_s: float, needed: Floats, most: Floats | float) -> None:
        limit = np.broadcast_to(most, needed.shape)
        over = (needed > limit) & self._cluster.state.running
        if over.any() and kind not in self._found:
            broker = int(np.where(over, needed, 0.0).argmax())
            where, value = wording.brokers([broker]), float(needed[broker])
            self._found[kind] = Finding(kind, "fail", time_s, where, value, float(limit[broker]))
