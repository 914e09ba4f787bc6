"""Rewrites the accuracy figures from a run of every bundled case: `python docs/accuracy.py`.

They are all of docs/accuracy.md, the README's headline table, and the tables in models/ from which
every answer takes its range. With `--check` nothing is written, and the exit status is 1 if any is
out of date.
"""

import argparse
import difflib
import re
import statistics
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import ksim
from ksim.models import own_error, wording
from ksim.report.text import validation_text as text
from ksim.studies.measured import coverage, goals, scores
from ksim.studies.measured.case import Case
from ksim.studies.measured.trial import Outcome
from ksim.studies.measured.validation import Validation

ROOT = Path(__file__).parent.parent
HEADLINE = re.compile(r"(?<=<!-- generated: accuracy -->\n).*?(?=\n\n<!-- end -->)", re.DOTALL)
HEADLINE_KINDS = {
    "throughput": "Throughput",
    "time": "Time to depletion, catch-up or drain",
    "cpu": "Broker CPU",
    "p99": "p99 latency",
}
FIGURES = {
    "ceiling": "Ceiling",
    "time": "Time to an event",
    "cpu": "Broker CPU",
    "p99": "p99 latency",
    "latency": "Other latency",
    "other": "Other",
    "kept_up": "Load kept up with",
}
UNEXPLAINED = "No cause has been found."
OPENING = """\
# Accuracy

How far ksim's predictions are from measurements of real clusters. `ksim validate` prints every
figure, and `python docs/accuracy.py` rewrites this page. The figures do not depend on the
machine that runs them. [Validation](validation.md) defines the errors, and each file in
`scenarios/measured/` lists its source and the inputs that had to be assumed.

No constant was fitted to a `check` case. But those cases have guided the model: their misses led to
new mechanisms, and the method of the ranges was chosen with them in view. The
[first tries](#predictions-made-before-the-run) of new lab runs are the only blind figures here, so
expect a larger error on a cluster that is unlike all of these.

An error is `predicted / measured - 1`. It is hopeful when it is above zero for a ceiling, and below
zero for CPU, a latency or a recovery."""


def headline(validation: Validation) -> str:
    found = coverage.points(validation.trials)
    tested = goals.judged_ranges(found)
    rows = [
        headline_row(label, group, [each for each in tested if each.point.outcome.kind == kind])
        for kind, label in HEADLINE_KINDS.items()
        if (group := [each for each in found if each.outcome.kind == kind])
    ]
    sources = wording.count(len({each.source for each in found}), "source")
    opening = (
        f"On {len(validation.of_role('check'))} measured cases to which no constant was fitted, "
        f"from {sources}: published benchmarks, and real brokers in ksim's own lab."
    )
    headers = (
        "Median error",
        "Within 25%",
        "Signed median, by source",
        "In the 80% range, by source",
    )
    return f"{wrapped(opening)}\n\n{table(('', *headers), rows)}"


def headline_row(
    label: str, group: Sequence[coverage.Point], tested: Sequence[coverage.Tested]
) -> tuple[str, ...]:
    score = scores.score(label, [each.outcome for each in group])
    error = f"{score.median_error:.0%}"
    if score.formula_median_error is not None:
        error += f" (AWS's formula, where it applies: {score.formula_median_error:.0%})"
    signed = goals.signed_median(group)
    bias = (
        f"{abs(signed):.0%} too {'high' if signed > 0 else 'low'}" if abs(signed) >= 0.005 else "0%"
    )
    return label, error, f"{score.close / score.values:.0%}", bias, held(tested)


def held(tested: Sequence[coverage.Tested]) -> str:
    hits = [each.holds for each in tested]
    return f"{coverage.share(own_points(tested), hits):.0%}" if tested else ""


