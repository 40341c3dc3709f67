"""What a reduction costs, and whether `profile --baseline` tells a slowdown from noise."""

import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

from tests.bench.history import seconds
from tests.sweep import real_programs
from tests.sweep.commands import PROGRAMS, STILLFRAME, Command, run, serving, x_server

WALL = "100,150"
TRIES = 20


def timed(command: Command) -> tuple[float, str]:
    start = time.perf_counter()
    outcome = run(command, seconds=1200)
    if outcome.status != 0:
        sys.exit(outcome.complaint())
    return time.perf_counter() - start, outcome.output


def reduction(_: int) -> float:
    ratios = []
    with tempfile.TemporaryDirectory() as folder, x_server() as display:
        for game in [one for one in real_programs.MAIN if one.name.startswith("openarena")]:
            file = game.capture(game.frames[-1], Path(folder), display)
            small, code = Path(folder, "small.sfc"), Path(folder, game.name)
            replay = statistics.median(timed([STILLFRAME, "replay", file])[0] for _ in range(5))
            with serving([STILLFRAME, "open", "--port", "0", file]) as get:
                get("PushLayer=FC")
                warm = statistics.median(seconds(get, "FC/Fidelity.xml") for _ in range(6))
            took, summary = timed([STILLFRAME, "reduce", file, "-o", small, "--pixel", WALL])
            timed([STILLFRAME, "export", small, "-o", code])
            lines = sum(len(one.read_text().splitlines()) for one in code.glob("*.[ch]"))
            size = re.findall(r"^\d+ draws? and .*", summary, re.MULTILINE)[0]
            print(f"  {game.name}: {size}; {small.stat().st_size / file.stat().st_size:.2%} of its "
                  f"bytes; {lines} lines of C; {took / replay:.0f}x `replay` ({replay:.2f} s), "
                  f"{took / warm:.0f}x a warm replay ({warm:.3f} s)", flush=True)
            ratios.append(took / replay)
    return max(ratios)


def wrong_verdicts(_: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{draws}.sfc") for draws in (5000, 6000)]
        for file in files:
            timed([STILLFRAME, "capture", "--frame", "3", "-o", file, "--", PROGRAMS / "call_bound",
                   "--draws", file.stem])
        same, slower = (
            sum(run([STILLFRAME, "profile", file, "--baseline", files[0], "--draws", "1-1"],
                    seconds=600).status != 0 for _ in range(TRIES)) for file in files)
    print(f"  of {TRIES} tries, {same} failed against itself, and {slower} with a fifth more draws")
    return same + TRIES - slower
