"""From the batches of a sample to the distribution of its records' latencies."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ksim.engines.request.model.snapshot import Rows
from ksim.models.arrays import Floats, Ints, total_by

# Multiples of this fill the range from 0 to 1 more evenly than random numbers would.
GOLDEN = (5**0.5 - 1) / 2
PERCENTILES = np.array([0.5, 0.99, 0.999])
# A distribution is its quantiles at these shares, which crowd towards the slow end.
SHARES = np.unique(
    np.concatenate([np.linspace(0, 0.9, 37), 1 - np.logspace(-1, -4, 37), PERCENTILES]).round(9)
)
AT_PERCENTILES = SHARES.searchsorted(PERCENTILES)
PARTS = ("producer_wait", "network", "queue", "append", "replication_wait")

_POINTS_OF_A_BATCH = 4
_RESAMPLES = 24
_BLOCKS = 4
# Each bin holds about 1% of the records that are slower.
_BIN_SHARES = np.append(1 - np.geomspace(1, 1e-5, 1200)[1:], 1.0)


@dataclass(frozen=True)
class Distribution:
    quantiles_s: Floats
    errors: Floats  # of each of PERCENTILES: a standard error, as a share of the value
    parts_s: Floats  # the mean of each of PARTS; together, the mean latency
    tail_parts_s: Floats  # likewise, of the slowest hundredth

    @property
    def mean_s(self) -> float:
        return float(self.parts_s.sum())


@dataclass(frozen=True)
class Intervals:
    """The stretches of a sample. Each has a weight, and is one of a stratum of like ones."""

    end_s: Floats
    weight: Floats
    stratum: Ints

    def of(self, time_s: Floats) -> Ints:
        return np.minimum(self.end_s.searchsorted(time_s), len(self.end_s) - 1)

    @cached_property
    def resampled_weights(self) -> Floats:
        """The bootstrap: each row draws every stratum's intervals again."""
        chance = np.random.default_rng(0)
        counts = np.zeros((_RESAMPLES, len(self.weight)))
        for stratum in np.unique(self.stratum):
            own = np.flatnonzero(self.stratum == stratum)
            counts[:, own] = chance.multinomial(len(own), [1 / len(own)] * len(own), _RESAMPLES)
        return counts * self.weight

    @cached_property
    def block_weights(self) -> Floats:
        """Batch means: in each row, one consecutive block stands for all of the main stratum."""
        weighed_s = self.weight * np.diff(self.end_s, prepend=0.0)
        own = np.flatnonzero(self.stratum == np.bincount(self.stratum, weighed_s).argmax())
        blocks = np.array_split(own, min(_BLOCKS, len(own)))
        weights = np.tile(self.weight, (len(blocks), 1))
        for row, block in zip(weights, blocks, strict=True):
            row[own] *= np.isin(own, block) * len(own) / len(block)
        return weights


@dataclass(frozen=True)
class Batches(Rows):
    """Those that were acknowledged, or consumed. Their records were made from first to last."""

    owner: Ints  # the producer or group
    records: Floats  # that each stands for
    first_s: Floats
    last_s: Floats
    done_s: Floats
    parts_s: Floats  # a column for each of PARTS but the first; none for consumers

    def points_s(self) -> Floats:
        """For each batch, the latencies of a few of its records, evenly spread."""
        offsets = (np.arange(len(self.owner)) * GOLDEN % 1)[:, None]
        along = (np.arange(_POINTS_OF_A_BATCH) + offsets) / _POINTS_OF_A_BATCH
        latest_s, spread_s = self.done_s - self.last_s, self.last_s - self.first_s
        return np.maximum(latest_s[:, None] + along * spread_s[:, None], 0.0)


def distribution(intervals: Intervals, batches: Batches) -> Distribution:
    latency_s = batches.points_s()
    order = np.argsort(latency_s, axis=None)
    latency_s, row = latency_s.ravel()[order], order // _POINTS_OF_A_BATCH
    interval, records = intervals.of(batches.done_s)[row], batches.records[row]
    weights = records * intervals.weight[interval]
    quantiles_s = _quantiles(latency_s, weights, SHARES)

    errors = _errors(intervals, latency_s, interval, records, weights)

    def split(weights: Floats) -> Floats:
        later_s = total_by(row, weights, len(batches.owner)) @ batches.parts_s
        waited_s = max(weights @ latency_s - later_s.sum(), 0.0)
        means_s: Floats = np.append(waited_s, later_s) / weights.sum()
        return means_s

    slowest = latency_s >= min(quantiles_s[AT_PERCENTILES[1]], latency_s[weights > 0][-1])
    return Distribution(quantiles_s, errors, split(weights), split(weights * slowest))


def _errors(
    intervals: Intervals, rising_s: Floats, interval: Ints, records: Floats, weights: Floats
) -> Floats:
    """The other arrays are by latency. Each new weighting is summed over bins, not over those."""
    below = np.cumsum(weights)
    tops = np.unique(np.minimum(below.searchsorted(_BIN_SHARES * below[-1]), len(below) - 1))
    tops[-1] = len(below) - 1
    bins = np.repeat(np.arange(len(tops)), np.diff(tops, prepend=-1))
    size = len(intervals.weight) * len(tops)
    by_bin = total_by(interval * len(tops) + bins, records, size).reshape(-1, len(tops))

    def logs(weights_by_interval: Floats) -> Floats:
        """For each row that has records, the logarithm of its percentiles."""
        below = np.cumsum(weights_by_interval @ by_bin, axis=1)
        below = below[below[:, -1] > 0, :, None]
        places = (below < PERCENTILES * below[:, -1:]).sum(axis=1)
        found: Floats = np.log(np.maximum(rising_s[tops][places], 1e-9))
        return found

    own = logs(intervals.weight[None])
    return _standard_errors(
        logs(intervals.resampled_weights) - own, logs(intervals.block_weights) - own
    )


def _standard_errors(resampled: Floats, blocks: Floats) -> Floats:
    """The bootstrap takes intervals as independent, which those of a long queue are not.

    Longer blocks show how far such a queue wanders. It moves the whole distribution, though the
    tail of one sample is only the queue's highest point. So none is surer than a lower one.
    """
    if len(resampled) < 2 or len(blocks) < 2:
        return np.ones(len(PERCENTILES))
    by_blocks = np.sqrt((blocks**2).mean(axis=0) / (len(blocks) - 1))
    errors: Floats = np.maximum.accumulate(np.maximum(resampled.std(axis=0), by_blocks))
    return errors


def _quantiles(rising: Floats, weights: Floats, shares: Floats) -> Floats:
    below = np.cumsum(weights)
    quantiles: Floats = rising[below.searchsorted(np.maximum(shares, 1e-12) * below[-1])]
    return quantiles
