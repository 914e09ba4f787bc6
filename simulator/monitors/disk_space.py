"""Holds the brokers' disks against their size, and against `max_disk_used`."""

from collections.abc import Iterator

from ksim.cluster.cluster import Cluster
from ksim.cluster.forecast import Forecast
from ksim.models import wording
from ksim.models.arrays import Floats
from ksim.models.findings import Finding, Severity
from ksim.monitors.ahead import follow
from ksim.monitors.peaks import Peak

_FULL = 1 - 1e-5


class DiskSpace:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._expect = cluster.state.plan.expect
        self._limit, self._full = Peak(min(self._expect.disk_limit, _FULL)), Peak(_FULL)
        self._overflow: Finding | None = None
        if not cluster.disks_can_fill:
            disk = int(self._used.argmax())
            needed, size = (
                cluster.logs.used_bytes.flat[disk],
                cluster.hardware.disk_bytes.flat[disk],
            )
            where = self._where(disk)
            self._overflow = Finding(
                "history_too_large", "fail", 0.0, where, float(needed), float(size)
            )
        self.see(0.0, 0.0)

    @property
    def most_used(self) -> float:
        """Above 1 where the logs do not fit."""
        return self._full.value

    @property
    def is_over_limit(self) -> bool:
        """Whether a run that has come this far has failed."""
        return self._full.broken or (self._limit.broken and self._expect.max_disk_used is not None)

    def see(self, start_s: float, end_s: float) -> None:
        used = self._used
        self._limit.see(start_s, end_s, used)
        self._full.see(start_s, end_s, used)

    def see_forecast(self, forecast: Forecast) -> None:
        logs, disk_bytes = self._cluster.logs, self._cluster.hardware.disk_bytes
        peaks = self._limit, self._full
        follow(forecast, lambda sizes: (logs.on_disks(sizes) / disk_bytes).ravel(), peaks)

    def findings(self) -> Iterator[Finding]:
        """One that is over a default limit and then fills is told as the latter."""
        end_s, full, limit = self._cluster.state.plan.duration_s, self._full, self._limit
        is_own = self._expect.max_disk_used is not None and limit.limit < _FULL
        if self._overflow:
            yield self._overflow
            return
        if limit.broken and (is_own or not full.broken):
            is_ahead = limit.broken_s > end_s
            severity: Severity = "fail" if is_own and not is_ahead else "at_risk"
            where, most = self._where(limit.index), min(limit.value, 1.0)
            yield Finding(
                "max_disk_used", severity, limit.broken_s, where, most, limit.limit, is_ahead
            )
        if full.broken and not (is_own and full.broken_s > end_s):
            is_ahead, where = full.broken_s > end_s, self._where(full.broken_by)
            severity = "at_risk" if is_ahead else "fail"
            yield Finding("disk_full", severity, full.broken_s, where, 1.0, 1.0, is_ahead)

    @property
    def _used(self) -> Floats:
        return (self._cluster.logs.used_bytes / self._cluster.hardware.disk_bytes).ravel()

    def _where(self, disk: int) -> str:
        volume, broker = divmod(disk, self._cluster.state.brokers)
        is_one_of_several = self._cluster.state.partitions.log_dirs[broker] > 1
        return wording.brokers([broker]) + (f" (volume {volume + 1})" if is_one_of_several else "")
