"""What looking back costs OpenArena, and what a capture of 100 of its frames costs its user."""

import dataclasses
import functools
import statistics
import struct
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

from tests.bench.peers.workloads import WORKLOADS, frame_times, usual
from tests.sweep.commands import STILLFRAME, Command, run, serving, x_server

Compare = Callable[[int, Callable[[], float], Callable[[], float], str], float]
ARENA = dataclasses.replace(next(one for one in WORKLOADS if one.name == "openarena"), frames=260)
FIRST, LAST = 150, 249
# Of docs/capture-format.md and capture-format-gl.md.
CALLS_AND_PICTURES = {2, 259, 260}


@contextmanager
def arena() -> Iterator[tuple[Path, Callable[[Command], str]]]:
    """Yields a folder, and a way to run a command that ends with OpenArena's."""
    with tempfile.TemporaryDirectory() as folder, x_server() as display:
        def play(command: Command) -> str:
            outcome = run([*command, *ARENA.timed()],
                          ARENA.environment(Path(folder)) | {"DISPLAY": display}, 900, Path(folder))
            if outcome.status != 0:
                sys.exit(f"OpenArena failed: {outcome.complaint()}")
            return outcome.output
        yield Path(folder), play


def looking_back(compare: Compare, rounds: int) -> float:
    with arena() as (_, play):
        def median_frame(*command: str | Path) -> float:
            times = frame_times(play(command), "it printed no times")
            later = times[len(times) // 2:]
            print(f"  {'looking back' if command else 'native'}: median {usual(times):.1f}, "
                  f"mean {statistics.mean(later):.1f}, worst {max(later):.1f} ms", flush=True)
            return usual(times)
        return compare(min(rounds, 3), median_frame, functools.partial(
            median_frame, STILLFRAME, "run", "--port", "0", "--last", "30", "--slower-than",
            "100000", "--"), "ms a frame")


def recorded_times(_rounds: int) -> float:
    with arena() as (_, play):
        native = statistics.median(frame_times(play([]), "it printed no times")[FIRST:LAST + 1])
    recorded = statistics.median(float(one.attrib["time"]) for one in frames_in(captures()[1]))
    print(f"  {recorded:.1f} against {native:.1f} ms")
    return max(recorded / native, native / recorded)


def stored_bytes(file: Path) -> Counter[int]:
    """By the type of block."""
    sizes: Counter[int] = Counter()
    with file.open("rb") as blocks:
        blocks.seek(16)
        while header := blocks.read(32):
            kind, _, size = struct.unpack_from("<III", header)
            sizes[kind] += 32 + size
            blocks.seek(size, 1)
    return sizes


@functools.cache
def captures() -> tuple[Path, Path, object]:
    """Of the last frame, and of all; and what keeps them."""
    kept = tempfile.TemporaryDirectory()
    one, many = Path(kept.name, "one.sfc"), Path(kept.name, "many.sfc")
    with arena() as (_, play):
        play([STILLFRAME, "capture", "--frame", str(LAST), "-o", one, "--"])
        play([STILLFRAME, "capture", "--frames", f"{FIRST}-{LAST}", "-o", many, "--"])
    return one, many, kept


def size(_rounds: int) -> float:
    one, many = map(stored_bytes, captures()[:2])
    snapshot = one.total() - sum(one[kind] for kind in CALLS_AND_PICTURES)
    frames = sum(many[kind] for kind in CALLS_AND_PICTURES)
    print(f"  {many.total() / 2**20:.1f} MB, against {snapshot / 2**20:.1f} for a snapshot and "
          f"{frames / 2**20:.1f} for the calls and pictures")
    return many.total() / (snapshot + frames)


def frames_in(file: Path) -> list[ElementTree.Element]:
    with serving([STILLFRAME, "open", "--port", "0", file]) as get:
        get("PushLayer=FC")
        return list(ElementTree.fromstring(get("FC/Frames.xml")))


def last_draws(file: Path) -> list[int]:
    return [int(one.attrib["after"]) + int(one.attrib["draws"]) for one in frames_in(file)]


def milliseconds_to_show(file: Path, draw: int) -> float:
    start = time.perf_counter()
    outcome = run([STILLFRAME, "replay", file, "--draw", str(draw), "-o", file.with_suffix(".png")])
    if outcome.status != 0:
        sys.exit(f"Draw {draw} was not shown: {outcome.complaint()}")
    return (time.perf_counter() - start) * 1000


def slowest_draw(_rounds: int) -> float:
    """The last draw of every third frame, each from a fresh start."""
    one, many, _ = captures()
    [alone], draws = last_draws(one), last_draws(many)[::-3]
    for file, draw in (one, alone), (many, draws[0]):
        milliseconds_to_show(file, draw)  # fills the driver's cache of shaders
    pairs = [(milliseconds_to_show(one, alone), milliseconds_to_show(many, draw)) for draw in draws]
    single = statistics.median(first for first, _ in pairs)
    times = [second for _, second in pairs]
    print(f"  {min(times):.0f} to {max(times):.0f} ms, with a median of "
          f"{statistics.median(times):.0f}, against {single:.0f}")
    return max(times) / single
