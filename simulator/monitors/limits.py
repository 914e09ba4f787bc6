"""Holds a run against the limits in `expect`, step by step, so that sampling cannot hide a peak."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ksim.cluster.cluster import Cluster
from ksim.cluster.forecast import Forecast
from ksim.cluster.resources import ResourceKind, TrafficClass
from ksim.cluster.state import SAME_INSTANT_S
from ksim.cluster.step import Step
from ksim.models import wording
from ksim.models.arrays import Floats
from ksim.models.findings import CPU_KINDS, Finding, Kind
from ksim.monitors.disk_space import DiskSpace
from ksim.monitors.exhaustion import Exhaustion
from ksim.monitors.levels import Levels
from ksim.monitors.peaks import ROUNDING, Peak, RunningMean
from ksim.results.result import Totals, Worst
from ksim.results.verdict import in_order

_NOTABLE_SAVING = 0.05


class LimitMonitor:
    """It goes on watching after the end, and what it first sees then is only a risk."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        state = cluster.state
        self._expect = expect = state.plan.expect
        self._end_s = state.plan.duration_s + SAME_INSTANT_S
        self.disks, self._exhaustion = DiskSpace(cluster), Exhaustion(cluster)
        self._unavailable = Peak(expect.max_unavailable_s)
        self._wait = Peak(expect.max_producer_wait_s)
        self._lag = Peak(expect.max_lag_s)
        self._unwritable_s = np.zeros(state.partitions.count)
        self._excused = np.ones(cluster.consumers.count, bool)
        # Unlimited producers fill whatever there is, so the default headroom leaves them out.
        self._cpu, self._paced_cpu = RunningMean(state.brokers), RunningMean(state.brokers)
        self._healthy_cpu = RunningMean(state.brokers)
        self._client_bytes = RunningMean(state.brokers), RunningMean(state.brokers)
        self.calm_until_s = 0.0  # when nothing was last behind
        self._offered_bytes = 0.0
        self._first_loss_s = math.inf
        self._later: dict[Kind, Finding] = {}

    def see(self, step: Step, before: Levels, after: Levels) -> None:
        cluster, span = self._cluster, (step.start_s, step.end_s)
        consumers, state = cluster.consumers, cluster.state
        self._unwritable_s = (self._unwritable_s + step.for_s) * step.unwritable
        self._unavailable.see(*span, self._unwritable_s)
        self._wait.see(*span, after.wait_s * ~step.moved.produced.unlimited)
        self._excused = (self._excused & (before.gap_bytes > 0)) | ~consumers.member
        self._excused |= state.pauses > 0
        late_s = np.maximum(after.lag_s - consumers.delay_s, cluster.coordination.longest_hold_s)
        self._lag.see(*span, late_s * ~self._excused)
        if not step.moved.strained:
            self.calm_until_s = step.end_s
        self.disks.see(*span)
        self._exhaustion.see(*span)
        self._see_cpu(step)
        self._see_losses(step)
        if state.plan.cluster.is_express:
            moved = step.moved.traffic[[TrafficClass.FROM_PRODUCER, TrafficClass.TO_CONSUMER]]
            shares = moved / self._sustained_rates()
            for mean, share in zip(self._client_bytes, shares, strict=True):
                mean.see(step.start_s, step.for_s, share)

    def see_forecast(self, forecast: Forecast) -> None:
        self.disks.see_forecast(forecast)
        self._exhaustion.see_forecast(forecast)

    @property
    def has_failed(self) -> bool:
        """Whether a limit is broken already, whatever the rest of the run brings."""
        return self.is_overloaded or self.disks.is_over_limit or bool(self._exhaustion.findings)

    @property
    def is_overloaded(self) -> bool:
        return any(peak.broken for peak in (self._unavailable, self._wait, self._lag))

    def worst(self) -> Worst:
        return Worst(
            unavailable_s=self._unavailable.value,
            producer_wait_s=self._wait.value,
            lag_s=self._lag.value,
            cpu=self._cpu.busiest().value,
            disk_used=min(self.disks.most_used, 1.0),
            healthy_cpu=self._healthy_cpu.busiest().value,
        )

    def findings(self, totals: Totals, in_transit_bytes: float) -> list[Finding]:
        """Of the run proper, but for the disks. `totals` are those at its end."""
        found = [*self._spans_of_time(), *self._headroom(), *self._exhaustion.findings]
        if self._cluster.state.now_s >= self._end_s - 2 * SAME_INSTANT_S:
            found += self._in_totals(
                replace(totals, acked_bytes=totals.acked_bytes + in_transit_bytes)
            )
        return found

    def findings_ahead(self, in_the_run: list[Finding]) -> list[Finding]:
        """The kinds that have come up since."""
        known = {finding.kind for finding in in_the_run}
        if known & CPU_KINDS:
            known |= CPU_KINDS
        later = *self._later.values(), *self._exhaustion.findings
        return [
            replace(finding, severity="at_risk", is_ahead=True)
            for finding in (*self._spans_of_time(), *self._headroom(), *later)
            if finding.kind not in known
        ]

    def warnings(self) -> list[str]:
        """Stored bytes keep the batch size of the offered rate, though waiting fills batches."""
        if not self._wait.broken:
            return []
        producers, index = self._cluster.producers, self._wait.index
        if (saving := producers.saving_from_full_batches[index]) < _NOTABLE_SAVING:
            return []
        return [
            f"The batches of {producers.name(index)} are tiny. Held back, they would grow and save "
            f"up to {wording.percent(saving)} of its bytes, which is not simulated."
        ]

    def _see_cpu(self, step: Step) -> None:
        hardware, state = self._cluster.hardware, self._cluster.state
        busy = step.moved.use[ResourceKind.CPU] / (
            hardware.usable_vcpus * hardware.health[ResourceKind.CPU]
        )
        sent, unlimited = step.moved.produced.acked, step.moved.produced.unlimited
        # Unlimited producers answer for their share of the bytes, and excuse nobody else.
        paced = busy * (1 - sent[unlimited].sum() / (sent.sum() or 1.0))
        self._cpu.see(step.start_s, step.for_s, busy)
        self._paced_cpu.see(step.start_s, step.for_s, paced)
        if state.is_healthy():
            counted = paced if self._expect.max_healthy_cpu is None else busy
            self._healthy_cpu.see(step.start_s, step.for_s, counted)

    def _see_losses(self, step: Step) -> None:
        cluster, expect = self._cluster, self._expect
        lost_bytes = cluster.state.partitions.lost_bytes.sum()
        if lost_bytes or step.overtaken.any():
            self._first_loss_s = min(self._first_loss_s, step.start_s if lost_bytes else step.end_s)
        self._offered_bytes += float(step.moved.produced.offered.sum()) * step.for_s
        if step.end_s <= self._end_s:
            return
        accepted = 1 - cluster.rejected_bytes.sum() / (self._offered_bytes or 1.0)
        if accepted < expect.min_accepted - ROUNDING:
            short = Finding(
                "min_accepted", "at_risk", step.end_s, "", accepted, expect.min_accepted
            )
            self._later.setdefault("min_accepted", short)
        gone_bytes = float(lost_bytes + cluster.consumers.expired_bytes.sum())
        if gone_bytes > expect.max_lost_bytes:
            where, detail = "", "acknowledged records would be lost"
            if step.overtaken.any():
                where = f"group {cluster.state.plan.groups[int(step.overtaken.argmax())].name}"
                detail = f"retention would overtake {where}"
            loss = Finding(
                "max_lost",
                "at_risk",
                step.end_s,
                where,
                gone_bytes,
                expect.max_lost_bytes,
                detail=detail,
            )
            self._later.setdefault("max_lost", loss)

    def _spans_of_time(self) -> Iterator[Finding]:
        state = self._cluster.state
        plan, topic = state.plan, state.partitions.topic
        # A search may stop a run at its first failure, before the worst has come.
        so_long = "at least" if state.now_s < self._end_s - 2 * SAME_INSTANT_S else "up to"
        peaks: dict[Kind, Peak] = {
            "max_unavailable": self._unavailable,
            "max_producer_wait": self._wait,
            "max_lag": self._lag,
        }
        for kind, peak in peaks.items():
            if not peak.broken:
                continue
            index = peak.broken_by if peak.broken_s > self._end_s else peak.index
            if kind == "max_unavailable":
                where = f"topic {plan.topics[topic[index]].name}"
            elif kind == "max_producer_wait":
                where = f"producer {plan.producers[index].name}"
            else:
                where = f"group {plan.groups[index].name}"
            yield Finding(
                kind, "fail", peak.broken_s, where, peak.value, peak.limit, detail=so_long
            )

    def _headroom(self) -> Iterator[Finding]:
        cpu = in_order(self._busy_cpu())
        # One interval that breaks both limits is told once.
        yield from cpu[:1] if len({round(each.value, 3) for each in cpu}) == 1 else cpu
        yield from self._above_sustained()

    def _busy_cpu(self) -> Iterator[Finding]:
        expect = self._expect
        cpu = self._paced_cpu if expect.max_cpu is None else self._cpu
        rules: list[tuple[Kind, RunningMean, float, float | None]] = [
            ("max_cpu", cpu, expect.cpu_limit, expect.max_cpu),
            (
                "max_healthy_cpu",
                self._healthy_cpu,
                expect.healthy_cpu_limit,
                expect.max_healthy_cpu,
            ),
        ]
        for kind, mean, limit, own_limit in rules:
            if (busiest := mean.busiest()).value > limit * (1 + 1e-9):
                yield Finding(
                    kind,
                    "at_risk" if own_limit is None else "fail",
                    busiest.from_s,
                    wording.brokers([busiest.index]),
                    busiest.value,
                    limit,
                    resource="cpu",
                )

    def _above_sustained(self) -> Iterator[Finding]:
        """Above its sustained rates an Express broker is not throttled, but may degrade."""
        for way, verb in enumerate(("taking in", "serving")):
            if (busiest := self._client_bytes[way].busiest()).value > 1 + ROUNDING:
                sustained = float(self._sustained_rates()[way, busiest.index])
                yield Finding(
                    "above_sustained",
                    "at_risk",
                    busiest.from_s,
                    wording.brokers([busiest.index]),
                    busiest.value * sustained,
                    sustained,
                    resource="quota",
                    detail=verb,
                )

    def _sustained_rates(self) -> Floats:
        """In and out, by broker."""
        quotas = filter(None, (host.machine.express for host in self._cluster.state.hosts))
        return np.array([(each.ingress_sustained, each.egress_sustained) for each in quotas]).T

    def _in_totals(self, totals: Totals) -> Iterator[Finding]:
        expect = self._expect
        gone_bytes = totals.lost_bytes + totals.expired_unread_bytes
        if gone_bytes > expect.max_lost_bytes:
            parts = (
                (totals.lost_bytes, "was acknowledged and then lost"),
                (totals.expired_unread_bytes, "expired before a group read it"),
            )
            detail = " and ".join(f"{wording.size(size)} {fate}" for size, fate in parts if size)
            yield Finding(
                "max_lost",
                "fail",
                self._first_loss_s,
                "",
                gone_bytes,
                expect.max_lost_bytes,
                detail=detail,
            )
        if totals.acked_bytes < totals.offered_bytes * (expect.min_accepted - ROUNDING):
            accepted = totals.acked_bytes / totals.offered_bytes
            end_s = self._cluster.state.plan.duration_s
            yield Finding("min_accepted", "fail", end_s, "", accepted, expect.min_accepted)