def page(validation: Validation) -> Iterator[str]:
    yield OPENING
    yield "## Goals"
    yield table(
        ("Goal, on `check` cases", "One vote a source", "By value", "Met"),
        (
            (goal.text, goal.by_source, goal.by_value, "yes" if goal.met else "**no**")
            for goal in goals.goals(validation.trials)
        ),
    )
    yield from ranges(coverage.points(validation.trials))
    for role in validation.roles():
        yield from section(validation, role)
    yield from first_tries(validation)
    yield "## Worst misses"
    yield "Every value that is off by more than 25%, or a latency by more than a factor of 2."
    yield from misses(validation)
    yield "## Sources"
    families = defaultdict(dict)
    for trial in validation.trials:
        families[trial.case.source][trial.case.family] = None
    yield table(("Family", "Source"), ((", ".join(f), source) for source, f in families.items()))
    yield "## Points left out"
    left_out = ((each.family, each.what, each.why) for each in validation.left_out)
    yield table(("Family", "Points", "Why"), left_out)


def ranges(found: Sequence[coverage.Point]) -> Iterator[str]:
    yield "## Ranges"
    yield wrapped(
        "A [range](ranges.md) is the prediction times these factors. Each source was then left out"
        " in turn, and held against the ranges of the others. The width is the median of high over"
        " low in that test. Shares and medians give each source one vote. A value is sorted by"
        " what ksim predicted, as a user's is, so the counts differ a little from those below."
    )
    tested = list(coverage.leaving_each_source_out(found))
    errors, rows = coverage.error_table(found), []
    for figure, name in FIGURES.items():
        groups = sorted((g for g in errors if g[0] == figure), key=lambda g: g[1] != "any")
        for group in groups:
            own = [each for each in found if each.is_in(group)]
            left_out = [each for each in tested if each.point.is_in(group)]
            widths = [each.factors.high / each.factors.low for each in left_out]
            rows.append(
                (
                    *((name, "any") if group[1] == "any" else ("", group[1])),
                    f"{len({each.source for each in own})}",
                    f"{len(own)}",
                    f"{goals.signed_median(own):+.0%}",
                    f"{errors[group].low:g} to {errors[group].high:g}",
                    held(left_out),
                    f"{sum(each.holds for each in left_out)}",
                    f"{coverage.median(own_points(left_out), widths):.1f}x" if widths else "",
                )
            )
    headers = ("Figure", "Limit", "Sources", "Values", "Signed median", "Factors", "Held")
    yield table((*headers, "Values held", "Width"), rows)


def own_points(tested: Sequence[coverage.Tested]) -> list[coverage.Point]:
    return [each.point for each in tested]


def errors_csv(validation: Validation) -> str:
    errors = coverage.error_table(coverage.points(validation.trials))
    rows = (f"{','.join(group)},{each.low:g},{each.high:g}\n" for group, each in errors.items())
    return "".join(["figure,limit,low,high\n", *rows])


def evidence_csv(validation: Validation) -> str:
    traits = [trial.traits for trial in validation.of_role("check") if trial.traits]
    rows = (f"{name},{int(max(each[name] for each in traits))}\n" for name in traits[0])
    return "".join(["trait,most\n", *rows])


def section(validation: Validation, role) -> Iterator[str]:
    trials, outcomes = validation.of_role(role), validation.outcomes(role)
    yield f"## `{role}` cases"
    notes = " ".join(text.footnotes(outcomes))
    yield wrapped(f"{len(trials)} cases: {text.ROLES[role]}. {notes}")
    headers = ("Kind", *(name.capitalize() for name in text.SCORE_HEADERS[1:]))
    yield table(headers, map(text.score_cells, scores.scores(outcomes)))
    by_family = defaultdict(list)
    for trial in trials:
        by_family[trial.case.family] += trial.outcomes
    kinds = ("throughput", "time", "cpu", "p99", "latency")
    yield "Median error by family, with the number of values:"
    yield table(
        ("Family", *(scores.KINDS[kind] for kind in kinds)),
        (
            (family, *(median(scores.counted(group, kind)) for kind in kinds))
            for family, group in sorted(by_family.items())
            if any(scores.counted(group, kind) for kind in kinds)
        ),
    )


