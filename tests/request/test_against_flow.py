"""The two engines move the same bytes by different means, and must agree on how many."""

import numpy as np
import pytest
from hypothesis import Phase, given, seed, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

import ksim

DURATION_S, SETTLED_S = 10, 3
AMPLE = "10 GB/s"
ACKS, FACTOR = "producers.p.config.acks", "topics.t.replication_factor"
# Each has a steady ceiling. With acks=1 and followers there is none: see the last test.
COMMITTED = [{ACKS: "all", FACTOR: 2}, {ACKS: "all", FACTOR: 3}]
UNREPLICATED = [{ACKS: "all", FACTOR: 1}, {ACKS: 1, FACTOR: 1}]
FAR = {"cluster.rtt": {"cross_zone": "60ms", "same_zone": "60ms"}}
# One limit is low, so that a ceiling takes few requests. docs/latency.md explains the two cases in
# which the engines are further apart than 5%. Each has a test of its own below.
LIMITS = {
    "network_in": ({"cluster.instance.network_in": "6 MB/s"}, COMMITTED + UNREPLICATED),
    "volume": (
        {"cluster.storage.throughput": "8 MB/s", "cluster.page_cache": "40 MB"},
        COMMITTED + UNREPLICATED,
    ),
    "quota": ({"producers.p.config.producer_byte_rate": "2 MB/s"}, COMMITTED + UNREPLICATED),
    "window": (FAR | {"producers.p.config.buffer.memory": "8 MiB"}, UNREPLICATED),
    "cpu": (
        {"cluster.instance.vcpus": 1, "profile": {"cpu_append_s_per_byte": 1.5e-7}},
        UNREPLICATED,
    ),
}
CHOICES = {
    "topics.t.partitions": [3, 6, 12],
    "producers.p.clients": [3, 6],
    "producers.p.keyed": [False, True],
    "producers.p.config.batch.size": [65536, 131072],
    "consumers.g.groups": [1, 2],
    "cluster.tls": ["none", "all"],
}
CLUSTER = {
    "duration": f"{DURATION_S}s",
    "sample_interval": "1s",
    "cluster": {
        "brokers": 3,
        "instance": {"vcpus": 4, "memory": "16 GiB", "network_in": AMPLE, "network_out": AMPLE},
        "storage": {"type": "local", "size": "1 TB", "throughput": AMPLE},
    },
    "topics": {"t": {"partitions": 3}},
    "producers": {
        "p": {
            **{"topic": "t", "rate": "unlimited", "when_blocked": "drop"},
            "config": {"linger.ms": 50, "buffer.memory": "2 MiB", "max.request.size": "256 KiB"},
        }
    },
    "consumers": {"g": {"topic": "t", "clients": 3}},
}


def per_s(scenario, engine, scope="cluster", metrics=("AckedBytesPerSec",)):
    series = ksim.run(scenario, engine=engine, latency=False).series
    return sum(np.mean(series.get(scope, "*", each)[series.time_s > SETTLED_S]) for each in metrics)


def loaded(values, share_of_ceiling):
    scenario = ksim.load(CLUSTER, values)
    rate = share_of_ceiling * per_s(scenario, "flow")
    return scenario.with_set({"producers.p.rate": f"{rate:.0f} B/s"}), rate


@pytest.mark.parametrize("limit", LIMITS)
@seed(1)
@settings(max_examples=2, deadline=None, database=None, phases=[Phase.generate])
@given(st.data())
def test_the_engines_agree_below_and_above_a_ceiling(limit, data):
    values, replication = LIMITS[limit]
    choices = st.fixed_dictionaries({path: st.sampled_from(each) for path, each in CHOICES.items()})
    values = data.draw(choices) | data.draw(st.sampled_from(replication)) | values
    for share in data.draw(st.floats(0.3, 0.7)), data.draw(st.floats(1.5, 3)):
        scenario, offered = loaded(values, share)
        by_requests = per_s(scenario, "request")
        assert by_requests == pytest.approx(per_s(scenario, "flow"), rel=0.05)
        assert (by_requests > 0.95 * offered) == (share < 1)


@pytest.mark.parametrize("name", ["ceiling-rf3-2groups", "ceiling-rf2-2groups"])
def test_with_egress_full_both_are_near_real_brokers(name):
    file = ksim.examples()["az-failure"].parent / "measured" / "lab" / f"{name}.yaml"
    case = YAML(typ="safe").load(file)
    scenario, measured = ksim.load(case["scenario"]), case["checks"][0]["measured"]
    # One run of requests varies by up to 5% with its seed.
    by_requests = np.mean([per_s(scenario.with_set({"seed": n}), "request") for n in (1, 2, 3)])
    assert (by_requests, per_s(scenario, "flow")) == pytest.approx((measured, measured), rel=0.05)


def test_a_buffer_of_few_batches_leaves_connections_idle_that_the_flow_engine_fills():
    values = FAR | {FACTOR: 1, "producers.p.clients": 3, "producers.p.config.batch.size": 131072}
    scenario, _ = loaded(values, 2)
    # 16 batches dealt at random to 3 connections keep each busy for 16 / (16 + 3 - 1) of the time.
    # Adaptive partitioning does somewhat better.
    assert 16 / 18 < per_s(scenario, "request") / per_s(scenario, "flow") < 1


@pytest.mark.parametrize("limit", ["network_in", "volume"])
def test_when_acks_1_outruns_the_followers_they_agree_on_the_bytes_written(limit):
    scenario, _ = loaded(LIMITS[limit][0] | {ACKS: 1, FACTOR: 3, "producers.p.clients": 3}, 2)
    written = ("broker", ("BytesInPerSec", "ReplicationBytesInPerSec"))
    by_flow = per_s(scenario, "flow", *written)
    assert per_s(scenario, "request", *written) == pytest.approx(by_flow, rel=0.05)
