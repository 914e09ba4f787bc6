"""Connections, what a broker can run out of, and the CPU that is always taken."""

import math

import pytest
from clients.applications import each, finding, group, in_both_engines, producer, run, total
from worked_cases import near

import ksim

ON_MSK = {"cluster.instance": "kafka.m5.large", "cluster.storage": "{}", "cluster.auth": "iam"}
RESTART = {
    "duration": "30m",
    "sample_interval": "10s",
    "events": [{"at": "1m", "for": "1m", "fail": {"broker": 1, "mode": "clean"}}],
}
HANDSHAKES = {"cpu_handshake_s": 1e-3, "cpu_tls_handshake_s": 4e-3, "cpu_authentication_s": 2e-3}
FETCHERS = 3 * 2 * 2  # each broker follows two others, and a connection has two ends


def kinds(result):
    return {each.kind for each in result.findings}


@in_both_engines
@pytest.mark.parametrize(
    ("values", "readers"),
    [
        ({}, 0),
        (group(clients=2), 2 * 3 + 2),  # to each leader, and to the coordinator
        (group(clients=12, groups=5), 5 * (12 + 12)),
        (group(clients=2, client="kafka-go"), 12 + 2),
    ],
)
def test_who_holds_a_connection(values, readers, engine):
    result = run(producer(clients=10) | values, engine)
    assert total(result, "ConnectionCount") == 10 * 3 + readers + FETCHERS


def test_clients_are_connected_only_while_they_run():
    spell = {"start": "2m", "stop": "4m"}
    values = producer(clients=10, **spell) | group(clients=2, **spell)
    series = run({"duration": "6m", "sample_interval": "1m"} | values).series
    held = 3 * series.get("broker", "*", "ConnectionCount") - FETCHERS
    assert list(held[[0, 2, 4]]) == near([0, 10 * 3 + 2 * 3 + 2, 0])


@in_both_engines
@pytest.mark.parametrize(
    ("security", "each_s"),
    [
        ({}, 1e-3),
        ({"cluster.tls": "clients"}, 5e-3),
        ({"cluster.tls": "clients", "cluster.auth": "scram"}, 7e-3),
        ({"cluster.auth": "mtls"}, 7e-3),
    ],
)
def test_short_lived_clients_cost_a_handshake_each(security, each_s, engine):
    base = {"profile": HANDSHAKES} | security | producer(clients=100)
    lasting, brief = run(base, engine), run(base | producer(reconnect_every="1s"), engine)
    assert list(each(brief, "CpuBusyCores") - each(lasting, "CpuBusyCores")) == near(
        [100 * each_s] * 3, 0.05
    )


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"cluster.auth": "mtls", "cluster.tls": "none"}, "needs TLS"),
        (ON_MSK | {"cluster.tls": "in_cluster"}, "needs TLS"),
    ],
)
def test_authentication_that_the_cluster_cannot_have(values, words):
    with pytest.raises(ksim.InputError, match=words):
        run(values)


@pytest.mark.parametrize(("clients", "fails"), [(3000, False), (3001, True)])
def test_iam_allows_3000_connections(clients, fails):
    assert ("out_of_connections" in kinds(run(ON_MSK | producer(clients=clients)))) == fails


def test_the_limit_of_iam_can_be_raised():
    raised = {"cluster.config": {"listener.name.client_iam.max.connections": 5000}}
    assert run(ON_MSK | raised | producer(clients=4000)).verdict == "pass"


@pytest.mark.parametrize(("size", "per_s"), [("t3.small", 4), ("m5.large", 100)])
def test_iam_lets_clients_back_at_its_own_pace_after_a_restart(size, per_s):
    values = {"cluster.instance": f"kafka.{size}", "expect.max_unavailable": "15s"}
    result = run(ON_MSK | RESTART | values | producer(clients=2000))
    assert finding(result, "slow_connections").value == near(2000 / per_s)


@pytest.mark.parametrize(("life", "fails"), [("11s", False), ("9s", True)])
def test_iam_accepts_100_new_connections_a_second(life, fails):
    result = run(ON_MSK | producer(clients=1000, reconnect_every=life))
    assert ("slow_connections" in kinds(result)) == fails
    assert not fails or finding(result, "slow_connections").value == math.inf


def test_every_client_shakes_hands_with_a_broker_that_returns():
    values = RESTART | {"profile": HANDSHAKES, "cluster.tls": "clients"} | producer(clients=5000)
    vcpus = run(values).series.get("broker", 1, "CpuConnectionsCores")
    assert 10 * vcpus.sum() == near(5000 * 5e-3)


@in_both_engines
def test_out_of_heap(engine):
    heap = {"heap_base_bytes": 100e6, "heap_replica_bytes": 1e6, "heap_tls_connection_bytes": 1e6}
    values = {"profile": heap, "cluster.tls": "clients", "cluster.heap": "300 MB"}
    found = finding(run(values | producer(clients=60), engine), "out_of_heap")
    # The cleaner's buffer is 128 MiB.
    assert (found.severity, found.value) == ("fail", near(100e6 + 2**27 + 12e6 + 60e6))


def test_out_of_maps_once_retention_has_filled_the_logs():
    """Two maps for each MiB of an hour, five minutes to the next check and one to the deletion."""
    values = {"topics.t.config.segment.bytes": 2**20} | producer(rate="1 MB/s", record_size="10 kB")
    assert "out_of_maps" not in kinds(run(values))
    found = finding(run(values | {"cluster.max_map_count": 5000}), "out_of_maps")
    assert found.value == near(2 * 3.96e9 / 2**20, 0.03)


@in_both_engines
def test_background_cpu_is_taken_from_every_broker(engine):
    without, with_agents = (run({"cluster.background_cpu": cores}, engine) for cores in (0, 0.5))
    more = each(with_agents, "CpuBusyCores") - each(without, "CpuBusyCores")
    assert list(more) == near([0.5] * 3, 0.1)  # the request engine also draws pauses at random


def test_background_cpu_lowers_the_ceiling():
    """Three of four vCPUs are left, and bytes are all that costs much."""
    values = {"cluster.instance.vcpus": 4, "profile": {"cpu_append_s_per_byte": 1e-7}}
    values |= {"topics.t.replication_factor": 1, "topics.t.partitions": 48}
    values |= producer(rate="unlimited", clients=24, record_size="10 kB")
    free, shared = (run(values | {"cluster.background_cpu": cores}) for cores in (0, 1))
    assert shared.totals.acked_bytes / free.totals.acked_bytes == near(3 / 4, 0.02)


def test_the_causes_add_up_to_the_cpu_and_an_application_pays_for_its_own():
    result = run(producer(clients=20, reconnect_every="5s") | group(clients=6, groups=3))
    metrics = result.series.tables["broker"].metrics
    causes = {name for name in metrics if name.endswith("Cores")} - {"CpuBusyCores"}
    assert len(causes) == 7
    assert sum(each(result, name) for name in causes) == near(each(result, "CpuBusyCores"))
    # The only producer's are all produce requests, and nearly all handshakes.
    writing = total(result, "CpuProduceCores") + total(result, "CpuConnectionsCores")
    assert total(result, "BrokerCpuCores", "producer") == near(writing, 0.02)
