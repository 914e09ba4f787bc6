"""Counters that only rise, remembered as straight lines between breakpoints."""

import numpy as np

from ksim.models.arrays import Floats, Ints, ratio

_MOST_VALUES = 8_000_000  # 64 MB
_MOST_POINTS = 2048
_FEWEST_POINTS = 128
_QUICKER_TO_SCAN = 10_000  # values, than to bisect
_STRAIGHT = 1e-9  # a bend below this share of the rise is rounding


class History:
    """Many counters on one time axis, such as the log ends of all partitions.

    Memory is bounded. When it is full, the breakpoints that matter least for their age go.
    """

    def __init__(self, time_s: float, values: Floats) -> None:
        room = int(np.clip(_MOST_VALUES // max(len(values), 1), _FEWEST_POINTS, _MOST_POINTS))
        self._times_s = np.empty(room)
        self._values = np.empty((room, len(values)))
        self._times_s[:2] = time_s - 1, time_s
        self._values[:2] = values
        self._length = 2

    @property
    def latest(self) -> Floats:
        values: Floats = self._values[self._length - 1]
        return values

    def record(self, time_s: float, values: Floats) -> None:
        if time_s <= self._times_s[self._length - 1] or self._continues_straight(time_s, values):
            self._length -= 1
        elif self._length == len(self._times_s):
            self._thin()
        self._times_s[self._length] = time_s
        self._values[self._length] = values
        self._length += 1

    def cut_back(self, columns: Ints, values: Floats) -> None:
        """Forget that these counters ever passed `values`."""
        known = self._values[: self._length]
        known[:, columns] = np.minimum(known[:, columns], values)

    def rescale(self, factors: Floats) -> None:
        """Change the unit of each counter."""
        self._values[: self._length] *= factors

    def value_at(self, time_s: Floats, columns: Ints) -> Floats:
        """Each column at its own time. Outside the record a counter stands still."""
        times_s = self._times_s[: self._length]
        time_s = np.minimum(np.maximum(time_s, times_s[0]), times_s[-1])
        before = times_s[1:-1].searchsorted(time_s)
        along = (time_s - times_s[before]) / (times_s[before + 1] - times_s[before])
        low = self._values[before, columns]
        values: Floats = low + along * (self._values[before + 1, columns] - low)
        return values

    def time_of(self, values: Floats, columns: Ints) -> Floats:
        """When each column went past its value, or the latest time if it has not."""
        before = self._last_not_above(values, columns)
        low = self._values[before, columns]
        rise = self._values[before + 1, columns] - low
        along = np.where(values < low, 0.0, np.minimum(ratio(values - low, rise, 1.0), 1.0))
        start_s = self._times_s[before]
        times_s: Floats = start_s + along * (self._times_s[before + 1] - start_s)
        return times_s

    def next_bend_s(self, after_s: float) -> float:
        """The first breakpoint after a time; the latest point counts as one."""
        index = int(self._times_s[: self._length].searchsorted(after_s, side="right"))
        return float(self._times_s[index]) if index < self._length else np.inf

    def is_straight_since(self, time_s: float) -> bool:
        return bool(self._times_s[self._length - 2] <= time_s)

    def _last_not_above(self, values: Floats, columns: Ints) -> Ints:
        """The breakpoint that starts the piece in which each column passes its value."""
        last = self._length - 2
        if last * len(columns) <= _QUICKER_TO_SCAN:
            passed: Ints = np.add.reduce(self._values[1 : last + 1].take(columns, 1) <= values)
            return passed
        before = np.zeros(len(columns), np.intp)
        stride = 1 << last.bit_length()
        while stride := stride // 2:
            probe = np.minimum(before + stride, last)
            before = np.where(self._values[probe, columns] <= values, probe, before)
        return before

    def _continues_straight(self, time_s: float, values: Floats) -> bool:
        first_s, last_s = self._times_s[self._length - 2 : self._length]
        first, last = self._values[self._length - 2 : self._length]
        rise = values - first
        bend = last - first - rise * ((last_s - first_s) / (time_s - first_s))
        return bool((np.abs(bend) <= _STRAIGHT * rise).all())

    def _thin(self) -> None:
        times_s, values = self._times_s, self._values
        odd = np.arange(1, self._length - 2, 2)
        along = (times_s[odd] - times_s[odd - 1]) / (times_s[odd + 1] - times_s[odd - 1])
        bends = np.array(
            [
                np.abs(values[i] - (1 - share) * values[i - 1] - share * values[i + 1]).sum()
                for i, share in zip(odd, along, strict=True)
            ]
        )
        totals = values.sum(axis=1)
        harm = ratio(bends, totals[-1] - totals[odd - 1])
        dropped = odd[np.argsort(harm, kind="stable")[: len(odd) // 2]]
        kept = np.delete(np.arange(self._length), dropped)
        self._length = len(kept)
        for place, source in enumerate(kept):
            times_s[place], values[place] = times_s[source], values[source]
