"""The cheapest storage with which so many brokers of one type pass.

Runs decide this, not bounds. Volumes lie in order of size and speed, and those between two that
fail for the same reason are taken to fail for it too. Two that fail for different reasons, such as
a slow recovery and a recovery so fast that it starves producers, may have a pass between them.
"""

import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from ksim.models.findings import CPU_KINDS, DISK_KINDS
from ksim.scenario.errors import InputError
from ksim.scenario.loading import Scenario
from ksim.studies.sizing.offers import Ladder, Volume
from ksim.studies.support.highest_load import fullness
from ksim.studies.support.outcome import Outcome, Values, judged, latency_aside, limits_latency


@dataclass(frozen=True)
class Shape:
    """An instance type and a broker count, with the volumes that the bounds leave it."""

    name: str
    brokers: int
    set: Values
    ladders: Sequence[Sequence[Ladder]]
    likely_disk_bytes: float
    usd: Callable[[Volume], float]
    threads: dict[str, object] = field(default_factory=dict)  # of `set`, what its size calls for

    @property
    def identity(self) -> str:
        ends = [(each[0].text, len(each)) for speeds in self.ladders for each in speeds]
        return ascii((self.set, ends))

    @property
    def least_usd(self) -> float:
        return min(self.usd(each[0]) for speeds in self.ladders for each in speeds)

    @property
    def likely_volume(self) -> Volume:
        """The cheapest that is likely to have room, else the largest."""
        volumes = [each for speeds in self.ladders for ladder in speeds for each in ladder]
        wanted = min(self.likely_disk_bytes, max(each.storage.size_bytes for each in volumes))
        return min((each for each in volumes if each.storage.size_bytes >= wanted), key=self.usd)

    def set_with(self, volume: Volume) -> dict[str, object]:
        """The hardware comes first, since people read this."""
        values = {**self.set, **({"cluster.storage": volume.text} if volume.text else {})}
        is_setting = {path: ".config." in path for path in values}
        return {path: values[path] for path in sorted(values, key=is_setting.__getitem__)}


@dataclass(frozen=True)
class Check:
    """`judge` is given the scenario on some cluster."""

    name: str
    scenario: Scenario
    judge: Callable[[Scenario], Outcome]


@dataclass(frozen=True)
class Trial:
    """One cluster through one check, which is its `case`."""

    volume: Volume
    scenario: str
    reason: str = ""
    causes: frozenset[str] = frozenset()
    outcome: Outcome | None = None  # None if it was ruled out without a run
    case: str = ""
    headroom: float | None = None  # if it fails: none or less, going by its fullest limit

    @property
    def passes(self) -> bool:
        return bool(self.outcome and self.outcome.passes)

    @property
    def lacks_cpu(self) -> bool:
        """Then no faster volume and no thread can help."""
        return bool(self.causes & CPU_KINDS)

    @property
    def lacks_room(self) -> bool:
        first = self.outcome.findings[:1] if self.outcome else ()
        return self.causes == {"disk"} or any(each.kind in DISK_KINDS for each in first)


@dataclass(frozen=True)
class Fit:
    best: Trial | None
    failed: tuple[Trial, ...]
    runs: int
    threads: dict[str, object] = field(default_factory=dict)  # that `best` needs as well
    fewest_brokers: float = 0.0  # of this type, that could pass

    def telling_failure(self, shape: Shape) -> Trial:
        """The cheapest that a lack of room is not the first trouble of."""
        by_price = sorted(self.failed, key=lambda trial: shape.usd(trial.volume))
        return next((trial for trial in by_price if not trial.lacks_room), by_price[-1])


def fit(scenario: Scenario, shape: Shape) -> Fit:
    """By full runs. Latency is sampled only for a shape that passes in every other way."""
    found = cheapest_volume([Check("", scenario, _judged_without_latency)], shape)
    if found.best and limits_latency(scenario):
        sampled = Check("", scenario, partial(judged, fail_fast=True))
        return _Search([sampled], _starting_from(shape, found.best)).run()
    return found


def cheapest_volume(checks: Sequence[Check], shape: Shape) -> Fit:
    """The first check alone finds the size, so that the others are mostly run once."""
    first = _Search(checks[:1], shape).run()
    if not first.best or len(checks) == 1:
        return first
    every = _Search(checks, _starting_from(shape, first.best), [first.best, *first.failed]).run()
    return replace(every, runs=first.runs + every.runs)


def _starting_from(shape: Shape, trial: Trial) -> Shape:
    return replace(shape, likely_disk_bytes=trial.volume.storage.size_bytes)


def _judged_without_latency(scenario: Scenario) -> Outcome:
    return judged(latency_aside(scenario), fail_fast=True)


