"""One job, wherever it runs: it gives an answer or a `Failure`."""

import gc
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from ksim.scenario.errors import InputError, printable

Item = TypeVar("Item")
Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Failure:
    """Why a job has no answer."""

    message: str
    bad_input: bool = False


def collect_less_often() -> None:
    """For ksim's own processes. Imports and samples make many objects, and hardly any cycles."""
    gc.set_threshold(100_000)


def attempt(function: Callable[[Item], Answer], item: Item) -> Answer | Failure:
    try:
        return function(item)
    except InputError as error:
        return Failure(str(error), bad_input=True)
    except Exception as error:
        return Failure(printable(f"the simulation broke down: {type(error).__name__}: {error}"))
