"""A run of the flow engine, with latency sampled at the moments that matter.

1. While the flow engine runs, `regimes.py` sorts its steps into regimes: the same brokers down, the
   same readers behind, and load within 4%. It keeps a snapshot of each, and chooses up to ten.
2. `window.py` plays a few seconds of each snapshot request by request. Where the idlest and the
   busiest load of one situation have much the same latency, those between them are not played.
3. `compose.py` gives every step its nearest sample, and adds the waits that are too long for one:

       a record's latency = sampled latency + the wait that the flow engine found at its producer

A percentile of any stretch of time is then that of the mixture, weighted by records:

       share slower than t = sum of records[step] * share of that step slower than t / all records

Example: for 294 s of five minutes a sample's p99 is 20 ms, and for 6 s the same load waits 2 s for
a new leader. That is 2% of the records, so the p99 of those five minutes is 2 s.
"""

import gc
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ksim.engines.flow.run import simulate
from ksim.engines.request.model.distribution import AT_PERCENTILES
from ksim.engines.request.model.snapshot import Snapshot
from ksim.engines.request.sampling.compose import Columns, Composer
from ksim.engines.request.sampling.regimes import Regime, RegimeClassifier, brackets
from ksim.engines.request.sampling.window import Sample, sample
from ksim.monitors import latency_limits
from ksim.parallel.workers import Progress, Workers, answer_of, part_of, spare_jobs
from ksim.results.latency import Latency
from ksim.results.result import Result
from ksim.scenario.plan import Plan

# In events. A run with many phases shares the first among them.
_EFFORT_OF_A_RUN = 1_500_000
_EFFORT_OF_A_SAMPLE = 500_000
_SHARE_OF_ONE_BETWEEN = 0.5
_FLOW_SHARE_OF_WORK = 0.3
# A load that borrows the nearer of two such samples is off by about as much as a seed moves a p99.
_ALIKE = 1.5

_Narrow = Callable[[list[Regime]], list[Regime]]


def sampled_run(
    plan: Plan,
    progress: Callable[[float], None] | None = None,
    narrow: _Narrow = list,
) -> Result:
    """`narrow` may leave out some of the regimes that would be sampled."""
    tell = progress or (lambda done: None)
    classifier = RegimeClassifier(plan.duration_s)
    result = simulate(plan, lambda done: tell(done * _FLOW_SHARE_OF_WORK), observers=[classifier])
    with Workers(spare_jobs()) as workers:
        sampler = _Sampler(classifier.choose(), plan.seed, workers)
        samples = sampler.samples(narrow, part_of(tell, _FLOW_SHARE_OF_WORK, 1.0))
    usable = [(regime, each) for regime, each in samples.items() if each.all_producers]
    if not usable:
        return latency_limits.unjudged(result, "no sample saw a record acknowledged")
    composer = Composer(plan, classifier, *zip(*usable, strict=True))
    return with_latency(result, composer.latency(), composer.series(result.series.time_s))


def classified_run(plan: Plan) -> tuple[Result, RegimeClassifier]:
    classifier = RegimeClassifier(plan.duration_s)
    return simulate(plan, observers=[classifier]), classifier


class _Sampler:
    def __init__(self, chosen: list[Regime], seed: int, workers: Workers) -> None:
        self._chosen, self._seed, self._workers = chosen, seed, workers
        between = brackets(chosen)
        shares = {each: _SHARE_OF_ONE_BETWEEN if each in between else 1.0 for each in chosen}
        self._effort = {
            each: int(min(_EFFORT_OF_A_SAMPLE, _EFFORT_OF_A_RUN * share / sum(shares.values())))
            for each, share in shares.items()
        }

    def samples(self, narrow: _Narrow, progress: Progress | None) -> dict[Regime, Sample]:
        wanted = narrow(self._chosen)
        between = brackets(wanted)
        ends = [each for each in wanted if each not in between]
        half_way = len(ends) / max(len(wanted), 1)
        found = self._play(ends, part_of(progress, 0.0, half_way))
        unsure = [each for each, (a, b) in between.items() if not _alike(found[a], found[b])]
        found |= self._play(unsure, part_of(progress, half_way, 1.0))
        if progress:
            progress(1.0)
        return {each: found[each] for each in wanted if each in found}

    def _play(self, regimes: list[Regime], progress: Progress | None) -> dict[Regime, Sample]:
        # One seed for all, so that phases and runs differ by their snapshots, and less by luck.
        jobs = [(it.snapshot, self._effort[it], self._seed) for it in regimes if it.snapshot]
        samples = map(answer_of, self._workers.map(_sample, jobs, progress))
        return dict(zip(regimes, samples, strict=True))


def _alike(one: Sample, other: Sample) -> bool:
    if one.rising or other.rising or not (one.all_producers and other.all_producers):
        return False
    both_s = np.array([each.quantiles_s for each in (one.all_producers, other.all_producers)])
    p50_and_p99_s = both_s[:, AT_PERCENTILES[:2]]
    return bool((p50_and_p99_s.max(axis=0) <= _ALIKE * p50_and_p99_s.min(axis=0)).all())


def _sample(job: tuple[Snapshot, int, int]) -> Sample:
    found = sample(*job)
    gc.collect()  # the model is one great cycle, and ksim's processes seldom collect
    return found


def with_latency(result: Result, latency: Latency, columns: Columns) -> Result:
    tables = {
        scope: replace(
            table,
            metrics={
                **table.metrics,
                **{key[1]: columns[key] for key in columns if key[0] == scope},
            },
        )
        for scope, table in result.series.tables.items()
    }
    result = replace(result, latency=latency, series=replace(result.series, tables=tables))
    return latency_limits.judged(result)
