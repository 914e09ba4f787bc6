import pytest
from tiny_cluster import ALONE, ON_MSK, run, tiny

import ksim
from ksim.models.hardware import catalog
from ksim.results.ranges import ceiling_factors
from ksim.studies.sizing import bench, bounds, offers
from ksim.studies.sizing.fitting import Check, Shape, Trial, _Search

SMALL = ("kafka.t3.small", "kafka.m5.large", "kafka.m7g.large")
WITH_T3 = ON_MSK | {"cluster.kafka_version": "3.9.x"}
SPIKE = "[{at: 0s, rate: 1 MB/s}, {at: 1m, rate: 200 MB/s}, {at: 70s, rate: 1 MB/s}]"
LOSES_ALL = {
    "expect": "{min_accepted: 0%, max_producer_wait: none, max_lost: none, max_unavailable: none}"
}


def size(*scenarios, **options):
    return ksim.size(*scenarios, **{"samples": 0, "drills": (), "levers": (), **ALONE, **options})


def brute_force(scenario, names, counts):
    """Every cluster on offer that passes, by price."""
    for name in names:
        speeds = offers.ladders(catalog.find(name), ["gp2", "gp3"], scenario.plan.profile)
        for brokers in counts:
            for volume in (volume for each in speeds for ladder in each for volume in ladder):
                values = {"cluster.instance": name, "cluster.brokers": brokers}
                result = run(scenario, values | {"cluster.storage": volume.text})
                if result.verdict == "pass":
                    yield result.cost.monthly_usd, name


@pytest.mark.parametrize(
    "values",
    [
        {"producers.p.rate": "20 MB/s"},
        {"producers.p.rate": "30 MB/s", "topics.t.skew": "{hot: 50%}", "producers.p.keyed": True},
    ],
    ids=["even", "skewed"],
)
def test_it_agrees_with_brute_force(values, monkeypatch):
    monkeypatch.setattr(offers, "SIZES_GIB", (40, 100, 400))
    scenario = tiny(WITH_T3 | {"duration": "2m"} | values)
    cheapest = {}
    for usd, name in sorted(brute_force(scenario, SMALL[:2], (3, 6))):
        cheapest.setdefault(name, usd)
    options = size(scenario, families=SMALL[:2], max_brokers=6).options
    assert cheapest
    assert [(each.instance, each.monthly_usd) for each in options] == list(cheapest.items())


@pytest.mark.parametrize(
    "values",
    [
        {"producers.p.rate": SPIKE},
        {"producers.p.rate": "200 MB/s", "producers.p.stop": "1m", "topics.t.history": "0s",
         **LOSES_ALL},
        {"producers.p.rate": "200 MB/s", "producers.p.compression_ratio": 10},
        {"producers.p.rate": "unlimited"},
        {"producers.p.rate": "{daily: {low: 1 MB/s, peak: 40 MB/s}}", **LOSES_ALL},
        {"consumers.g.groups": 50, "consumers.g.stop": "1s", **LOSES_ALL},
        {"producers.p.rate": "36 MB/s", "consumers.g.groups": 1, "topics.t.replication_factor": 2},
        {"producers.p.rate": "200 MB/s", "topics.t.history": "0s", **LOSES_ALL,
         "events": "[{at: 1m, set: {producers.p.rate: 1 MB/s}}]"},
        {"producers.p.rate": "60 MB/s", **LOSES_ALL,
         "events": "[{at: 1m, set: {cluster.instance.network: 1 GB/s}}]"},
        {"topics.t.config.retention.ms": -1, "topics.t.config.retention.bytes": 10**9},
        {"topics.t.config": "{remote.storage.enable: true, local.retention.ms: 1h}",
         "topics.t.config.retention.ms": "90d"},
    ],
)  # fmt: skip
def test_no_bound_rules_out_a_cluster_that_passes(values):
    """In most of these, the peak load or the retention is far beyond the hardware."""
    scenario = tiny(values)
    cluster, needs = scenario.plan.cluster, bounds.needs(scenario.plan)
    assert run(scenario).verdict == "pass"
    assert needs.machine_lacks(cluster.host.machine, 3) is None
    assert needs.storage_lacks(cluster.host.machine, cluster.host.storage, 3) is None


