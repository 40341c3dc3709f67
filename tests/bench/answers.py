"""The slower answers, each against what the driver needs anyway: one warm replay of the frame, or
compiling and drawing the shader. A Vulkan frame is what zink makes of the same program."""

import argparse
import contextlib
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from tests.bench.history import seconds
from tests.sweep import real_programs
from tests.sweep.commands import PROGRAMS, STILLFRAME, Command, Get, run, serving, x_server
from tests.sweep.vulkan import ZINK

APIS = ("OpenGL", "Vulkan")
HARD = PROGRAMS / "hard_questions"
# A driver that remembers its shaders would make every round but the first look quick.
NO_CACHE = {"MESA_SHADER_CACHE_DISABLE": "true", "__GL_SHADER_DISK_CACHE": "0"}
FRAMES: dict[str, tuple[Command, int]] = {
    "openarena": (real_programs.OPENARENA.format("opengl2").split(), 200),
    "programs-500": ([HARD, "--programs", "500"], 2),
    "draws-2k": ([HARD, "--draws", "2000"], 2),
    "draws-2k-changed": ([HARD, "--draws", "2000", "--changed"], 2),
    "wide-2k": ([HARD, "--draws", "2000", "--wide"], 2),
    "wide-2k-changed": ([HARD, "--draws", "2000", "--wide", "--changed"], 2),
    "clouds": ([HARD, "--clouds"], 2),
    "statements-1k": ([HARD, "--statements", "1000"], 2),
    "statements-13k": ([HARD, "--statements", "13000"], 2),
}

# Seconds, and those that it is held against.
Reading = tuple[float, float]


@dataclass(frozen=True)
class Frames:
    """Captures of one API. Those that the folder holds are used as they are."""
    folder: Path
    api: str

    def variables(self) -> dict[str, str]:
        return NO_CACHE | (ZINK if self.api == "Vulkan" else {})

    def file(self, name: str) -> Path:
        file = self.folder / f"{name}.{self.api}.sfc"
        if not file.exists():
            command, frame = FRAMES[name]
            own = command[0] == HARD
            # These have a pbuffer, which zink does not present.
            end = ["--frame-end", "vkWaitSemaphores"] if own and self.api == "Vulkan" else []
            with contextlib.nullcontext("") if own and not end else x_server() as display:
                outcome = run([STILLFRAME, "capture", "--api", self.api, "--frame", str(frame + 3),
                               *end, "-o", file, "--", *command],
                              real_programs.environment(self.folder, display) | self.variables(),
                              600)
            if outcome.status != 0:
                sys.exit(f"{name} cannot be captured: {outcome.complaint()}")
        return file

    @contextlib.contextmanager
    def shown(self, name: str) -> Iterator[tuple[Get, int, float]]:
        """A fresh server that has shown the frame. Also its last draw, and a replay's seconds."""
        with serving([STILLFRAME, "open", "--port", "0", self.file(name)], NO_CACHE,
                     self.api) as get:
            stats = ElementTree.fromstring(get("PushLayer=FD&FD/Stats.xml"))
            last = int(stats.findtext("TotalDrawCallCount", ""))
            replay = [f"FD/Pixel.xml?x=0&y=0&draw={draw}" for draw in (1, last)]
            seconds(get, *replay)
            yield get, last, statistics.median(seconds(get, *replay) for _ in range(3))


def asking(route: str) -> Callable[[Frames, str], Reading]:
    def measure(frames: Frames, name: str) -> Reading:
        with frames.shown(name) as (get, _, replay):
            return seconds(get, route), replay
    return measure


def trace(frames: Frames, name: str) -> Reading:
    bare = run([*FRAMES[name][0], "--frames", "1"], frames.variables(), 600)
    plainly = float(re.findall(r"drawing ms ([\d.]+)", bare.output)[0]) / 1000
    with frames.shown(name) as (get, last, _):
        start = time.perf_counter()
        reply = get(f"FD/ShaderTrace.xml?x=40&y=90&draw={last}")
        taken = time.perf_counter() - start
    if not re.search(rb"(equal|close)", reply[:400] + reply[-2000:]):
        sys.exit(f"The trace of {name} does not match the real draw, so its speed means nothing.")
    return taken, plainly


def diff(frames: Frames, name: str) -> Reading:
    with frames.shown(name) as (_, _, replay):
        command: Command = [STILLFRAME, "diff", frames.file(name), frames.file(name + "-changed")]
    start = time.perf_counter()
    outcome = run(command, NO_CACHE, 600)
    if outcome.status != 1:
        sys.exit(f"diff found no difference: {outcome.complaint()}")
    return time.perf_counter() - start, 2 * replay


@dataclass(frozen=True)
class Row:
    name: str
    title: str
    measure: Callable[[Frames, str], Reading]
    frames: tuple[str, ...]
    goal: float


GAMES = ("openarena", "programs-500")
ROWS = [Row("first-advice", "Advice, first findings", asking("FD/Advice.xml?quick=1"), GAMES, 2),
        Row("advice", "Advice, all", asking("FD/Advice.xml"), GAMES, 10),
        Row("first-history", "First pixel history", asking("FD/PixelHistory.xml?x=320&y=240"),
            GAMES, 3),
        Row("diff", "`diff`", diff, ("draws-2k", "wide-2k"), 5),
        Row("trace", "A shader's trace", trace, ("clouds", "statements-1k", "statements-13k"), 5)]


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--answer", choices=[row.name for row in ROWS], action="append",
                        default=[], help="of the answers, time just this")
    parser.add_argument("--api", choices=APIS, action="append", default=[],
                        help="time the answers on just this API")
    parser.add_argument("--frame", choices=FRAMES, action="append", default=[],
                        help="time the answers on just this frame")
    parser.add_argument("--captures", type=Path, metavar="DIR",
                        help="keep the answers' captures here, and use those that it holds")


def compare(options: argparse.Namespace, rounds: int) -> bool:
    """Whether every row meets its goal."""
    print(f"\n| Answer | Frame | API | ms | Against, ms | Ratio in each round | Goal |"
          f"\n|{'---|' * 7}")
    all_met = True
    with tempfile.TemporaryDirectory() as scratch:
        for row, name, api in ((row, name, api) for row in ROWS for name in row.frames
                               for api in options.api or APIS):
            if row.name not in (options.answer or [row.name]) or \
                    name not in (options.frame or [name]):
                continue
            frames = Frames((options.captures or Path(scratch)).resolve(), api)
            readings = [row.measure(frames, name) for _ in range(rounds)]
            ratios = [taken / floor for taken, floor in readings]
            taken, floor = (statistics.median(side) * 1000 for side in zip(*readings))
            all_met &= (met := statistics.median(ratios) <= row.goal)
            print(f"| {row.title} | `{name}` | {api} | {taken:,.0f} | {floor:,.1f} | "
                  f"{', '.join(f'{ratio:.1f}' for ratio in ratios)} | "
                  f"{row.goal:g}{'' if met else ', **missed**'} |", flush=True)
    return all_met
