"""What comes long after a short run: it must be found, and dated as a long run would.

A large batch adds about 1% to its values.
"""

import math

import pytest
from verdict.hard_cases import DAY, HOUR, found
from worked_cases import MB, near

import ksim

GB = 1e9


def run(values):
    base = {
        "duration": "1h",
        "cluster": {
            "brokers": 3,
            "instance": "m7g.4xlarge",
            "storage": {"type": "gp3", "size": "7500 GB", "throughput": "900 MB/s"},
        },
        "topics": {"t": {"partitions": 6, "history": "0s", "config": {"retention.ms": "7d"}}},
        "producers": {
            "p": {
                **{"topic": "t", "clients": 6, "rate": "10 MB/s"},
                "config": {"batch.size": 2**18, "linger.ms": 20},
            }
        },
        "consumers": {"c": {"topic": "t", "clients": 6}},
    }
    return ksim.run(ksim.load(base, values), latency=False)


def spike(factor, at="0s", **more):
    return {"events": [{"at": at, "set": {"load_factor": factor}, **more}]}


def daily(low, peak, **more):
    return {"producers.p.rate": {"daily": {"low": f"{low} MB/s", "peak": f"{peak} MB/s", **more}}}


def test_a_spike_stays_on_disk_until_it_expires():
    """Ten hours of 50 MB/s more are 1,800 GB, and the usual load fills the rest."""
    result = run({"duration": "12h"} | spike(6, **{"for": "10h"}))
    assert result.verdict == "at_risk"
    assert found(result, "disk_full").time_s == near((7500 / 1.01 - 1800) * GB / (10 * MB), 0.01)


def test_a_disk_with_room_for_the_spike_passes():
    values = {"duration": "12h", "cluster.storage.size": "10000 GB"}
    result = run(values | spike(6, **{"for": "10h"}))
    assert result.verdict == "pass"
    assert result.disk_needed == near(1.01 * (10 * MB * 7 * DAY + 1800 * GB) / 1e13, 0.03)


def test_a_log_that_keeps_whole_days_of_a_daily_curve_does_not_swing():
    """Three days of 20 MB/s, and a segment for each partition. A swing would add up to 10%."""
    values = {"topics.t.history": "3d", "topics.t.config.retention.ms": "3d"}
    result = run(values | daily(1, 39))
    assert result.disk_needed == near((1.01 * 20 * MB * 3 * DAY + 6 * 2**30) / (7500 * GB), 0.01)


def test_a_young_log_under_a_daily_curve_grows_with_the_curve():
    """From midnight to its peak at 6h, a day writes more than its mean, by a cosine's integral."""
    lead_bytes = 19 * MB * DAY / (2 * math.pi)
    at_s = 2.25 * DAY
    size_bytes = 1.01 * (20 * MB * at_s + lead_bytes)
    result = run({"cluster.storage.size": f"{size_bytes:.0f} B"} | daily(1, 39, peak_at="6h"))
    assert found(result, "disk_full").time_s == near(at_s, 0.01)


@pytest.mark.parametrize(
    "load", [{"producers.p.rate": "20 MB/s"}, daily(5, 35), spike(2, at="10m")]
)
def test_memory_maps_grow_with_the_logs(load):
    """Three days of 20 MB/s in segments of 100 MB, with two maps each."""
    config = {"retention.ms": "3d", "segment.bytes": 10**8}
    result = run({"topics.t.config": config} | load)
    maps = found(result, "out_of_maps")
    assert (result.verdict, maps.value) == (
        "at_risk",
        near(2 * 1.01 * 20 * MB * 3 * DAY / 1e8, 0.02),
    )
    assert maps.time_s == near(65_530 / 2 * 1e8 / (20 * MB), 0.1)


@pytest.mark.slow
def test_credits_that_each_day_drains_end_in_a_dip():
    """Five days see what one hour foresees. By the mean alone they would last days longer."""
    values = {"cluster.storage": {"type": "st1", "size": "2 TiB"}} | daily(36, 136)
    values |= {"topics.t.config.retention.ms": "1h"}
    foreseen_s = found(run(values), "credits").time_s
    longer = run(values | {"duration": "5d"})
    emptied_s = next(each.time_s for each in longer.timeline if each.kind == "credits_empty")
    assert foreseen_s > 3.5 * DAY  # beyond the days that the look-ahead plays
    assert foreseen_s == pytest.approx(emptied_s, abs=2 * HOUR)
    assert found(longer, "credits").time_s == emptied_s


def on_a_link_of(rate):
    instance = {"like": "m7g.4xlarge", "network": f"{rate} MB/s"}
    return {"cluster.instance": instance, "topics.t.config.retention.ms": "1h"}


def test_a_lasting_rise_is_held_against_ksims_own_error_at_the_next_peak():
    """A broker sends as much as all producers do: 100 of 110 MB/s."""
    result = run(on_a_link_of(110) | daily(10, 50) | spike(2, at="10m"))
    assert result.verdict == "at_risk" and result.findings[0].doubt


def test_a_spike_on_the_slope_of_a_day_is_tried_at_its_own_height():
    """The curve is at 26.7 MB/s, so the spike fills 88% of the link. That hour's mean is 22.7."""
    values = {"duration": "30m", "expect.max_producer_wait": "10s"} | spike(6.6, **{"for": "10m"})
    result = run(on_a_link_of(200) | daily(5, 95, peak_at="16h") | values)
    assert result.verdict == "at_risk" and result.findings[0].doubt