@pytest.mark.parametrize(
    "values",
    [
        {"cluster.instance.network": "{baseline: 40 MB/s, peak: 1 GB/s, bucket: 1 TB}"},
        {"producers.p.when_blocked": "drop", **LOSES_ALL},
        {"producers.p.config.acks": 1, "duration": "1s", **LOSES_ALL},
    ],
    ids=["on credits", "dropping load", "brief, with acks=1"],
)
def test_what_a_bound_rules_out_does_not_pass_however_lax_the_scenario(values):
    scenario = tiny({"producers.p.rate": "30.1 MB/s"} | values)
    assert "must send 40.1 MB/s" in bounds.needs(scenario.plan).machine_lacks(
        scenario.plan.cluster.host.machine, 3
    )
    assert run(scenario).verdict == "at_risk"


def test_a_pass_between_a_slow_volume_and_a_fast_one_is_found():
    profile = tiny().plan.profile
    (speeds,) = offers.ladders(catalog.find("m5.8xlarge"), ["gp3"], profile)

    class Scripted(_Search):
        def _through(self, check, volume):
            mib_s, gib = volume.storage.throughput.peak / 2**20, volume.storage.size_bytes / 2**30
            trouble = "disk" if gib < 500 else {400: ""}.get(mib_s, f"{mib_s > 400}")
            passing = type("Passing", (), {"passes": not trouble, "findings": ()})
            causes = frozenset([trouble] * bool(trouble))
            return Trial(volume, "", trouble, causes, passing, check.name)

    def usd(volume):
        return volume.storage.size_bytes + volume.storage.throughput.peak

    checks = [Check("healthy", tiny(), judge=None)]
    found = Scripted(checks, Shape("m5.8xlarge", 3, {}, [speeds], 1e11, usd)).run()
    assert found.best.volume.text == "{type: gp3, size: 500 GiB, throughput: 400 MiB/s}"


def test_every_file_must_pass_and_each_set_gives_its_price():
    quiet = tiny(ON_MSK | {"topics.t.config.retention.ms": "1d", "name": "Long"})
    busy = tiny(ON_MSK | {"producers.p.rate": "60 MB/s"})
    answer = size(quiet, busy, families=["kafka.m5.large"], growth=0.25, samples=2)
    (option,) = answer.options
    # 75 MB/s x 4 copies out needs four brokers of 93.75 MB/s, and so six in three zones.
    assert option.brokers == 6
    assert "must send 100 MB/s" in answer.rejected[0].reason
    assert [run(each, option.set | {"load_factor": 1.25}).verdict for each in (quiet, busy)] == [
        "pass"
    ] * 2
    assert option.monthly_usd == run(busy, option.set).cost.monthly_usd
    # What passes must clear the low end of the network's ceiling.
    low = ceiling_factors("network_out").low
    assert option.headroom == pytest.approx(low * 93.75 * 6 / 4 / 60 / 1.02 - 1, abs=0.15)
    assert option.uncertainty.held == 2


def test_the_providers_rules_hold():
    scenario = tiny(
        WITH_T3 | {"cluster.zones": 2, "cluster.brokers": 4, "topics.t.partitions": 450}
    )
    answer = size(scenario.with_set({"load_factor": 0.01}), families=["t3"])
    assert answer.options[0].brokers == 6  # 1,350 replicas, at most 300 on each
    assert "AWS advises at most 300" in answer.rejected[0].reason


TIERED = "{retention.ms: 30d, remote.storage.enable: true, local.retention.ms: 1h}"
MONTH_GB = 730 * 3600 / 2**30  # of one byte a second
STORED = 10.09e6


def test_tiered_storage_needs_a_small_volume_and_a_broker_that_has_it():
    scenario = tiny(WITH_T3 | {"topics.t.config": TIERED})
    answer = size(scenario, families=["t3", "kafka.m5.large"], max_brokers=3)
    (option,) = answer.options
    assert "does not offer tiered storage" in answer.rejected[0].reason
    cost = option.outcome.cost
    assert cost.part_usd("storage") < 3 * 0.10 * 2 * STORED * 3600 / 2**30
    assert cost.part_usd("remote_storage") == pytest.approx(
        0.06 * STORED * 30 * 86400 / 2**30, 0.01
    )


def test_a_machine_with_drives_is_bought_without_volumes():
    scenario = tiny({"cluster.instance": "m5.large", "cluster.storage": "{}"})
    (option,) = size(scenario, families=["i3en.large"]).options
    assert option.set["cluster.storage"] == "{type: local}"
    assert option.monthly_usd == pytest.approx(3 * 0.226 * 730)


