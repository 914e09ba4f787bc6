"""Watches a run, sorts its steps into regimes, and chooses those that are worth a sample."""

import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace

import numpy as np

from ksim.cluster.step import Step
from ksim.engines.flow.engine import FlowEngine
from ksim.engines.request.model.snapshot import Snapshot
from ksim.engines.request.sampling.part import representative_part
from ksim.engines.request.sampling.summaries import Reader, Situation, StepSummary
from ksim.models import wording

MOST_SAMPLES = 10
_MOST_SNAPSHOTS = 80
_LOAD_STEP = math.log(1.04)
_CATCH_UP_STEP = math.log(2)
_FEW_PRODUCERS = 8  # whose loads tell regimes apart one by one
# A regime that is shorter than both of these borrows the sample of another.
_BRIEF_S = 20.0
_BRIEF_SHARE_OF_RUN = 0.02
_ALIKE = 0.05


@dataclass(eq=False)
class Regime:
    """Steps with the same situation and about the same load."""

    situation: Situation
    load: tuple[int, ...]  # in steps of a logarithm, like the next
    catch_up: int
    records_per_s: float
    for_s: float = 0.0
    snapshot: Snapshot | None = None
    snapshot_step_s: float = 0.0

    def distance(self, other: "Regime") -> float:
        pairs = zip(astuple(self.situation), astuple(other.situation), strict=True)
        loads = zip(self.load, other.load, strict=True)
        return (
            sum(own != theirs for own, theirs in pairs)
            + max(
                (min(abs(own - theirs) * _LOAD_STEP * 1.5, 3.0) for own, theirs in loads), default=0
            )
            + min(abs(self.catch_up - other.catch_up) / 3, 1.0)
        )


class RegimeClassifier:
    """An observer of the flow engine."""

    def __init__(self, duration_s: float) -> None:
        self._brief_s = min(_BRIEF_S, _BRIEF_SHARE_OF_RUN * duration_s)
        self._reader = Reader()
        self._known: dict[object, int] = {}
        self._snapshots = 0
        self.regimes: list[Regime] = []
        self.summaries: list[StepSummary] = []
        self.regime_of: list[int] = []

    def __call__(self, engine: FlowEngine, step: Step) -> None:
        summary = self._reader.summary(engine, step)
        index = self._classify(summary)
        regime = self.regimes[index]
        regime.for_s += step.for_s
        self._keep(summary, index)
        lasts = regime.for_s >= self._brief_s or not self._snapshots
        has_room = regime.snapshot or self._snapshots < _MOST_SNAPSHOTS or self._is_busiest(regime)
        if lasts and has_room and regime.records_per_s and step.for_s > 2 * regime.snapshot_step_s:
            self._snapshots += regime.snapshot is None
            regime.snapshot = representative_part(self._reader.snapshot(engine, step))
            regime.snapshot_step_s = step.for_s

    def choose(self) -> list[Regime]:
        """Each time the regime least like those chosen, with long and busy ones preferred."""
        left = [regime for regime in self.regimes if regime.snapshot]
        left = [regime for regime in left if regime.for_s >= self._brief_s] or left
        busiest = max((regime.records_per_s for regime in left), default=1.0)
        chosen: list[Regime] = []
        novelty = [3.0] * len(left)
        while len(chosen) < MOST_SAMPLES and max(novelty, default=0) > _ALIKE:
            scores = [
                new
                * (new > _ALIKE)
                * each.for_s**0.25
                * (0.2 + (each.records_per_s / busiest) ** 4)
                for new, each in zip(novelty, left, strict=True)
            ]
            chosen.append(left[int(np.argmax(scores))])
            novelty = [
                min(new, chosen[-1].distance(each)) for new, each in zip(novelty, left, strict=True)
            ]
        return chosen

    def _is_busiest(self, regime: Regime) -> bool:
        rivals = (
            each for each in self.regimes if each.snapshot and each.situation == regime.situation
        )
        return all(each.records_per_s < regime.records_per_s for each in rivals)

    def _classify(self, summary: StepSummary) -> int:
        rates = (
            summary.sent if len(summary.sent) <= _FEW_PRODUCERS else summary.sent.sum(keepdims=True)
        )
        # The rate of a producer that is held back is a result, and wanders.
        coarse = 6 if any(summary.situation.held_back) else 1
        load = tuple(round(math.log(rate + 1e-9) / _LOAD_STEP / coarse) * coarse for rate in rates)
        catch_up = round(math.log1p(summary.catch_up_bytes_per_s) / _CATCH_UP_STEP)
        key = (summary.situation, load, catch_up)
        if key not in self._known:
            self._known[key] = len(self.regimes)
            self.regimes.append(Regime(*key, float(summary.sent.sum())))
        return self._known[key]

    def _keep(self, summary: StepSummary, index: int) -> None:
        """Steps of one regime in which nothing waits become one."""
        if self.regime_of[-1:] == [index] and _is_quiet(summary) and len(self.summaries) > 1:
            last = self.summaries[-1]
            if (
                _is_quiet(last)
                and _is_quiet(self.summaries[-2])
                and (last.sent > 0).tobytes() == (summary.sent > 0).tobytes()
            ):
                self.summaries[-1] = replace(last, end_s=summary.end_s)
                return
        self.summaries.append(summary)
        self.regime_of.append(index)


def brackets(regimes: Sequence[Regime]) -> dict[Regime, tuple[Regime, Regime]]:
    """For each that differs from two others only by a load between theirs: those two."""
    found = {}
    for regime in regimes:
        state = regime.situation, regime.catch_up
        like = [each for each in regimes if (each.situation, each.catch_up) == state]
        idlest, *_, busiest = sorted([regime, *like], key=lambda each: each.records_per_s)
        loads = zip(idlest.load, regime.load, busiest.load, strict=True)
        if regime not in (idlest, busiest) and all(low <= own <= high for low, own, high in loads):
            found[regime] = idlest, busiest
    return found


def _is_quiet(summary: StepSummary) -> bool:
    return not (summary.wait_s.any() or summary.stranded.any() or summary.lag_s.any())


def describe(situation: Situation, first: Situation) -> str:
    """In a few words, with `first` for how the run began."""
    groups = situation.reading_groups - first.reading_groups
    held_back = any(situation.held_back)
    words = {
        f"{wording.count(situation.down, 'broker')} down": situation.down,
        wording.count(situation.brokers, "broker"): situation.brokers != first.brokers,
        "degraded": situation.degraded,
        "replicas catching up": situation.catching_up,
        "cold reads": situation.cold_consumers,
        "group behind": situation.groups_behind and not situation.cold_consumers,
        "out of credits": situation.out_of_credits,
        "volume behind": situation.throttling_writers and not held_back,
        "producers held back": held_back,
        "changed settings": situation.settings != first.settings,
    }
    lesser = {
        "leaders displaced": situation.leaders_moved,
        f"{'more' if groups > 0 else 'fewer'} groups reading": groups,
    }
    said = [text for text, true in words.items() if true]
    return ", ".join(said or [text for text, true in lesser.items() if true] or ["steady"])
