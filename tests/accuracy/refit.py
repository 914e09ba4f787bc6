"""Fits the bundled `fitted` constants to the `fit` cases.

    python tests/accuracy/refit.py [--write] [GROUP...]

A constant's value stands only in its declaration under models/, and --write rewrites it there.
Each group starts from the results of those before it. docs/calibration.md has the two methods.
"""

import argparse
import ast
import itertools
import math
from dataclasses import dataclass
from pathlib import Path

import ksim
from ksim.models.constants import all_constants
from ksim.studies.measured.fitting import OUTLIER

MODELS = Path(__file__).parents[2] / "models"


@dataclass(frozen=True)
class Group:
    constants: str
    families: str = ""
    ids: str = ""
    latency: bool = False
    on_grid: bool = False


def tail(constants, ids):
    """A sampled p99 is too rough for slopes, and a bound that is met has none."""
    return Group(constants, ids=ids, latency=True, on_grid=True)


GROUPS = {
    "processors": Group(
        "speed_naples speed_ice_lake speed_sapphire_rapids speed_genoa speed_graviton2"
        " speed_graviton3 speed_altra speed_java_11 speed_java_21",
        "price-performance",
    ),
    "bytes": Group("cpu_append_s_per_byte cpu_packet_s", ids="pod-*-single pod-*-acks-1-*"),
    "hand-over": Group("cpu_hand_over_s", ids="kubemq-100k kubemq-400k-b512"),
    "requests": Group("cpu_wake_up_s", ids="cpu-tls-none-*"),
    "lab-host": Group("speed_lab_vm", "requests"),
    "journal": Group("ext4_roll_commits_local", ids="kubemq-peak-untuned"),
    "cross-zone": Group("rtt_cross_zone_other", ids="pod-*-acks-all-*"),
    "tls": Group("cpu_encrypt_s_per_byte", ids="cpu-tls-[ai]*"),
    "mesh": Group("cpu_envoy_tls_s_per_byte cpu_linkerd_s_per_byte", ids="*-mtls *-linkerd"),
    "consumers": Group(
        "consumer_s_per_byte consumer_polled_partition_s", ids="streamnative-02 streamnative-17"
    ),
    "ceilings": Group("commit_gaps", "ceiling burst"),
    "failures": Group("commit_weight", "loss"),
    "vanished": Group("stalled_partition_weight", ids="loss-silent-2mb", on_grid=True),
    "cache": Group("cold_weight cold_promoted", "cache"),
    "read-once": Group("once_read_promoted", ids="cache-pause-rf2"),
    "credits": Group("network_bucket_m7g", ids="aws-burst-m7g"),
    "link-queue": Group("connection_queue_s", "latency", latency=True),
    "fsync": Group("fsync_writes", ids="streamnative-23", latency=True),
    "writeback": Group("writeback_burst_s", ids="streamnative-02", latency=True),
    "sessions": Group("cpu_fetched_partition_s", ids="streamnative-17", latency=True),
    "collections": tail(
        "gc_young_work_s gc_pause_work_s garbage_per_request_bytes",
        "aws-m5.large-8 aws-m5.large-32 aws-m5.large-56 aws-m5.2xlarge-32 aws-m5.2xlarge-96"
        " aws-m7g.large-may-24 aws-m7g.large-may-60 aws-m7g.large-june-24 aws-m7g.large-june-72",
    ),
    "replicas": tail("gc_pause_growth", "latency-8mb-linger20 streamnative-12 streamnative-17"),
    "any-journal": tail(
        "journal_stall_every_bytes journal_stall_writes",
        "aws-m5.2xlarge-8 aws-m5.2xlarge-32 aws-m5.2xlarge-64 aws-m5.2xlarge-96",
    ),
    "rolls": tail("roll_sync_wait", "aws-m5.2xlarge-128 aws-m5.2xlarge-160 aws-m5.2xlarge-192"),
    "deletions": tail(
        "delete_sync_wait",
        "aws-m7g.large-may-96 aws-m7g.large-may-132 aws-m7g.large-june-96 aws-m7g.large-june-144"
        " aws-tls-m7g-*",
    ),
    "tls-garbage": tail("garbage_per_tls_byte", "aws-tls-*"),
    "fsync-tail": tail("fsync_spread fsync_bytes_per_s", "streamnative-23"),
    "linger": tail("linger_overshoot_s", "aws-m5.2xlarge-8 latency-8mb-linger20"),
}
GRID_STEP = 1.25
LEAST_GAIN = 0.05  # of the loss. Less than that is within what another seed would change
BROKEN_BOUND = 10  # more than a closer fit elsewhere can make up for


