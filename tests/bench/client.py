"""How the client bears a frame of 50,000 draws. tests/client/bench.cpp works the window."""

import functools
import re
import statistics
import sys
import tempfile
from pathlib import Path

from tests.sweep.commands import BUILD, PROGRAMS, STILLFRAME, run, x_server

DRAWS = 50_000
MOST_RUNS = 3  # each takes a minute or more


@functools.cache
def reports(rounds: int) -> list[str]:
    outputs = []
    with tempfile.TemporaryDirectory() as folder, x_server() as display:
        file = Path(folder, "large.sfc")
        captured = run([STILLFRAME, "capture", "--frame", "2", "-o", file, "--",
                        PROGRAMS / "call_bound", "--draws", str(DRAWS)])
        if captured.status != 0:
            sys.exit(f"The capture failed: {captured.complaint()}")
        for _ in range(min(rounds, MOST_RUNS)):
            outcome = run([BUILD / "tests/client/client_bench", file],
                          {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}, seconds=900)
            if outcome.status != 0 or f"draws {DRAWS + 1}" not in outcome.output:
                sys.exit(f"The client failed: {outcome.complaint()}")
            outputs.append(outcome.output)
    return outputs


def figures(rounds: int, label: str) -> list[int]:
    return [int(number) for report in reports(rounds)
            for number in re.findall(label + r" (\d+)", report)]


def listing(rounds: int) -> float:
    times = figures(rounds, "listed ms")
    print(f"  from {min(times)} to {max(times)} ms, with the start of the server and the player; "
          f"with its picture, passes and badge, "
          f"{statistics.median(figures(rounds, 'checked ms')):.0f} ms")
    return statistics.median(times)


def stall(rounds: int) -> float:
    longest: dict[str, tuple[int, int]] = {}
    for time, worked, task in re.findall(r"stall ms (\d+) worked (\d+) (.*)",
                                         "".join(reports(rounds))):
        before = longest.get(task, (0, 0))
        longest[task] = max(before[0], int(time)), max(before[1], int(worked))
    for task, (time, worked) in longest.items():
        print(f"  {task}: {time} ms by the wall clock, {worked} ms by the thread's own")
    return max(longest.values())[0]


def memory(rounds: int) -> float:
    return max(figures(rounds, "peak RSS MB"))
