"""Progress, tables and warnings on the terminal."""

import time
from contextlib import closing

import rich.progress
import rich.table
from rich.console import Console

from .scene.check.report import printable
from .scene.jobs import Outcome
from .sim.progress import Result, Work

_LOG_WIDTH = 10_000  # columns: in a log, a row is one line


def console(stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def print_table(table: rich.table.Table) -> None:
    for column in table.columns:
        column.overflow = "fold"
    output = console()
    if output.is_terminal:
        output.print(table, soft_wrap=False)
    else:
        for line in output.render_lines(table, output.options.update_width(_LOG_WIDTH)):
            print("".join(segment.text for segment in line).rstrip())


def warn(warnings: tuple[str, ...]) -> None:
    for warning in warnings:
        console(stderr=True).print(f"Warning: {printable(warning)}", style="yellow")


def run(work: Work[Outcome]) -> None:
    start = time.perf_counter()
    outcome = drain(work)
    print(f"{outcome.summary} ({time.perf_counter() - start:.1f} s)", flush=True)
    warn(outcome.warnings)


def drain(work: Work[Result]) -> Result:
    errors = console(stderr=True)
    columns = rich.progress.TextColumn("{task.description}", markup=False), rich.progress.BarColumn()
    bar = rich.progress.Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal)
    with closing(work), bar:
        task = bar.add_task("", total=1)
        try:
            while True:
                share, label = next(work)
                bar.update(task, completed=share, description=label)
        except StopIteration as end:
            return end.value
