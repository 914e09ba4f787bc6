"""What hurts latency while bandwidth has room, as clusters were seen to show it."""

import pytest

import ksim

CLUSTER = {
    "duration": "20m",
    "cluster": {
        "brokers": 3,
        "instance": "m5.2xlarge",
        "storage": {"type": "gp3", "size": "2 TiB", "throughput": "250 MiB/s", "filesystem": "xfs"},
        "config": {"num.replica.fetchers": 4},
    },
    "topics": {"t": {"partitions": 36, "history": "3h", "config": {"min.insync.replicas": 2}}},
    "producers": {
        "p": {"topic": "t", "clients": 6, "rate": "40 MB/s", "config": {"batch.size": 262144}}
    },
    "consumers": {"g": {"topic": "t", "clients": 6}},
}


def rises(values):
    """The factors by which something that starts at 5m raises p50 and p99, and the series."""
    series = ksim.run(ksim.load(CLUSTER, values)).series
    before, during = series.time_s < 300, (series.time_s > 420) & (series.time_s < 720)
    p50, p99 = (series.get("producer", "p", f"ProduceLatency{each}Ms") for each in ("P50", "P99"))
    return (*(each[during].mean() / each[before].mean() for each in (p50, p99)), series)


def rebuild(throttle, acks="all", seed=1):
    lost = {"broker": 3, "disk": "lost", "mode": "clean", "throttle": throttle}
    events = [{"at": "5m", "for": "1m", "fail": lost}]
    return rises({"events": events, "producers.p.config.acks": acks, "seed": seed})


def test_a_backfill_raises_p99_far_more_than_p50():
    p50, p99, _ = rises(
        {"consumers.late": {"topic": "t", "start": "5m", "lag": "3h", "clients": 6}}
    )
    assert p99 > 3 * p50 > 3


def test_an_unthrottled_rebuild_hurts_acks_all_more_than_acks_1():
    assert rebuild("unlimited")[1] > 5 * rebuild("unlimited", acks=1)[1]


@pytest.mark.slow
def test_a_fast_rebuild_hurts_more_than_a_slow_one_though_the_network_has_room():
    # One sample's p99 varies by a quarter with its seed.
    fast, slow = ([rebuild(rate, seed=n) for n in (1, 2, 3)] for rate in ("250 MB/s", "80 MB/s"))
    assert sum(p99 for _, p99, _ in fast) > 1.5 * sum(p99 for _, p99, _ in slow)
    series = fast[0][2]
    sent = (series.get("broker", 1, f"{each}BytesOutPerSec") for each in ("", "Replication"))
    assert sum(sent).max() < 0.8 * 2.5e9 / 8  # an m5.2xlarge sustains 2.5 Gbit/s


@pytest.mark.parametrize("broker", ["m5-large", "m5-2xlarge", "m7g-large", "m7g-2xlarge"])
def test_tls_between_brokers_meets_the_bound_that_aws_published(broker):
    (trial,) = ksim.validate(ids=[f"aws-tls-{broker}"], jobs=1).trials
    (outcome,) = trial.outcomes
    assert outcome.check.is_bound
    assert outcome.error == 0, f"p99 is {outcome.predicted} ms"
