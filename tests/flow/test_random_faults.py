import fault_oracle
import pytest


@pytest.mark.parametrize("first", range(0, 200, 25))
def test_any_schedule_of_faults_keeps_the_accounting_and_heals(first):
    for seed in range(first, first + 25):
        if report := fault_oracle.failure(seed):
            pytest.fail(report, pytrace=False)


@pytest.mark.parametrize("seed", [3376, 4353, 5682, 9251, 18952])
def test_seeds_that_found_a_fault(seed):
    assert fault_oracle.failure(seed) is None


def test_a_failure_prints_a_scenario_that_loads(monkeypatch, tmp_path):
    monkeypatch.setattr(fault_oracle, "_check_convergence", lambda result: 1 / 0)
    file = tmp_path / "again.yaml"
    file.write_text(fault_oracle.failure(7))
    given = fault_oracle.random_scenario.scenario(7) | {"name": "again"}
    assert fault_oracle.ksim.load(file).plan == fault_oracle.ksim.load(given).plan
