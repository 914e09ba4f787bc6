import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from ksim import InputError
from ksim.parallel.jobs import Failure
from ksim.parallel.workers import Workers, spare_jobs


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_job_that_raises_loses_no_other(jobs):
    def invert(number):
        if number < 0:
            raise InputError("negative")
        return 1 / number

    shares = []
    with Workers(jobs) as workers:
        answers = workers.map(invert, [1, 0, -1, 4], shares.append)
    assert answers[::3] == [1, 0.25]
    assert "ZeroDivisionError" in answers[1].message
    assert not answers[1].bad_input
    assert answers[2] == Failure("negative", bad_input=True)
    assert shares == [0.25, 0.5, 0.75, 1]


def test_a_job_that_kills_its_process_loses_no_other():
    with Workers(2) as workers:
        answers = workers.map(lambda number: os._exit(1) if number == 2 else number, range(7))
    assert "died" in answers.pop(2).message
    assert answers == [0, 1, 3, 4, 5, 6]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_job_of_a_study_samples_latency_on_its_own_core(jobs):
    with Workers(jobs) as workers:
        assert workers.map(lambda _: spare_jobs(), range(2)) == [1, 1]
    assert spare_jobs() is None


@pytest.mark.parametrize("jobs", [0, -1, 10**6])
def test_absurd_job_counts_are_refused(jobs):
    with pytest.raises(InputError, match="--jobs"):
        Workers(jobs)


def script(tmp_path, body):
    file = tmp_path / "study.py"
    file.write_text(f"import time\nfrom ksim.parallel.workers import Workers\n{body}")
    return subprocess.Popen(
        [sys.executable, file],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def test_a_script_needs_no_main_guard(tmp_path):
    body = "print('once')\nwith Workers(2) as w: print(w.map(abs, [-1, -2, -3]))"
    assert script(tmp_path, body).communicate(timeout=60) == ("once\n[1, 2, 3]\n", "")


@pytest.mark.skipif(os.name == "nt", reason="it signals a process group")
@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
def test_no_worker_outlives_the_study(tmp_path, how):
    study = script(
        tmp_path,
        # A shell's background job inherits an ignored Ctrl-C.
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "try:\n"
        "    with Workers(2) as w: w.map(time.sleep, [0, 99, 99], lambda _: print(flush=True))\n"
        "except KeyboardInterrupt: pass",
    )
    study.stdout.readline()
    children = psutil.Process(study.pid).children(recursive=True)
    assert len(children) >= 2
    if how == "kill":
        study.kill()
    else:
        os.killpg(study.pid, signal.SIGINT)
    _, errors = study.communicate(timeout=30)
    assert how == "kill" or errors == ""
    deadline = time.monotonic() + 20
    while any(map(alive, children)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not any(map(alive, children))


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
