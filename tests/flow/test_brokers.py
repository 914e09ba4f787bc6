"""Brokers that differ, volumes that fill one at a time, and placement without racks."""

import numpy as np
import pytest
from worked_cases import MB, STORED, acked, event, mean, near, peak, run, scenario, times_s

import ksim
from ksim.cluster.placement import first_layout
from ksim.report.charts.canvas import Canvas
from ksim.report.charts.volumes import volume_figures

SLOW = {"brokers": 1, "storage": {"throughput": "30 MB/s"}, "page_cache": "100 MB"}
TWO_POOLS = {"cluster.brokers": None, "cluster.pools": {"fast": {"brokers": 2}, "slow": SLOW}}
# Every broker writes all 50 MB/s, and keeps it for a day.
JBOD = {
    "cluster.storage": {"type": "local", "size": "2 TB", "volumes": 3, "throughput": "40 MB/s"},
    "cluster.page_cache": "100 MB",
}
ON_EC2 = {
    "duration": "2h",
    "cluster": {"brokers": 3, "instance": "m5.xlarge", "storage": {"type": "gp3", "size": "1 TiB"}},
    "topics": {"t": {"partitions": 12, "config": {"retention.ms": "1h"}}},
    "producers": {"p": {"topic": "t", "clients": 4, "rate": "10 MB/s"}},
}


def found(result, kind):
    return next(each for each in result.findings if each.kind == kind)


def test_the_slowest_replica_sets_the_pace_of_acks_all():
    result = run(TWO_POOLS)
    assert acked(result, 600, 3600) == near(30 * MB / STORED)
    assert (result.bottleneck.resource, result.bottleneck.where) == ("volume", "broker 3")


def test_ids_run_through_the_pools_and_each_is_dealt_round_its_own_zones():
    pools = {"old": {"brokers": 4, "zones": ["a", "b"]}, "new": {"brokers": 2, "zones": "c"}}
    added = event("1m", add_brokers={"brokers": 2, "zones": ["b", "a"]})
    values = {"cluster.brokers": None, "cluster.pools": pools, "events": [added]}
    assert scenario(values).plan.cluster.broker_zones == (0, 1, 0, 1, 2, 2, 1, 0)


def test_each_broker_is_billed_at_its_own_price_once_the_operations_are_over():
    added = event("10m", add_brokers={"brokers": 3, "instance": "m5.4xlarge"})
    both = ksim.run(ksim.load(ON_EC2, {"events": [added]}), latency=False)
    assert both.cost.part_usd("compute") == near(3 * 730 * (0.192 + 0.768))
    events = [added, event("11m", remove_brokers=[1, 2, 3])]
    moved = ksim.run(ksim.load(ON_EC2, {"events": events}), latency=False)
    assert moved.cost.part_usd("compute") == near(3 * 730 * 0.768)
    assert moved.series.get("broker", 1, "LeaderCount")[-1] == 0


def test_after_a_restart_onto_another_instance_log_recovery_takes_the_new_ones_time():
    def recovery_s(*before):
        crash = event("30m", "1m", fail={"broker": 1})
        values = {"cluster.instance.ebs": "60 MB/s", "topics.t.history": "1d"}
        values["cluster.storage"] = {"type": "gp3", "size": "16 TiB", "throughput": "1 GB/s"}
        result = run(values | {"producers.p.rate": "10 MB/s", "events": [*before, crash]})
        return times_s(result, "rejoined")[-1] - 31 * 60

    half_segments_bytes = 36 * 2**30 / 2
    faster = {"vcpus": 64, "memory": "128 GiB", "ebs": "300 MB/s"}
    restart = event("1s", rolling_restart={"downtime": "1s", "gap": "1s", "instance": faster})
    assert recovery_s() == near(half_segments_bytes / (60 * MB))
    assert recovery_s(restart) == near(half_segments_bytes / (300 * MB))


def test_a_broker_added_after_a_restart_is_of_the_new_instance():
    restart = event("1m", rolling_restart={"downtime": "10s", "instance": "m5.2xlarge"})
    plan = ksim.load(ON_EC2, {"events": [restart, event("1h", add_brokers=3)]}).plan
    assert plan.cluster.generations[0][-1].machine.name == "m5.2xlarge"


