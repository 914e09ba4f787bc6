"""Follows a figure that grows with the logs through a forecast, and misses no peak of it.

Probes start far apart. Between two of them the figure is no higher than if every log kept all that
it gained, so a gap is halved until that bound is near the highest probe, and clear of each limit.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ksim.cluster.forecast import FAR_FUTURE_S, Forecast
from ksim.models.arrays import Floats
from ksim.monitors.peaks import Peak

_FIRST_PROBES_S = [0.0, *np.geomspace(60, FAR_FUTURE_S, 24).tolist()]
# The most by which a peak is understated: anywhere, and where a limit depends on it.
_ROUGH, _FINE = 0.03, 0.002
_SHORTEST_GAP_S = 60.0

Figure = Callable[[Floats], Floats]  # from the size of each log; it never falls as one grows


@dataclass(frozen=True)
class _Probe:
    after_s: float
    size_bytes: Floats
    values: Floats


def follow(forecast: Forecast, figure: Figure, peaks: Sequence[Peak]) -> None:
    """Shows the peaks the figure's future, in the order of time."""

    def probe(after_s: float) -> _Probe:
        size_bytes = forecast.size_bytes(after_s)
        return _Probe(after_s, size_bytes, figure(size_bytes))

    def may_hide_a_peak(early: _Probe, late: _Probe) -> bool:
        gained = early.size_bytes + forecast.most_gain_bytes(early.after_s, late.after_s)
        bound = figure(np.maximum(gained, late.size_bytes)).max()
        is_tight = bound <= (1 + _FINE) * max(early.values.max(), late.values.max())
        is_near_limit = any(bound > each.limit and not each.broken for each in peaks)
        matters = is_near_limit or bound > (1 + _ROUGH) * max(highest, peaks[0].value)
        is_brief = late.after_s - early.after_s < max(_SHORTEST_GAP_S, _FINE * late.after_s)
        return matters and not (is_tight or is_brief)

    def crossing_s(limit: float, early_s: float, late_s: float) -> float:
        while late_s - early_s > max(1.0, 1e-3 * late_s):
            middle_s = (early_s + late_s) / 2
            is_over = probe(middle_s).values.max() > limit
            early_s, late_s = (early_s, middle_s) if is_over else (middle_s, late_s)
        return late_s

    probes = list(map(probe, _FIRST_PROBES_S))
    highest = max(each.values.max() for each in probes)
    gaps = list(pairwise(probes))[::-1]
    while gaps:
        early, late = gaps.pop()
        if may_hide_a_peak(early, late):
            middle = probe((early.after_s + late.after_s) / 2)
            highest = max(highest, middle.values.max())
            gaps += [(middle, late), (early, middle)]
            continue
        for peak in peaks:
            after_s = late.after_s
            if not peak.broken and late.values.max() > peak.limit:
                after_s = crossing_s(peak.limit, early.after_s, after_s)
            peak.see(forecast.now_s + after_s, forecast.now_s + after_s, late.values)