def median(group: Sequence[Outcome]) -> str:
    return f"{statistics.median(each.miss for each in group):.0%} ({len(group)})" if group else ""


def first_tries(validation: Validation) -> Iterator[str]:
    tried = [each for each in validation.outcomes("check") if each.first_try_error is not None]
    groups = {scores.ALL: scores.counted(tried)}
    groups |= {name: scores.counted(tried, kind) for kind, name in scores.KINDS.items()}
    rows = [
        (
            name,
            median(group),
            f"{statistics.median(abs(each.first_try_error) for each in group):.0%}",
            f"{statistics.median(each.first_try_error for each in group):+.0%}",
        )
        for name, group in groups.items()
        if group
    ]
    runs = sum(
        any(each.first_try_error is not None for each in trial.outcomes)
        for trial in validation.of_role("check")
    )
    if rows:
        yield "## Predictions made before the run"
        yield f"{runs} [lab](lab.md) cases record what ksim predicted before the brokers started."
        yield table(("Kind", "Median error today", "At the first try", "Its signed median"), rows)


def misses(validation: Validation) -> Iterator[str]:
    by_cause: dict[str, list[tuple[Case, Outcome]]] = defaultdict(list)
    for trial in validation.trials:
        for each in trial.outcomes:
            if each.is_far_off:
                by_cause[trial.case.why_missed(each.check) or UNEXPLAINED].append(
                    (trial.case, each)
                )
    ranked = sorted(by_cause.items(), key=lambda item: -max(o.factor for _, o in item[1]))
    for cause, group in ranked:
        case, worst = max(group, key=lambda pair: pair[1].factor)
        what, measured, predicted, error, _ = text.check_cells(worst)
        families = ", ".join(sorted({case.family for case, _ in group}))
        yield wrapped(
            f"- **{families}**, {wording.count(len(group), 'value')}. The worst is `{case.id}`"
            f" ({case.role}), {what}: measured {measured}, predicted {predicted}, {error}. {cause}",
            "  ",
        )


def wrapped(paragraph: str, indent: str = "") -> str:
    return textwrap.fill(paragraph, 118, subsequent_indent=indent, break_on_hyphens=False)


def table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = (headers, ["---"] * len(headers), *rows)
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def current_texts(validation: Validation, root: Path) -> dict[Path, str]:
    if problems := validation.problems():
        sys.exit("\n".join(f"{case_id}: {problem}" for case_id, problem in problems))
    readme = root / "README.md"
    with_headline, count = HEADLINE.subn(lambda _: headline(validation), readme.read_text("utf-8"))
    if count != 1:
        sys.exit(f"{readme} has lost the two comments around its accuracy table.")
    return {
        readme: with_headline,
        root / "docs/accuracy.md": "\n\n".join(page(validation)) + "\n",
        root / "models" / own_error.ERRORS_FILE: errors_csv(validation),
        root / "models" / own_error.EVIDENCE_FILE: evidence_csv(validation),
    }


def write(validation: Validation, root: Path = ROOT) -> None:
    for file, current in current_texts(validation, root).items():
        file.write_text(current, "utf-8")


def check(validation: Validation, root: Path = ROOT) -> None:
    changes: list[str] = []
    for file, current in current_texts(validation, root).items():
        shown = file.read_text("utf-8").splitlines()
        changes += difflib.unified_diff(
            shown, current.splitlines(), file.name, "today", n=0, lineterm=""
        )
    if changes:
        sys.exit("\n".join([*changes, "Out of date. Run `python docs/accuracy.py`, and commit."]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only compare")
    parser.add_argument("--jobs", type=int, help="processes; one per core by default")
    arguments = parser.parse_args()
    (check if arguments.check else write)(ksim.validate(jobs=arguments.jobs))
