"""Whether a pass is more than ksim's own error.

Two things can put it at risk: a limit of `expect` inside its figure's range, or ceilings as low
as real ones have been. The second is played and not worked out, because a fuller resource is no
harm by itself: credits and queues carry a short peak, and a rebuild fills something by design.
The two are never added together.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ksim.engines.flow.guessed_clients import with_guessed_clients
from ksim.engines.flow.run import simulate
from ksim.engines.flow.step_size import ROUGH
from ksim.models import headroom
from ksim.models.findings import CPU_KINDS, SHORTAGE_KINDS, Doubt, Finding
from ksim.monitors.close_calls import with_close_calls
from ksim.results.ranges import ceiling_factors
from ksim.results.result import Resource, Result

_HARMS = SHORTAGE_KINDS - CPU_KINDS - {"above_sustained"} | {"max_lost"}


def with_own_error(result: Result) -> Result:
    """A run that is at risk already, or fails, stays as it is."""
    if result.findings:
        return result
    result = with_guessed_clients(result)
    result = result if result.findings else with_close_calls(result)
    return result if result.findings else result.with_findings(*_at_low_ceilings(result))


def low_ceilings(result: Result) -> dict[Resource, float]:
    """By resource, the share of its modelled limit that is the low end of its range."""
    plan = result.plan
    # These are given, and not predicted.
    left_out = {"quota"}
    if any(math.isfinite(group.max_bytes_per_s) for group in plan.groups):
        left_out.add("consumer")
    # A limit on CPU is its margin.
    if plan.expect.cpu_limit < 1:
        left_out.add("cpu")
    resources = (each.resource for each in result.limits if each.resource not in left_out)
    least = headroom.LOWEST_CEILING
    return {resource: max(ceiling_factors(resource).low, least) for resource in resources}


def _at_low_ceilings(result: Result) -> Iterator[Finding]:
    ceilings, growth = low_ceilings(result), _growth_ahead(result)
    peaks = {each.resource: each.peak for each in result.limits}
    if all(peaks[resource] < low / growth for resource, low in ceilings.items()):
        return
    plan = replace(result.plan, ceilings={str(name): low for name, low in ceilings.items()})
    plan = replace(plan, sample_interval_s=plan.duration_s)
    slower = simulate(plan, resolution=ROUGH, stop_at_first_failure=True)
    resource = slower.bottleneck.resource
    if harm := next((each for each in slower.findings if each.kind in _HARMS), None):
        if resource not in ceilings:
            resource = max(ceilings, key=lambda each: peaks[each] / ceilings[each])
        doubt = Doubt(ceilings[resource], resource, result.utilisation[resource])
        yield replace(harm, severity="at_risk", resource=resource, doubt=doubt)


def _growth_ahead(result: Result) -> float:
    """The most by which a load, after the end, could be above its highest in the run."""
    plan, offered = result.plan, result.series.tables["producer"].metrics.get("OfferedBytesPerSec")
    later_s = [*(each.at_s for each in plan.events), *(each.start_s for each in plan.groups)]
    if max(later_s, default=0.0) >= plan.duration_s:
        return math.inf
    if offered is None:
        return 1.0
    peaks = np.array([[each.load.peak for each in stage.producers] for stage in plan.stages])
    growth = peaks / np.maximum(np.nanmax(offered, axis=0), 1.0)
    return float(growth[np.isfinite(growth)].max(initial=1.0))
