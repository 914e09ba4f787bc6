"""The `ksim` command: arguments in, one library call, text out.

Start at `run.py`. A command's module imports NumPy, pydantic and rich only inside its function, to
keep `--help` fast.
"""

import io
import os
import sys
from typing import Annotated

import typer

from ksim.cli import (
    alarms,
    calibrate,
    capacity,
    catalog,
    compare,
    examples,
    formula,
    import_files,
    run,
    schema,
    size,
    sweep,
    throttle,
    validate,
)
from ksim.cli.output import guarded
from ksim.parallel.jobs import collect_less_often

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    run.run,
    formula.formula,
    capacity.capacity,
    sweep.sweep,
    size.size,
    compare.compare,
    throttle.throttle,
    alarms.alarms,
    import_files.import_files,
    validate.validate,
    calibrate.calibrate,
    examples.examples,
    catalog.catalog,
    schema.schema,
):
    app.command(command.__name__.removesuffix("_files"))(guarded(command))


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"ksim {version('kafka-ksim')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Simulate a Kafka cluster: whether it survives, what breaks first, and when.

    Start with: ksim run az-failure.yaml
    """


def main() -> None:
    collect_less_often()
    # No matrix here is worth a second thread.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal cannot encode must not cost the user a finished run.
        sys.stdout.reconfigure(errors="backslashreplace")
    app(prog_name="ksim")