class _Search:
    """A volume is put through the checks only as far as the question about it needs."""

    def __init__(
        self, checks: Sequence[Check], shape: Shape, earlier: Sequence[Trial] = ()
    ) -> None:
        self._checks, self._shape = list(checks), shape
        self._trials = {(trial.volume, trial.case): trial for trial in earlier}
        self._runs = 0

    def run(self) -> Fit:
        shape, best = self._shape, None
        for speeds in sorted(shape.ladders, key=lambda speeds: shape.usd(speeds[0][0])):
            slowest_worth_trying = 0
            for speed, ladder in enumerate(speeds):
                if speed < slowest_worth_trying:
                    continue
                too_small = self._too_small_bytes
                ladder = [each for each in ladder if each.storage.size_bytes > too_small]
                if best:
                    ladder = [each for each in ladder if shape.usd(each) < shape.usd(best)]
                if not ladder:
                    continue
                sizes = [each.storage.size_bytes for each in ladder]
                start = min(bisect.bisect_left(sizes, shape.likely_disk_bytes), len(ladder) - 1)
                if self._try(ladder[start]).passes:
                    best = self._down_from(ladder, start)
                elif self._try(ladder[start]).lacks_cpu or self._all_alike(
                    ladder[start], speeds[-1]
                ):
                    break
                else:
                    best = self._up_from(ladder, start, len(ladder) - 1) or best
                    if not best and self._try(ladder[start]).causes != {"disk"}:
                        slowest_worth_trying = self._first_unlike(ladder[start], speeds, speed + 1)
        failed = {trial.volume: trial for trial in self._trials.values() if not trial.passes}
        return Fit(self._try(best) if best else None, tuple(failed.values()), self._runs)

    @property
    def _too_small_bytes(self) -> float:
        """At any speed."""
        full = (trial for trial in self._trials.values() if trial.causes == {"disk"})
        return max(
            (t.volume.storage.size_bytes for t in full if t.volume.storage.log_dirs == 1),
            default=0.0,
        )

    def _first_unlike(self, failing: Volume, speeds: Sequence[Ladder], low: int) -> int:
        """The first speed from `low` on that does not fail for the same reason."""
        last = max(len(speeds) - 1, low)
        return bisect.bisect(
            speeds, False, low, last, key=lambda ladder: not self._all_alike(failing, ladder)
        )

    def _down_from(self, ladder: Ladder, high: int) -> Volume:
        """The smallest that passes, given one that does."""
        stride = 1
        while high > 0:
            low = max(high - stride, 0)
            if not self._try(ladder[low]).passes:
                return self._between(ladder, low, high)
            high, stride = low, 2 * stride
        return ladder[0]

    def _between(self, ladder: Ladder, failing: int, passing: int) -> Volume:
        return ladder[
            bisect.bisect(ladder, False, failing + 1, passing, key=lambda v: self._try(v).passes)
        ]

    def _up_from(self, ladder: Ladder, low: int, high: int, stride: int = 1) -> Volume | None:
        """The smallest that passes above `low`, which fails."""
        causes, one, other = self._try(ladder[low]).causes, ladder[low], ladder[high]
        if (
            low == high
            or (_only_larger(one, other) and causes != {"disk"})
            or self._alike(one, other)
        ):
            return None
        middle = (low + high + 1) // 2
        if causes == {"disk"}:  # the estimate is seldom far off
            middle = min(middle, low + stride)
        if self._try(ladder[middle]).passes:
            return self._between(ladder, low, middle)
        below = self._up_from(ladder, low, middle) if middle > low + 1 else None
        return below or self._up_from(ladder, middle, high, 2 * stride)

    def _all_alike(self, failing: Volume, ladder: Ladder) -> bool:
        """The largest speaks for a ladder, unless it only adds room and room is not the trouble."""
        trial, size_bytes = self._try(failing), failing.storage.size_bytes
        same = next((each for each in ladder if each.storage.size_bytes >= size_bytes), ladder[-1])
        needs_room = trial.lacks_room or "disk" in trial.causes
        largest_helps = needs_room or not _only_larger(same, ladder[-1])
        return self._alike(failing, ladder[-1] if largest_helps else same)

    def _alike(self, failing: Volume, other: Volume) -> bool:
        """Whether the other fails the same check for one of the same causes."""
        trial = self._try(failing)
        check = next(each for each in self._checks if each.name == trial.case)
        return bool(trial.causes & self._once(check, other).causes)

    def _try(self, volume: Volume) -> Trial:
        """The first failure, or the last pass."""
        for check in sorted(self._checks, key=lambda each: (volume, each.name) not in self._trials):
            trial = self._once(check, volume)
            if not trial.passes:
                break
        return trial

    def _once(self, check: Check, volume: Volume) -> Trial:
        if (volume, check.name) not in self._trials:
            self._trials[volume, check.name] = trial = self._through(check, volume)
            if not trial.passes:
                # The check that one volume fails is the likeliest to fail the next.
                self._checks.sort(key=lambda each: each is not check)
        return self._trials[volume, check.name]

    def _through(self, check: Check, volume: Volume) -> Trial:
        name = check.scenario.plan.name
        try:
            changed = check.scenario.with_set(self._shape.set_with(volume))
        except InputError as error:
            return Trial(volume, name, error.cause, frozenset([error.cause]), case=check.name)
        self._runs += 1
        outcome = check.judge(changed)
        full = fullness(changed, outcome)
        headroom = None if outcome.passes else 1 / max(full, 1.0) - 1
        return Trial(volume, name, _reason(outcome), outcome.causes, outcome, check.name, headroom)


def _only_larger(one: Volume, other: Volume) -> bool:
    return replace(one.storage, size_bytes=other.storage.size_bytes) == other.storage


def _reason(outcome: Outcome) -> str:
    """A shortage of CPU says more than the waits that follow from it."""
    pairs = zip(outcome.findings, outcome.reasons, strict=True)
    return next((text for each, text in pairs if each.kind in CPU_KINDS), outcome.reason)
