"""Which of a run's loads get a sample of their own."""

import pytest

import ksim
from ksim.engines.request.sampling.regimes import Regime, brackets
from ksim.engines.request.sampling.run import sampled_run


def regime(*load, situation="healthy"):
    return Regime(situation, load, 0, float(sum(load)))


def test_a_load_between_two_others_is_bracketed_by_the_outermost():
    low, middle, upper, high = regime(1), regime(2), regime(3), regime(4)
    assert brackets([upper, high, low, middle]) == {middle: (low, high), upper: (low, high)}


def test_another_situation_or_another_mix_of_producers_is_not():
    assert not brackets([regime(1), regime(2, situation="zone a down"), regime(3)])
    assert not brackets([regime(1, 1), regime(0, 5), regime(4, 4)])


def medians_ms(monkeypatch, rates, **config):
    monkeypatch.setattr("ksim.engines.request.sampling.run._EFFORT_OF_A_SAMPLE", 40_000)
    steps = [{"at": f"{10 * n}m", "rate": rate} for n, rate in enumerate(rates)]
    scenario = {
        "duration": "30m",
        "cluster": {"brokers": 3, "instance": "kafka.m7g.4xlarge", "storage": {"size": "1 TiB"}},
        "topics": {"t": {"partitions": 1}},
        "producers": {"p": {"topic": "t", "rate": steps, "record_size": "1 kB", "config": config}},
    }
    result = sampled_run(ksim.load(scenario).plan)
    return [each.produce.p50_ms for each in result.latency.phases]


def test_loads_between_two_of_like_latency_borrow_their_samples(monkeypatch):
    """No batch fills, so at any of these loads a record waits for about half of linger.ms."""
    config = {"linger.ms": 100, "batch.size": 10**6}
    assert len(medians_ms(monkeypatch, ["200 kB/s", "400 kB/s", "800 kB/s"], **config)) == 2


def test_loads_between_two_of_unlike_latency_have_their_own(monkeypatch):
    """A batch of 100 kB fills in 1, 0.5 and 0.25 s, and its median record waits half of that."""
    config = {"linger.ms": 5000, "batch.size": 10**5}
    found_ms = medians_ms(monkeypatch, ["100 kB/s", "200 kB/s", "400 kB/s"], **config)
    assert found_ms == pytest.approx([500, 250, 125], rel=0.15)
