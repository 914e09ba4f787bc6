"""Whether a pass rests on clients that are only a guess.

The same bytes cost several times the CPU when they come in small requests. So the run is played
again with the dearest fleet that is still ordinary: many clients with keys, and a consumer for
each partition. That is the high end of the CPU's range, and it must keep the limits on CPU too.
"""

import math
from dataclasses import replace

from ksim.engines.flow.run import simulate
from ksim.engines.flow.step_size import ROUGH
from ksim.models import headroom
from ksim.models.findings import CPU_KINDS, SHORTAGE_KINDS, Doubt
from ksim.results.result import Result
from ksim.scenario import limits
from ksim.scenario.plan import Change, Group, Plan, Producer


def with_guessed_clients(result: Result) -> Result:
    """A run that is at risk already, or fails, only gets the wider range."""
    if result.with_many_clients or not result.plan.has_guessed_clients:
        return result
    plan = with_many_clients(result.plan)
    busier = simulate(replace(plan, sample_interval_s=plan.duration_s), resolution=ROUGH)
    result = replace(result, with_many_clients=busier.worst)
    kinds = SHORTAGE_KINDS if busier.bottleneck.resource in ("cpu", "network_thread") else CPU_KINDS
    harms = [each for each in busier.findings if each.kind in kinds]
    if result.findings or not harms:
        return result
    harm = next((each for each in harms if each.kind in CPU_KINDS), harms[0])
    doubt = Doubt(busier.worst.cpu / max(result.worst.cpu, 1e-9), of_clients=True)
    return result.with_findings(replace(harm, severity="at_risk", resource="cpu", doubt=doubt))


def with_many_clients(plan: Plan) -> Plan:
    def writer(given: Producer) -> Producer:
        if not given.is_guessed or math.isinf(given.load.peak):
            return given
        clients = min(
            math.ceil(given.load.peak / headroom.SMALL_CLIENT_BYTES_PER_S), limits.CLIENTS
        )
        return replace(given, clients=max(given.clients, clients), keyed=True)

    def reader(given: Group) -> Group:
        partitions = max(plan.topics[topic].partitions for topic in given.topics)
        return replace(given, clients=max(given.clients, partitions)) if given.is_guessed else given

    return replace(
        plan,
        producers=tuple(map(writer, plan.producers)),
        groups=tuple(map(reader, plan.groups)),
        events=tuple(
            replace(each, plan=with_many_clients(each.plan)) if isinstance(each, Change) else each
            for each in plan.events
        ),
    )