def fit(group, earlier, jobs=None):
    return ksim.calibrate(
        fit=group.constants.split(),
        families=group.families.split(),
        ids=group.ids.split(),
        values={"profile": earlier} if earlier else {},
        latency=group.latency,
        jobs=jobs,
    )


def loss(group, values, jobs):
    profile = {f"profile.{name}": value for name, value in values.items()}
    found = ksim.validate(ids=group.ids.split(), values=profile, latency=group.latency, jobs=jobs)
    outcomes = [each for each in found.outcomes("fit") if not each.skipped]
    broken = sum(each.check.is_bound and each.error != 0 for each in outcomes)
    misses = (math.log(each.factor) / OUTLIER for each in outcomes)
    return sum(math.hypot(1, miss) - 1 for miss in misses) + BROKEN_BOUND * broken


def descend(loss_at, start):
    """Moves one constant at a time by `GRID_STEP`, until no step lowers the loss."""
    known = {}

    def values_at(steps):
        pairs = zip(start.items(), steps, strict=True)
        return {name: float(f"{value * GRID_STEP**step:.3g}") for (name, value), step in pairs}

    def at(steps):
        if steps not in known:
            known[steps] = loss_at(values_at(steps))
        return known[steps]

    here, before = (0,) * len(start), None
    while here != before:
        before = here
        for index, by in itertools.product(range(len(start)), (1, -1)):
            while True:
                beside = (*here[:index], here[index] + by, *here[index + 1 :])
                if at(beside) >= at(here) * (1 - LEAST_GAIN):
                    break
                here = beside
    return values_at(here)


def refit(group, earlier, jobs):
    """The group's values, which it also prints."""
    if group.on_grid:
        start = {name: all_constants()[name].value for name in group.constants.split()}
        found = descend(lambda values: loss(group, earlier | values, jobs), start)
        for name, value in found.items():
            print(f"  {name}: {start[name]:.3g} -> {value:.3g}", flush=True)
        return found
    estimates = fit(group, earlier, jobs).estimates
    for each in estimates:
        found = f"{each.value:.3g} ({each.low:.3g} to {each.high:.3g})"
        print(f"  {each.constant.name}: {each.before:.3g} -> {found}", flush=True)
    return {each.constant.name: float(f"{each.value:.3g}") for each in estimates}


def rewritten(source, values):
    """The source with new values in calls such as `Constant("name", 1.5, ...)`."""
    lines = source.encode().splitlines(keepends=True)
    for call in ast.walk(ast.parse(source)):
        if isinstance(call, ast.Call) and len(call.args) > 2:
            name, value = getattr(call.args[0], "value", None), call.args[1]
            if name in values and value.lineno == value.end_lineno:
                line, text = lines[value.lineno - 1], repr(values[name]).encode()
                lines[value.lineno - 1] = (
                    line[: value.col_offset] + text + line[value.end_col_offset :]
                )
    return b"".join(lines).decode()


def write(values):
    # Processors are declared by their short names.
    values = values | {name.removeprefix("speed_"): value for name, value in values.items()}
    for file in MODELS.rglob("*.py"):
        source = file.read_text("utf-8")
        if (changed := rewritten(source, values)) != source:
            file.write_text(changed, "utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    parser.add_argument("--write", action="store_true", help="put the values into models/")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - set(GROUPS):
        parser.error(f"no such group: {', '.join(sorted(unknown))}")
    values = {}
    for name in arguments.groups or GROUPS:
        print(name, flush=True)
        values |= refit(GROUPS[name], values, arguments.jobs)
    if arguments.write:
        write(values)


if __name__ == "__main__":
    main()