def test_a_filled_in_scenario_keeps_its_pools():
    added = event("10m", add_brokers={"brokers": 1, "instance": "m5.4xlarge"})
    pools = {"a": {"brokers": 2}, "b": {"brokers": 1, "storage": {"size": "2 TiB"}}}
    given = ksim.load(ON_EC2, {"cluster.brokers": None, "cluster.pools": pools, "events": [added]})
    again = ksim.load(ksim.scenario.text.document.parse(given.to_yaml()).data)
    assert again.plan.cluster == given.plan.cluster


def test_msk_sells_no_cluster_of_two_sizes():
    added = event("10m", add_brokers={"brokers": 3, "instance": "kafka.m5.4xlarge"})
    plan = ksim.load(ON_EC2, {"cluster.instance": "kafka.m5.xlarge", "cluster.storage": None}).plan
    assert not plan.findings
    values = {"cluster.instance": "kafka.m5.xlarge", "cluster.storage": None, "events": [added]}
    assert [each.where for each in ksim.load(ON_EC2, values).plan.findings] == ["pools"]


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ({"cluster.pools": {"a": {"brokers": 3}}}, "each pool has its own `brokers`"),
        ({"cluster.brokers": None}, "cluster.brokers: it is missing"),
        (
            {"events": [event("1m", add_brokers={"brokers": 1, "instance": "kafka.m5.large"})]},
            "cannot be in a cluster with m5.xlarge",
        ),
        (
            {"events": [event("1m", add_brokers={"brokers": 1, "storage": {"size": "99 TiB"}})]},
            r"events\[0\].add_brokers.storage.size",
        ),
        ({"events": [event("1m", add_brokers={"brokers": 1, "zones": "x"})]}, "zone"),
    ],
)
def test_a_bad_pool_is_refused_where_it_is_written(values, said):
    with pytest.raises(ksim.InputError, match=said):
        ksim.load(ON_EC2, values)


def test_one_partition_fills_one_volume_while_the_others_idle():
    values = JBOD | {"topics.t.partitions": 1, "producers.p.rate": "30 MB/s"}
    result = run(values)
    full = found(result, "disk_full")
    assert (full.time_s, full.where) == (near(2e12 / (30 * MB * STORED)), "broker 1 (volume 1)")
    assert mean(result, "volume", "2/1", "VolumeBusyPercent", 600, 3600) == near(75 * STORED)
    assert peak(result, "volume", "2/2", "KafkaDataLogsDiskUsed") == 0
    assert run(values | {"cluster.storage.layout": "striped"}).verdict == "pass"


def test_a_partitions_history_must_fit_on_one_volume():
    # A day of 20 MB/s is 1.73 TB. Six volumes hold 3 TB, and one of them 500 GB.
    values = {"cluster.storage": {"type": "gp3", "size": "500 GB", "volumes": 6}}
    values["topics.t"] = {"partitions": 1, "config": {"retention.ms": "24h"}}
    result = ksim.run(ksim.load(ON_EC2, values | {"producers.p.rate": "20 MB/s"}), latency=False)
    too_large = found(result, "history_too_large")
    assert (result.verdict, too_large.where) == ("fail", "broker 1 (volume 1)")
    assert (too_large.value, too_large.limit) == (near(20 * MB * STORED * 86400, 0.02), 500e9)


def test_the_report_names_the_fullest_and_the_busiest_volume():
    placed = {"assignment": [[1, 2, 3]], "log_dirs": [[2, 1, 3]], "history": "10h"}
    values = JBOD | {"topics.t": placed, "producers.p.rate": "20 MB/s", "duration": "10m"}
    (figure,) = volume_figures(Canvas(run(values), []))
    assert "Fullest: 1/2" in figure.note and "Busiest: 1/2, at 50." in figure.note  # 20 of 40 MB/s
    assert figure.views["Busy"].plots[0].label == "1/2, 2/1, 3/3"
    assert not list(volume_figures(Canvas(run({"duration": "10m"}), [])))


def test_the_busiest_volume_sets_the_ceiling():
    # Of four replicas on three volumes, one volume has two, and so half of the writes.
    values = JBOD | {"topics.t.partitions": 4, "producers.p.rate": "110 MB/s", "duration": "10m"}
    keyed = values | {"producers.p.keyed": True}
    result = run(keyed)
    assert acked(result, 120, 600) == near(2 * 40 * MB / STORED)
    assert "volume 1 throughput" in result.bottleneck.text
    assert acked(run(keyed | {"cluster.storage.layout": "striped"}), 120, 600) == near(110 * MB)


