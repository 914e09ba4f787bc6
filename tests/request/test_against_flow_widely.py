"""With default batching, the two engines agree within 10% on each client's bytes and on CPU.

`test_against_flow.py` has the ceilings, with large batches. docs/latency.md lists the cases in
`APART`, which are held to the same bound and are expected to miss it.
"""

import functools

import numpy as np
import pytest

import ksim

WITHIN = 0.10
SETTLED_S = 3
AMPLE = "10 GB/s"
CLUSTER = {
    "duration": "8s",
    "sample_interval": "1s",
    "cluster": {
        "brokers": 3,
        "instance": {"vcpus": 2, "memory": "16 GiB", "network": AMPLE},
        "storage": {"type": "local", "size": "1 TB", "throughput": AMPLE},
        "background_cpu": 0,  # it is the same in both, and would hide a difference
    },
    "topics": {"t": {"partitions": 12}},
    "producers": {"p": {"topic": "t", "rate": "1 MB/s", "clients": 3, "when_blocked": "drop"}},
    "consumers": {"g": {"topic": "t", "clients": 3}},
}
RATE, COMMIT = "producers.p.rate", "consumers.g.commit"
# A small buffer fills before the figures are taken.
SMALL_BUFFER = {"producers.p.config.buffer.memory": "2 MiB"}
# Likewise, since the request engine counts a record as consumed once it has been fetched.
SMALL_FETCH = {"consumers.g.config.max.partition.fetch.bytes": "16 KiB"}
NETWORK_FULL = SMALL_BUFFER | {"cluster.instance.network_in": "4 MB/s", RATE: "8 MB/s"}
LONE_CLIENT = {
    "producers.q": {
        **{"topic": "t", "rate": "8 MB/s", "clients": 1, "when_blocked": "drop"},
        "config": {"buffer.memory": "2 MiB"},
    }
}


def after(duration, lasts=None, **action):
    event = {"at": "5s", **action} | ({"for": lasts} if lasts else {})
    return {"duration": duration, "events": [event], RATE: "300 kB/s"}


CASES = {
    "defaults": {},
    "several_producers": {
        "topics.u": {"partitions": 6, "replication_factor": 2},
        "producers.q": {
            **{"topic": "u", "rate": "3 MB/s", "clients": 2, "keyed": True},
            "config": {"linger.ms": 50, "acks": 1},
        },
        "consumers.h": {"topic": "u", "clients": 2},
    },
    "commit_every_poll": {COMMIT: "every_poll"},
    "crash": after("20s", fail={"broker": 1}),
    "keyed": {"producers.p.keyed": True},
    "no_linger": {"producers.p.config.linger.ms": 0},
    "acks_1": {"producers.p.config.acks": 1},
    "one_replica": {"topics.t.replication_factor": 1},
    "full_batches": {RATE: "15 MB/s"},
    "tls": {"cluster.tls": "all"},
    "librdkafka": {"producers.p.client": "librdkafka"},
    "commit_every_record": {COMMIT: "every_record", RATE: "100 kB/s", "duration": "30s"},
    "cpu_limit": {"cluster.cpu_limit": 0.1, RATE: "2 MB/s"},
    "restart": after("30s", "10s", fail={"broker": 1, "mode": "clean", "disk": "kept"}),
    "rebuild": after("25s", "5s", fail={"broker": 1, "mode": "clean", "disk": "lost"}),
    "zone_vanishes": after("60s", fail={"zone": "a"}),
    "pause": after("25s", "10s", pause={"group": "g"}),
    "network_full": NETWORK_FULL,
    "unequal_producers": NETWORK_FULL | LONE_CLIENT,
    "unequal_producers_one_replica": NETWORK_FULL
    | LONE_CLIENT
    | {"topics.t.replication_factor": 1, "cluster.instance.network_in": "2 MB/s"},
    "commits_hold_a_group_back": SMALL_FETCH | {COMMIT: "every_record", RATE: "3 MB/s"},
    "far_above_the_cpu": SMALL_BUFFER | {"cluster.instance.vcpus": 1, RATE: "300 MB/s"},
}
QUICK = ("defaults", "several_producers", "commit_every_poll", "crash")
MEASURES = {
    "acked": ("producer", "AckedBytesPerSec"),
    "consumed": ("group", "ConsumedBytesPerSec"),
    "cpu": ("broker", "CpuBusyCores"),
}
APART = {
    ("network_full", "cpu"),
    ("unequal_producers", "acked"),
    ("unequal_producers", "cpu"),
    ("unequal_producers_one_replica", "cpu"),
    ("far_above_the_cpu", "acked"),
    ("far_above_the_cpu", "consumed"),
}


@functools.cache
def series(case, engine):
    return ksim.run(ksim.load(CLUSTER, CASES[case]), engine=engine, latency=False).series


def means(case, engine, measure):
    """For each producer or group, and for all brokers together."""
    (scope, metric), found = MEASURES[measure], series(case, engine)
    each = np.nanmean(found.tables[scope].metrics[metric][found.time_s > SETTLED_S], axis=0)
    return each.sum(keepdims=True) if scope == "broker" else each


def marked(case, measure):
    marks = [] if case in QUICK else [pytest.mark.slow]
    if (case, measure) in APART:
        marks.append(pytest.mark.xfail(raises=AssertionError, strict=True))
    return pytest.param(case, measure, marks=marks)


@pytest.mark.parametrize(
    ("case", "measure"), [marked(case, measure) for case in CASES for measure in MEASURES]
)
def test_the_engines_agree(case, measure):
    by_requests = means(case, "request", measure)
    assert by_requests.min() > 0
    assert means(case, "flow", measure) == pytest.approx(by_requests, rel=WITHIN)


@pytest.mark.slow
@pytest.mark.xfail(raises=AssertionError, strict=True)
def test_they_agree_on_the_speed_of_a_rebuild():
    by_flow, by_requests = (
        series("rebuild", engine).get("broker", 1, "ReplicationBytesInPerSec")[-10:].mean()
        for engine in ("flow", "request")
    )
    assert by_flow == pytest.approx(by_requests, rel=WITHIN)


def test_a_limit_with_room_does_not_change_what_the_work_takes():
    """In the lab the same load took 0.173 vCPUs without a limit, and 0.168 under one of 0.35."""
    free = means("defaults", "flow", "cpu")[0]
    limited = ksim.run(ksim.load(CLUSTER, {"cluster.cpu_limit": free}), latency=False).series
    busy = limited.tables["broker"].metrics["CpuBusyCores"].mean(axis=0).sum()
    assert busy == pytest.approx(free, rel=0.03)
