"""What cl-profile costs an OpenCL program."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from tests.sweep.commands import PROGRAMS, STILLFRAME, Command

# Both are the benchmark's own `printed` and `compare`.
Printed = Callable[[str, Command], float]
Compare = Callable[[int, Callable[[], float], Callable[[], float], str], float]


def profiled(printed: Printed, label: str, command: Command, rows: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "rows.csv")
        value = printed(label, [STILLFRAME, "cl-profile", "-o", file, "--", *command])
        with file.open() as lines:
            if sum(",complete," in line for line in lines) != rows:
                raise SystemExit("Not every command was timed, so the figure would mean nothing.")
    return value


def call_cost(printed: Printed, compare: Compare, call: str, rounds: int) -> float:
    command: Command = [PROGRAMS / "cl_scenes", "cost"]
    label = f"ns per {call}"
    return compare(rounds, lambda: printed(label, command),
                   lambda: profiled(printed, label, command, 101_000), "ns a call")


def beyond_own_timing(printed: Printed, compare: Compare, rounds: int) -> float:
    command: Command = [PROGRAMS / "cl_scenes", "cost"]
    label = "ns per enqueue"
    return compare(rounds, lambda: printed(label, [*command, "timed"]),
                   lambda: profiled(printed, label, command, 101_000), "ns a call")


def added_memory(printed: Printed) -> float:
    command: Command = [PROGRAMS / "cl_scenes", "flood", "1000000"]
    printed("peak RSS MB", [*command[:2], "40"])  # fills the driver's cache of compiled kernels
    bare = printed("peak RSS MB", command)
    watched = profiled(printed, "peak RSS MB", command, 1_000_000)
    print(f"  peak {watched:.1f} against {bare:.1f} MB")
    return watched - bare
