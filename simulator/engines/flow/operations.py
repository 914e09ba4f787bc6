"""How each operation ended, or why it does not."""

import numpy as np

from ksim.cluster.tasks import Task
from ksim.engines.flow.engine import FlowEngine
from ksim.models import wording
from ksim.results.result import Operation


def outcome(task: Task, engine: FlowEngine, settled: bool) -> Operation:
    """The engine has played as far as it will. It has `settled` if nothing still gained then."""
    if task.end_s is not None:
        took, at = wording.duration(task.end_s - task.start_s), wording.duration(task.end_s)
        text = f"{task.name} takes {took}, until {at}"
        if task.below_min_isr_s:
            text += f", with {wording.duration(task.below_min_isr_s)} below min.insync.replicas"
        elif task.kind == "rolling_restart":
            text += ", and is never below min.insync.replicas"
    elif settled:
        text = f"{task.name} never ends: {_obstacle(engine)}"
    else:
        text = f"{task.name} has not ended by {wording.duration(engine.cluster.state.now_s)}"
    end_s = None if task.end_s is None else round(task.end_s, 3)
    return Operation(task.kind, task.start_s, end_s, task.size_bytes, task.below_min_isr_s, text)


def _obstacle(engine: FlowEngine) -> str:
    state, wiring, allocation = engine.cluster.state, engine.rates.wiring, engine.rates.allocation
    if throttled := wiring.fetchers.budgets.explain(allocation.full, allocation.streams):
        return throttled
    if down := np.flatnonzero(state.in_service & ~state.running).tolist():
        return f"it waits for {wording.brokers(down)} to come back"
    if not engine.cluster.has_quorum:
        return "the controllers have no majority"
    for block in wiring.resources.blocks:
        if block.resource and (full := allocation.full[block.span]).any():
            return f"live traffic fills the {block.label} of {block.where(int(full.argmax()))}"
    return "its partitions have no leader"
