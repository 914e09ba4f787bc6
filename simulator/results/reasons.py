"""A finding in words. Nothing reads them back."""

import math
from collections.abc import Callable
from dataclasses import replace

from ksim.models import wording
from ksim.models.findings import Doubt, Finding
from ksim.results.latency import spelt, supported

_SPANS = {
    # What happened in the run, and what would after it.
    "max_unavailable": (
        "a partition of {} takes no writes for",
        "a partition of {} would take no writes for",
    ),
    "max_producer_wait": ("load waits at {} for", "load would wait at {} for"),
    "max_lag": ("{} lags by", "{} would lag by"),
}
_FIGURES: dict[str, tuple[str, Callable[[float], str]]] = {
    "max_cpu": ("CPU", "{:.0%}".format),
    "max_healthy_cpu": ("CPU while healthy", "{:.0%}".format),
    "max_recovery": ("recovery", wording.duration),
    "max_produce_p99": ("p99", lambda time_s: spelt(supported(1e3 * time_s, 0.0))),
}


def reason(
    finding: Finding, size_text: Callable[[float, str], str] = lambda size, _: wording.size(size)
) -> str:
    """`size_text` spells a size that is held against the scenario's own at some path."""
    if finding.doubt:
        return _close_call(finding, finding.doubt, size_text)
    kind, where, detail = finding.kind, finding.where, finding.detail
    at = wording.duration(finding.time_s)
    match kind:
        case "max_unavailable" | "max_producer_wait" | "max_lag":
            return _span_of_time(finding)
        case "max_cpu" | "max_healthy_cpu":
            return _cpu(finding)
        case "max_disk_used":
            return _disk(finding)
        case "disk_full":
            return f"the disk of {where} {_is(finding)} full at {at}"
        case "history_too_large":
            needed, size = (
                size_text(each, "cluster.storage.size") for each in (finding.value, finding.limit)
            )
            return f"the logs' history takes {needed} on {where}, whose disk holds {size}"
        case "max_lost" if finding.is_ahead:
            return f"{detail} within {at}"
        case "max_lost":
            return f"{detail} (max_lost is {size_text(finding.limit, 'expect.max_lost')})"
        case "min_accepted":
            share = wording.percent(math.floor(1e3 * finding.value) / 1e3)
            when = f"would have been accepted by {at}" if finding.is_ahead else "was accepted"
            limit = wording.percent(finding.limit)
            return f"only {share} of the load {when} (min_accepted is {limit})"
        case "max_recovery":
            return _recovery(finding)
        case "max_produce_p99":
            p99, limit = spelt(1e3 * finding.value), spelt(1e3 * finding.limit)
            return f"the p99 of {where} is {p99} from {at} (max_produce_p99 is {limit})"
        case "credits":
            return f"the {where} would run out at {at} ({detail})"
        case "behind":
            return f"{where} would keep {detail}, from {at} on"
        case "no_quorum":
            return (
                f"the controllers have no majority from {at} on, so no leader can be elected. "
                "Keep most of them up, or name others in cluster.controllers"
            )
        case "above_sustained":
            rate, sustained = wording.rate(finding.value), wording.rate(finding.limit)
            return (
                f"{where} {_is(finding)} {detail} {rate} from {at}, above the {sustained} that AWS "
                "says an Express broker of this size sustains"
            )
        case "out_of_heap" | "out_of_maps" | "out_of_connections" | "slow_connections":
            return _exhausted(finding) + (f", from {at}" if finding.time_s else "")
        case "queues_grow":
            return f"queues kept growing in the latency sample from {at} ({where})"
    return detail


def _close_call(finding: Finding, doubt: Doubt, size_text: Callable[[float, str], str]) -> str:
    if doubt.of_clients:
        harm = reason(replace(finding, doubt=None), size_text)
        return f"the clients are a guess: with many small ones, {harm}"
    if doubt.resource:
        name, spare = wording.resource(doubt.resource), 1 - doubt.utilisation
        has = f"has {spare:.0%} to spare, and " if 0.005 < spare < 1 - doubt.factor else ""
        harm = reason(replace(finding, doubt=None), size_text)
        return (
            f"within ksim's error: the limit of the {name} {has}may be {1 - doubt.factor:.0%} "
            f"lower; then {harm}"
        )
    what, spell = _FIGURES[finding.kind]
    value, limit = finding.value, finding.limit
    return (
        f"within ksim's error: {what} is {spell(value)}, {1 - value / limit:.0%} under "
        f"{finding.kind} of {spell(limit)}, and may be {spell(value * doubt.factor)}"
    )


def _is(finding: Finding) -> str:
    return "would be" if finding.is_ahead else "is"


def _span_of_time(finding: Finding) -> str:
    limit, at = wording.duration(finding.limit), wording.duration(finding.time_s)
    does, would = (text.format(finding.where) for text in _SPANS[finding.kind])
    if finding.is_ahead:
        return f"after the end, {would} more than {limit} from {at} on ({finding.kind})"
    worst = f"{finding.detail} {wording.duration(finding.value)}".strip()
    return f"{does} {worst} ({finding.kind} of {limit} broken at {at})"


def _cpu(finding: Finding) -> str:
    busy, limit = wording.percent(finding.value), wording.percent(finding.limit)
    since = wording.duration(finding.time_s)
    text = f"the CPU of {finding.where} {_is(finding)} {busy} busy from {since}"
    if finding.kind == "max_healthy_cpu":
        text += ", with every broker healthy"
    return f"{text} ({finding.kind} is {limit})"


def _disk(finding: Finding) -> str:
    used, limit = wording.percent(finding.value), wording.percent(finding.limit)
    gets, broken = ("would get", "passed") if finding.is_ahead else ("gets", "broken")
    where, at = finding.where, wording.duration(finding.time_s)
    return f"the disk of {where} {gets} {used} full (max_disk_used of {limit} {broken} at {at})"


def _exhausted(finding: Finding) -> str:
    where, value, limit = finding.where, finding.value, finding.limit
    if finding.kind == "out_of_heap":
        needs = f"the partitions and connections of {where} take {wording.size(value)}"
        return f"{needs} of its heap, which holds {wording.size(limit)}"
    if finding.kind == "out_of_maps":
        needs = (
            f"the segments of {where} {'would ' * finding.is_ahead}take {value:,.0f} memory maps"
        )
        return f"{needs}, and Linux allows {limit:,.0f} (cluster.max_map_count)"
    if finding.kind == "out_of_connections":
        return f"{where} needs {value:,.0f} connections, and with IAM it takes {limit:,.0f}"
    if math.isinf(value):
        return f"clients connect to {where} faster than it can accept them"
    took, most = wording.duration(value), wording.duration(limit)
    return f"clients need {took} to connect to {where} (max_unavailable is {most})"


def _recovery(finding: Finding) -> str:
    limit = f"(max_recovery is {wording.duration(finding.limit)})"
    source = f" from {finding.where}" if finding.where else ""
    if math.isinf(finding.value):
        return f"the cluster never recovers{source} {limit}"
    return f"recovery{source} takes {wording.duration(finding.value)} {limit}"
