"""Runs many independent jobs: in this process, on all local cores, or on a dask cluster.

    with Workers() as workers:
        results = workers.map(partial(ksim.run, latency=False), scenarios, progress)

The place never changes a result. A job that raises, or kills its worker, gives a `Failure` and
leaves the others alone.
"""

import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Self

from ksim.parallel.jobs import Answer, Failure, Item, attempt, collect_less_often
from ksim.scenario.errors import InputError

Progress = Callable[[float], None]

MOST_JOBS = 1024
_ORPHAN_CHECK_S = 0.5
_QUICK_S = 5.0
_JOBS: ContextVar[int | None] = ContextVar("jobs", default=None)
# Every core already has a process, so NumPy's own threads would only fight over them.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def answer_of(answer: Answer | Failure) -> Answer:
    """For a study that cannot go on without it."""
    if isinstance(answer, Failure):
        raise InputError(answer.message)
    return answer


def spare_jobs() -> int | None:
    """For work within a run: the `jobs` of the study round it, and 1 in any pool's worker."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    return _JOBS.get() if in_main_thread and multiprocessing.parent_process() is None else 1


def part_of(progress: Progress | None, start: float, end: float) -> Progress | None:
    """The progress of one stage of a study."""
    return progress and (lambda share: progress(start + share * (end - start)))


class Workers:
    """`jobs` local processes, one per core by default, or those of a dask `scheduler`.

    Processes start when first needed, serve every call, and end with the `with` block.
    """

    def __init__(self, jobs: int | None = None, scheduler: str | None = None) -> None:
        if jobs is not None and not 1 <= jobs <= MOST_JOBS:
            raise InputError(f"--jobs: {jobs} is out of range. Write 1 to {MOST_JOBS}.")
        if jobs and scheduler is not None:
            raise InputError("--jobs counts local processes. Leave it out with --scheduler.")
        self._jobs = jobs
        self._pool: Any = None
        self._pool_size = 0
        self._since_s = time.monotonic()
        self._remote = None
        if scheduler is not None:
            from ksim.parallel.remote import Remote

            self._remote = Remote(scheduler)

    def __enter__(self) -> Self:
        self._outer_jobs = _JOBS.set(self._jobs)
        return self

    def __exit__(self, *_: object) -> None:
        _JOBS.reset(self._outer_jobs)
        self._stop_pool()
        if self._remote:
            self._remote.close()

    @property
    def width(self) -> int:
        """How many jobs run at once."""
        if self._remote:
            return self._remote.width
        if self._jobs is None:
            from loky import cpu_count  # unlike os.cpu_count, it knows a container's limit

            self._jobs = cpu_count()
        return self._jobs

    @property
    def worthwhile_width(self) -> int:
        """For jobs that may not be needed: a quick search ends before processes have started."""
        started = self._remote or self._pool or time.monotonic() - self._since_s > _QUICK_S
        return self.width if started else 1

    def map(
        self,
        function: Callable[[Item], Answer],
        items: Sequence[Item],
        progress: Progress | None = None,
    ) -> list[Answer | Failure]:
        """The answers in the order of the items. `progress` gets the share that is done."""
        answers = {}
        for index, answer in self.each(function, items):
            answers[index] = answer
            if progress:
                progress(len(answers) / len(items))
        return [answers[index] for index in range(len(items))]

    def each(
        self, function: Callable[[Item], Answer], items: Sequence[Item]
    ) -> Iterator[tuple[int, Answer | Failure]]:
        """Each item's index and answer, as soon as it is there."""
        if self._remote:
            return self._remote.each(function, items)
        if (len(items) < 2 and not self._pool) or self.width == 1:
            return enumerate(attempt(function, item) for item in items)
        return self._each_in_pool(function, items)

    def _each_in_pool(
        self, function: Callable[[Item], Answer], items: Sequence[Item]
    ) -> Iterator[tuple[int, Answer | Failure]]:
        waiting = deque(range(len(items)))
        while waiting:
            suspects: list[int] = []
            yield from self._until_one_dies(function, items, waiting, suspects)
            # A death takes the whole pool down, so only a job that dies alone is to blame.
            for index in suspects:
                died: list[int] = []
                yield from self._until_one_dies(function, items, deque([index]), died)
                if died:
                    yield index, Failure("its process died, perhaps for lack of memory")

    def _until_one_dies(
        self,
        function: Callable[[Item], Answer],
        items: Sequence[Item],
        waiting: deque[int],
        suspects: list[int],
    ) -> Iterator[tuple[int, Answer | Failure]]:
        running: dict[Future[Answer | Failure], int] = {}
        pool = self._start_pool(len(waiting))
        try:
            while waiting or running:
                with _deaf_children():
                    while waiting and len(running) < 2 * self._pool_size:
                        future = pool.submit(attempt, function, items[waiting[0]])
                        running[future] = waiting.popleft()
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    answer = future.result()
                    yield running.pop(future), answer
        except BrokenExecutor:
            suspects += sorted(running.values())
            self._stop_pool()

    def _start_pool(self, wanted: int) -> Any:
        """A pool with room for this many jobs, or for one on every core."""
        size = min(wanted, self.width)
        if size > self._pool_size:
            # loky's workers, unlike multiprocessing's, never import the user's script again.
            from loky import ProcessPoolExecutor

            self._stop_pool()
            self._pool_size = size
            self._pool = ProcessPoolExecutor(
                size, initializer=_start_worker, initargs=(os.getpid(),), env=_ONE_THREAD
            )
        return self._pool

    def _stop_pool(self) -> None:
        pool, self._pool, self._pool_size = self._pool, None, 0
        if pool:
            pool.shutdown(kill_workers=True)


@contextmanager
def _deaf_children() -> Iterator[None]:
    """Ctrl-C reaches every process of a terminal. Those started here leave it to their parent."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # starting it later would lift the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(parent: int) -> None:
    collect_less_often()
    _end_with(parent)


def _end_with(parent: int) -> None:
    """A parent that is killed cannot stop its workers, so they watch it."""

    def watch(first_parent: int) -> None:
        while os.getppid() == first_parent:
            time.sleep(_ORPHAN_CHECK_S)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # In a Windows virtual environment, a launcher stands between the two.
    first_parent = os.getppid() if os.name == "nt" else parent
    threading.Thread(target=watch, args=(first_parent,), daemon=True).start()