def test_each_volume_has_its_own_credits():
    # 1 TiB of st1 gives 40 MiB/s, and more from a bucket of 1 TiB.
    storage = {"type": "st1", "size": "1 TiB", "volumes": 4}
    values = {"cluster.storage": storage, "topics.t.partitions": 1, "producers.p.rate": "80 MB/s"}
    result = run(values | {"topics.t.config.retention.ms": "1h"})
    assert found(result, "credits").time_s == near(2**40 / (80 * MB * STORED - 40 * 2**20), 0.02)


def test_a_replica_that_moves_in_goes_to_the_volume_with_the_fewest():
    placed = {"assignment": [[1, 2, 3]] * 3, "log_dirs": [[1, 1, 1]] * 3, "history": "0s"}
    plan = {"partitions": [{"topic": "t", "partition": n, "replicas": [4, 2, 3]} for n in range(3)]}
    events = [event("1s", add_brokers=1), event("2s", reassign={"plan": plan})]
    result = run(JBOD | {"topics.t": placed, "producers.p.rate": "9 MB/s", "events": events})
    written = [
        mean(result, "volume", name, "VolumeWriteBytesPerSec", 600, 3600) / STORED
        for name in ("2/1", "2/2", "4/1", "4/2", "4/3")
    ]
    assert written == [near(9 * MB), 0, near(3 * MB), near(3 * MB), near(3 * MB)]


def test_without_racks_a_fifth_of_the_partitions_have_two_replicas_in_a_zone():
    # Three of six brokers include both of one zone in C(4, 1) of the C(6, 3) ways.
    values = {"cluster.brokers": 6, "cluster.rack_aware": False, "topics.t.partitions": 3000}
    broker = first_layout(scenario(values).plan)
    assert ((broker % 3 == 0).sum(axis=0) == 2).mean() == near(4 / 20, 0.1)
    assert np.bincount(broker.ravel()).tolist() == [1500] * 6


@pytest.mark.parametrize("partitions", [6, 36])
def test_so_a_zones_loss_stops_writes(partitions):
    values = {"cluster.brokers": 6, "cluster.config.min.insync.replicas": 2}
    values |= {
        "topics.t.partitions": partitions,
        "events": [event("10m", "20m", fail={"zone": "a"})],
    }
    assert run(values).verdict == "pass"
    assert run(values | {"cluster.rack_aware": False}).worst.unavailable_s > 20 * 60


def test_two_of_four_controllers_are_no_majority():
    values = {"cluster.brokers": 4, "cluster.zones": 2, "topics.t.replication_factor": 2}
    values["events"] = [event("10m", "20m", fail={"zone": "a"})]
    assert run(values).verdict == "pass"
    result = run(values | {"cluster.controllers": "brokers"})
    assert times_s(result, "quorum_lost") == [600]
    assert result.worst.unavailable_s > 20 * 60
    assert result.recovery_s is not None
    assert run(values | {"cluster.controllers": {"brokers": [1, 2, 4]}}).verdict == "pass"


def test_draining_the_brokers_that_are_the_controllers_is_no_pass():
    events = [event("1m", add_brokers=3), event("2m", remove_brokers=[1, 2])]
    values = {"producers.p.rate": "1 MB/s", "events": events}
    assert run(values | {"cluster.controllers": {"brokers": [3]}}).verdict == "pass"
    # One of three is left.
    result = run(values | {"cluster.controllers": "brokers"})
    assert result.verdict == "at_risk"
    assert [found(result, "no_quorum").time_s] == near(times_s(result, "removed"))


def test_a_spike_leaves_the_past_alone_and_scales_with_the_rest():
    spike = {"topics.t.history": "1d", "events": [event("10m", "20m", set={"load_factor": 3})]}
    result = run(spike | {"load_factor": 2})
    assert [acked(result, *span) for span in ((0, 600), (600, 1800), (1800, 3600))] == [
        near(100 * MB),
        near(300 * MB),
        near(100 * MB),
    ]
    used = result.series.get("broker", 1, "KafkaDataLogsDiskUsed")[0]
    assert used == near(100 * 100 * MB * STORED * 86400 / 100e12, 0.02)


def test_a_star_stands_for_every_name():
    values = {"topics.u": {"partitions": 3}, "topics.*.config.retention.ms": "2h"}
    assert [topic.settings.retention_s for topic in scenario(values).plan.topics] == [7200, 7200]
    later = {"events": [event("1m", set={"producers.*.config.linger.ms": 20})]}
    assert scenario(later).plan.stages[1].producers[0].settings.linger_s == 0.02
    with pytest.raises(ksim.InputError, match=r"--set topics.t.partitions"):
        scenario({"topics.*.partitions": "many"})
