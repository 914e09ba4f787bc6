"""What must hold for any schedule of faults: python tests/fault_oracle.py FIRST_SEED COUNT"""

import json
import re
import sys
import traceback
import warnings
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import random_scenario

import ksim
from ksim.engines.flow.run import simulate
from ksim.engines.flow.step_size import Resolution
from ksim.models.constants import all_constants
from ksim.monitors.checks import ThoroughChecks
from ksim.scenario.plan import RemoveBrokers
from ksim.scenario.settings import config
from ksim.scenario.text import document

# Of so many seeds, three run at the usual resolution. One of those is also scaled, and one renamed
# and reordered. The rest take long steps, which is quicker and harder on the shortcuts.
_TRANSFORMED_EVERY = 25
_COARSE = Resolution(shortest_s=3, of_elapsed=0.1, of_shock=0.5, strained_share=1, fewest_steps=4)
# Framing does not scale, so a verdict that so small a change of load or CPU turns proves nothing.
_BORDERLINE = 0.03


def failure(seed):
    """None, or what went wrong with a scenario file that does it again."""
    given = random_scenario.scenario(seed)
    try:
        with warnings.catch_warnings(action="error", category=RuntimeWarning):
            _check(seed, given)
    except Exception:
        report = f"seed {seed}\n{traceback.format_exc(limit=-3)}"
        return re.sub("(?m)^", "# ", report.rstrip()) + "\n" + document.dump(given)
    return None


def _check(seed, given):
    resolution = None if seed % _TRANSFORMED_EVERY in (1, 2, 3) else _COARSE
    checks = ThoroughChecks()
    observers = [lambda engine, step: checks.see(engine.cluster, step)]
    result = simulate(ksim.load(given).plan, resolution=resolution, observers=observers)
    json.dumps(result.summary(), allow_nan=False)
    for _, _, metric, values in result.series:
        assert not (values < -1e-3).any(), f"{metric} is negative"
    _check_convergence(result)
    if random_scenario.is_cautious(seed) and _one_failure_at_a_time(result):
        assert result.totals.lost_bytes == 0, "acknowledged bytes were lost"
    if seed % _TRANSFORMED_EVERY == 1:
        assert _verdict(_disguised(given)) == result.verdict, "names or order changed the verdict"
    if seed % _TRANSFORMED_EVERY == 2 and isinstance(given["cluster"]["instance"], dict):
        scaled = _verdict(_scaled(seed, 2))
        nearby = _nearby_verdicts(result.plan, given)
        assert scaled == result.verdict or scaled in nearby, "scale changed it"


def _check_convergence(result):
    """Once all is healed the load is next to nothing, so only two things excuse."""
    if any(each.kind == "disk_full" for each in result.timeline):
        return
    if any(each.kind == "no_quorum" for each in result.findings):
        assert _removes_half_of_the_controllers(result.plan), "the quorum never returns"
    else:
        assert result.recovery_s is not None, "it never recovers"
        assert all(each.end_s is not None for each in result.operations), "an operation never ends"


def _removes_half_of_the_controllers(plan):
    removed = {b for each in plan.events if isinstance(each, RemoveBrokers) for b in each.brokers}
    voters = plan.cluster.controller_brokers
    return bool(voters) and 2 * len(removed.intersection(voters)) >= len(voters)


def _one_failure_at_a_time(result):
    kinds = [each.kind for each in result.timeline if each.kind in ("fail", "in_sync", "disk_full")]
    return kinds[:5] == ["fail", "in_sync", "fail", "in_sync", "fail"] and "disk_full" not in kinds


def _verdict(given):
    return simulate(ksim.load(given).plan).verdict


def _nearby_verdicts(plan, given):
    """A load factor does nothing to an unlimited producer, so the CPU varies too."""
    for factor in (1 - _BORDERLINE, 1 + _BORDERLINE):
        yield _verdict(given | {"load_factor": factor})
        yield simulate(replace(plan, ceilings={"cpu": factor})).verdict


def _disguised(given):
    """With other names, and the keys of every mapping in reverse. Pools give ids by their order."""

    def reversed_keys(pairs):
        is_pools = all(isinstance(value, dict) and "brokers" in value for _, value in pairs)
        return dict(pairs if is_pools else pairs[::-1])

    renamed = re.sub(r"\b([tpg])([0-9])\b", lambda m: f"x{9 - int(m[2])}{m[1]}", json.dumps(given))
    return json.loads(renamed, object_pairs_hook=reversed_keys)


def _scaled(seed, scale):
    """The defaults and the models' constants are sizes and rates too."""
    given = random_scenario.scenario(seed, scale)
    plan = ksim.load(random_scenario.scenario(seed)).plan
    given["cluster"]["config"] |= _sizes_of(plan.cluster.settings, "broker", scale)
    for name, producer in zip(given["producers"], plan.producers, strict=True):
        given["producers"][name]["config"] |= _sizes_of(producer.settings, "producer", scale)
    for name, group in zip(given["consumers"], plan.groups, strict=True):
        given["consumers"][name]["config"] |= _sizes_of(group.settings, "consumer", scale)
    powers = {"s/B": -1, "B/s": 1, "B": 1}
    given["profile"] = {
        name: constant.value * scale ** powers[unit]
        for name, constant in all_constants().items()
        if (unit := constant.unit.split()[0]) in powers
        and not constant.unit.startswith("B per B")
        and "header" not in name
        and "mtu" not in name
    }
    return given


def _sizes_of(settings, scope, scale):
    written = config.written(scope, settings)
    return {
        name: value * scale
        for name, value in written.items()
        if name.endswith((".bytes", ".size", ".memory")) and value > 1
    }


def main(first, count):
    failures = 0
    with ProcessPoolExecutor() as pool:
        for report in filter(None, pool.map(failure, range(first, first + count), chunksize=20)):
            failures += 1
            print(f"---\n{report}", flush=True)
    print(f"# {failures} of {count} seeds failed")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
