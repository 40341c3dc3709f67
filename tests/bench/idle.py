"""What a hooked, idle program costs. It and its native twin take turns of a few frames, so that
both meet the same machine. Each round starts a new pair, since their layout in memory counts."""

import contextlib
import math
import os
import select
import statistics
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from tests.bench.peers.workloads import WORKLOADS, Workload
from tests.sweep.commands import Command, ending, hooked, x_server

GOAL = 1.02
TURNS = 8
TURN_MS = 40


# Runs so many frames, and gives their milliseconds of processor and of clock.
Turn = Callable[[int], tuple[float, ...]]


@contextlib.contextmanager
def taking_turns(command: Command, workload: Workload, folder: Path) -> Iterator[Turn]:
    folder.mkdir()
    pipes = []
    for name in ("go", "done"):
        os.mkfifo(folder / f"turns.{name}")
        pipes.append(os.open(folder / f"turns.{name}", os.O_RDWR))
    variables = workload.environment(folder) | {"STOPWATCH_TURNS": str(folder / "turns")}

    def result() -> tuple[float, ...]:
        if not select.select([pipes[1]], [], [], 300)[0]:
            sys.exit(f"{workload.name} draws no more frames.")
        return struct.unpack("2d", os.read(pipes[1], 16))

    def turn(frames: int) -> tuple[float, ...]:
        os.write(pipes[0], struct.pack("i", frames))
        return result()

    with ending(subprocess.Popen(command, env=os.environ | variables, cwd=folder,
                                 start_new_session=True, stdout=subprocess.DEVNULL,
                                 stderr=subprocess.DEVNULL)):
        result()
        yield turn
        os.write(pipes[0], struct.pack("i", 0))
    for pipe in pipes:
        os.close(pipe)


def one_round(workload: Workload) -> list[float]:
    """The ratios of processor and of clock time, and the native frame's milliseconds."""
    with tempfile.TemporaryDirectory() as scratch, \
            taking_turns(workload.timed(), workload, Path(scratch, "native")) as native, \
            taking_turns(hooked(workload.timed(), workload.options), workload,
                         Path(scratch, "hooked")) as ours:
        for side in (ours, native):
            side(workload.settling)
        frame = min(ours(2)[1], native(2)[1]) / 2
        frames = math.ceil(TURN_MS / frame)
        pairs = [(native(frames), ours(frames)) if turn % 2
                 else (ours(frames), native(frames))[::-1] for turn in range(TURNS)]
    return [*(statistics.median(own[clock] / bare[clock] for bare, own in pairs)
              for clock in (0, 1)), statistics.median(bare[1] for bare, _ in pairs) / frames]


def interval(ratios: tuple[float, ...]) -> tuple[float, float, float]:
    logs = [math.log(ratio) for ratio in ratios]
    mean = statistics.mean(logs)
    # Student's t for 95%, to within 0.04 from five rounds on.
    freedom = len(logs) - 1
    half = (1.96 + 2.37 / freedom + 3.3 / freedom**2) * statistics.stdev(logs)
    half /= math.sqrt(len(logs))
    return math.exp(mean), math.exp(mean - half), math.exp(mean + half)


def compare(names: list[str], rounds: int, headless: bool) -> bool:
    """Whether no workload is shown to miss the goal."""
    print(f"\n| Idle | Native frame, ms | Processor time | Clock time |\n|{'---|' * 4}")
    all_met = True
    with contextlib.ExitStack() as cleanup:
        os.environ["MESA_SHADER_CACHE_DIR"] = cleanup.enter_context(tempfile.TemporaryDirectory())
        if not headless:
            os.environ["DISPLAY"] = cleanup.enter_context(x_server())
        for workload in WORKLOADS:
            if (names and workload.name not in names) or (headless and workload.windowed):
                continue
            processor, clock, frames = zip(*(one_round(workload) for _ in range(max(rounds, 5))))
            cells = []
            for mean, low, high in (interval(processor), interval(clock)):
                all_met &= low <= GOAL
                cells.append(f"{mean:.3f} ({low:.3f}–{high:.3f})"
                             + (", **missed**" if low > GOAL else ""))
            print(f"| `{workload.name}` | {statistics.median(frames):.3g} | {' | '.join(cells)} |",
                  flush=True)
    return all_met
