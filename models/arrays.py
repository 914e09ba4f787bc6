"""Names for the NumPy arrays that hold the state of a cluster."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]


def total_by(index: Ints, values: Floats | Mask, size: int) -> Floats:
    """Add up `values` into `size` bins."""
    return np.bincount(index, values, size).astype(np.float64, copy=False)


def least_by(index: Ints, values: Floats, size: int) -> Floats:
    """The least of `values` in each of `size` bins; infinity in an empty one."""
    least = np.full(size, np.inf)
    np.minimum.at(least, index, values)
    return least


def ratio(top: Floats | float, bottom: Floats, otherwise: float = 0.0) -> Floats:
    """`top / bottom`, and `otherwise` where `bottom` is not positive."""
    positive = bottom > 0
    if np.count_nonzero(positive) == positive.size:  # the usual case, in half the time
        return top / bottom
    return np.where(positive, top / np.where(positive, bottom, 1.0), otherwise)


def is_near(values: Floats, others: Floats, share: float) -> bool:
    """`np.allclose` for finite values, which takes a fifth of its time."""
    return not np.count_nonzero(np.abs(values - others) > share * np.abs(others))


def spells(mask: Mask) -> list[tuple[int, int]]:
    """The first step of each run of true ones, and the step after its last."""
    changes = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return list(zip(changes[::2].tolist(), changes[1::2].tolist(), strict=True))
