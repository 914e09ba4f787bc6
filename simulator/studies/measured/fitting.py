"""Least squares on a few positive constants, with an interval for each. It knows nothing of Kafka.

Constants and residuals are both natural logarithms of ratios, so a slope of 1 means that a
prediction moves by as many percent as the constant does.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import optimize, special

from ksim.models.arrays import Floats, Mask

# Many points in, the residuals of each out, so that a caller can work on them side by side.
Residuals = Callable[[Sequence[Floats]], list[Floats]]

# Long enough to cross the steps that sampling leaves in times and percentiles.
_STEP = 0.05
_NO_EFFECT = 1e-3
_PROBES = (-math.log(10), -math.log(3), math.log(3), math.log(10))
_MOST_ROUNDS = 25
# A miss beyond this pulls with a constant force, so that one bad reading cannot decide a fit.
OUTLIER = 0.25
# Few readings say little about their own noise. So 10%, about the spread between repeated runs
# of real brokers, counts as if this many more readings had shown it.
_USUAL_NOISE = 0.10
_USUAL_READINGS = 4
_CONFIDENCE = 0.95


@dataclass(frozen=True)
class Fit:
    point: Floats
    residuals: Floats
    slopes: Floats  # [residual, constant]
    at_limit: Mask

    @property
    def telling(self) -> Mask:
        """The residuals that any of the constants moves."""
        return ~without_effect(self.slopes.T)

    def margins(self) -> Floats:
        """Half the width of each constant's 95% interval."""
        misses = self.residuals[self.telling]
        freedom = _USUAL_READINGS + max(0, len(misses) - len(self.point))
        variance = (_USUAL_READINGS * _USUAL_NOISE**2 + misses @ misses) / freedom
        quantile = special.stdtrit(freedom, (1 + _CONFIDENCE) / 2)
        margins: Floats = quantile * np.sqrt(variance * np.diag(_covariance(self.slopes)))
        return margins


def without_effect(slopes: Floats) -> Mask:
    return np.asarray((np.abs(slopes) <= _NO_EFFECT).all(axis=0))


def best_margins(slopes: Floats) -> Floats:
    """The margins that readings of the usual noise would leave, if there were no other error."""
    margins: Floats = 2 * _USUAL_NOISE * np.sqrt(np.diag(_covariance(slopes)))
    return margins


def closest_rival(slopes: Floats, index: int) -> int:
    """The other constant that can best stand in for this one."""
    covariance = _covariance(slopes)
    likeness = np.abs(covariance[index]) / np.sqrt(np.diag(covariance))
    likeness[index] = -1
    return int(likeness.argmax())


def _covariance(slopes: Floats) -> Floats:
    """For residuals of variance 1. What they cannot see at all gets a huge one."""
    return np.linalg.inv(slopes.T @ slopes + 1e-9 * np.eye(slopes.shape[1])).astype(float)


class Problem:
    """A point is the logarithm of each constant over its starting value."""

    def __init__(self, residuals: Residuals, low: Floats, high: Floats) -> None:
        self._residuals, self._low, self._high = residuals, low, high
        self._known: dict[bytes, Floats] = {}

    def at(self, *points: Floats) -> list[Floats]:
        new = {point.tobytes(): point for point in points if point.tobytes() not in self._known}
        self._known |= zip(new, self._residuals(list(new.values())), strict=True)
        return [self._known[point.tobytes()] for point in points]

    def slopes(self, point: Floats) -> Floats:
        steps = np.where(point + _STEP > self._high, -_STEP, _STEP)
        here, *beside = self.at(point, *(point + np.diag(steps)))
        slopes: Floats = (np.stack(beside, axis=1) - here[:, None]) / steps
        return slopes

    def start(self) -> Floats:
        """A limit that does not bind has no slope, so look further off for where it does."""
        point = np.zeros(len(self._low))
        for index in np.flatnonzero(without_effect(self.slopes(point))):
            along = np.eye(len(point))[index]
            probes = [
                point,
                *(np.clip(point + by * along, self._low, self._high) for by in _PROBES),
            ]
            now, *others = self.at(*probes)
            moved = [i for i, each in enumerate(others) if np.abs(each - now).max() > _STEP]
            # Even a probe that overshoots is a start, if it moves the predictions the right way.
            helpful = [i for i in moved if (others[i] - now) @ now < -(_STEP**2)]
            if helpful:
                point = probes[1 + min(helpful, key=lambda i: float(others[i] @ others[i]))]
        return point

    def solve(self, start: Floats) -> Fit:
        # From afar every miss looks like an outlier, and the robust loss would crawl.
        point = self._descend(start, "linear")
        if np.abs(self.at(point)[0]).max() > OUTLIER / 2:
            point = self._descend(point, "soft_l1")
        at_limit = np.minimum(point - self._low, self._high - point) < _STEP
        return Fit(point, self.at(point)[0], self.slopes(point), at_limit)

    def _descend(self, start: Floats, loss: Literal["linear", "soft_l1"]) -> Floats:
        def residuals(point: Floats) -> Floats:
            return self.at(point)[0]

        found = optimize.least_squares(
            residuals,
            start,
            self.slopes,
            bounds=(self._low - 1e-9, self._high + 1e-9),
            loss=loss,
            f_scale=OUTLIER,
            ftol=1e-3,
            xtol=3e-3,
            gtol=1e-4,
            max_nfev=_MOST_ROUNDS,
        )
        return np.clip(found.x, self._low, self._high)