def test_pods_keep_their_limit_so_a_larger_node_does_not_help():
    values = {"cluster.instance": "m5.large", "cluster.storage": "{}", "cluster.tls": "all"}
    busy = run(tiny(values)).series.get("broker", "*", "CpuBusyCores").mean()
    # Larger requests would carry three brokers through, but not by more than ksim's error.
    values |= {"expect": "{max_cpu: none, max_healthy_cpu: none}"}
    pods = tiny(values | {"cluster.cpu_limit": round(0.7 * busy, 3)})
    options = size(pods, families=["m5.large", "m5.xlarge"], volume_types=["gp3"]).options
    assert options[0].brokers == options[1].brokers > 3


def test_a_stretch_cluster_is_priced_with_its_traffic_between_regions():
    far = {"cluster.rtt": "{a-b: 6ms, a-c: 6ms, b-c: 6ms}", "load_factor": 0.2}
    scenario = tiny(ON_MSK | far | {"cluster.instance": "m5.large"})
    (option,) = size(scenario, families=["m5.large"], volume_types=["gp3"]).options
    crossing_gb = 0.2 * STORED * MONTH_GB * (2 / 3 + 2 + 2 * 2 / 3)
    assert option.outcome.cost.part_usd("cross_region") == pytest.approx(0.02 * crossing_gb, 0.01)


def test_express_stays_within_its_sustained_rate():
    # Three brokers carry 16 MB/s each, which is above the 15.6 that AWS stands behind.
    scenario = tiny(ON_MSK | {"producers.p.rate": "46.5 MB/s", "topics.t.partitions": 12})
    (option,) = size(scenario, families=["express.m7g.large"]).options
    assert run(scenario, {"cluster.instance": "express.m7g.large"}).verdict == "at_risk"
    assert option.brokers == 6


def test_an_assignment_and_a_page_cache_do_not_outlive_their_cluster():
    scenario = tiny(
        {
            "cluster.instance": "m5.4xlarge",
            "cluster.page_cache": "50 GB",
            "cluster.storage": "{}",
            "cluster.brokers": 6,
            "topics.t.assignment": [[4, 5, 6]] * 6,
        }
    )
    (option,) = size(scenario, families=["m5.large"], volume_types=["gp3"]).options
    assert (option.brokers, run(scenario, option.set).verdict) == (3, "pass")


def test_where_hardware_cannot_help_it_stops_and_says_so(monkeypatch):
    monkeypatch.setattr("ksim.studies.sizing.cheapest._PATIENCE", 2)
    crash = {"events": "[{at: 1m, for: 1m, fail: {broker: 1}}]", "expect.max_unavailable": "1s"}
    answer = size(tiny(ON_MSK | crash), families=["m7g"], max_brokers=6)
    assert not answer.options
    assert "takes no writes" in answer.notes[0]
    assert answer.runs < 10


def test_a_cluster_that_could_not_be_simulated_is_not_passed_over_in_silence(monkeypatch):
    real = bench.judge

    def breaks_on_three(depth, case, scenario):
        assert scenario.plan.cluster.brokers != 3
        return real(depth, case, scenario)

    monkeypatch.setattr(bench, "judge", breaks_on_three)
    answer = size(tiny(ON_MSK), families=["kafka.m5.large"])
    assert answer.options[0].brokers == 6
    assert answer.notes[0].startswith("3 x kafka.m5.large might pass")


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"families": ["m7x"]}, "no instance matches"),
        ({"families": ["kafka.m8g"]}, "has a price"),
        ({"volume_types": ["gp4"]}, "no type of volume"),
        ({"growth": float("nan")}, "--growth"),
        ({"max_brokers": 2}, "need 3 or more"),
        ({"top": 0}, "--top"),
        ({"years": 0}, "--years"),
        ({"years": 10, "growth": 2.0}, "over 10 years"),
        ({"drills": ["zones"]}, "no drill"),
        ({"drills": ["none", "zone"]}, "alone"),
        ({"levers": ["tier"]}, "no lever"),
    ],
)
def test_bad_options_are_refused(options, says):
    with pytest.raises(ksim.InputError, match=says):
        size(tiny(ON_MSK), **options)
