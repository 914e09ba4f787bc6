"""How long studies take, without latency: python tests/benchmarks/studies.py [PART...]"""

import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from run import COMPANY
from yardstick import measure, show, yardstick_s

LEAST_SPEED_UP = 1.6


def study(*arguments, repeats=1):
    """In a new folder, so that a sweep finds no finished points."""
    with tempfile.TemporaryDirectory() as folder:
        return measure(*arguments, "--no-latency", cwd=folder, repeats=repeats)


def capacity():
    for example in ("az-failure", "size-before-you-buy"):
        show(f"capacity {example}", study("capacity", f"{example}.yaml", repeats=2), 10)


def size():
    """Over all MSK Standard types."""
    for example in ("az-failure", "size-before-you-buy"):
        show(f"size {example}", study("size", f"{example}.yaml", "--family", "kafka"), 40)


def purchase():
    """With three drills, every lever and latency."""
    with tempfile.TemporaryDirectory() as folder:
        show("size company", measure("size", COMPANY, cwd=folder), 100)


def first_pass():
    """Until the company's search shows an option that passes."""
    command = [sys.executable, "-m", "ksim", "size", COMPANY]
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    start_s = time.perf_counter()
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, **pipes) as search,
    ):
        next(line for line in search.stderr if "passes so far" in line)
        wait_y = (time.perf_counter() - start_s) / yardstick_s()
        search.send_signal(signal.SIGINT)
        search.communicate()
    print(f"a first pass after {wait_y:.1f} Y  at most 30 Y{' MISSED' * (wait_y > 30)}")


def throttle():
    file = Path(__file__).resolve().parent / "workloads" / "add-three-brokers.yaml"
    show("throttle", study("throttle", file), 25)
    with tempfile.TemporaryDirectory() as folder:
        show("throttle, with its p99", measure("throttle", file, cwd=folder), 25)


def sweep():
    grid = ("--vary", "cluster.brokers=3..12:3", "--vary", "producers.load.rate=10..500:10 MiB/s")
    one, two = (study("sweep", "right-sizing.yaml", *grid, "--jobs", jobs) for jobs in (1, 2))
    show("200 points on one core", one)
    show("200 points on two", two)
    speed_up = one.wall_y / two.wall_y
    missed = " MISSED" * (speed_up < LEAST_SPEED_UP)
    print(f"{speed_up:.2f} times as fast  at least {LEAST_SPEED_UP}{missed}")


if __name__ == "__main__":
    print(f"1 Y = {yardstick_s():.2f} s")
    for part in (capacity, size, purchase, first_pass, throttle, sweep):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
