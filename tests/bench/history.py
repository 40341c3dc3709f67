"""A pixel's history on OpenArena, against a plain replay of its frame."""

import statistics
import tempfile
import time
from pathlib import Path
from xml.etree import ElementTree

from tests.sweep import real_programs
from tests.sweep.commands import STILLFRAME, Get, serving, x_server

PIXELS = [(x, y) for x in (100, 320, 540) for y in (80, 240, 400)]


def seconds(get: Get, *routes: str) -> float:
    start = time.perf_counter()
    for route in routes:
        get(route)
    return time.perf_counter() - start


def slowest_pixel(file: Path, rounds: int) -> float:
    with serving([STILLFRAME, "open", "--port", "0", file]) as get:
        get("PushLayer=FD")
        last = ElementTree.fromstring(get("FD/Stats.xml")).findtext("TotalDrawCallCount")
        # Back to the start and on to the end, reading one pixel so that all the work is done.
        replay = [f"FD/Pixel.xml?x=0&y=0&draw={draw}" for draw in (0, last)]
        seconds(get, *replay, *replay)
        pairs = [[(seconds(get, f"FD/PixelHistory.xml?x={x}&y={y}"), seconds(get, *replay))
                  for _ in range(rounds)] for x, y in PIXELS]
    ratios = [statistics.median(history / plain for history, plain in pixel) for pixel in pairs]
    plain = statistics.median(plain for pixel in pairs for _, plain in pixel)
    print(f"  {file.stem}: {last} draws replay in {plain * 1000:.0f} ms; the {len(PIXELS)} pixels "
          f"take {min(ratios):.1f}x to {max(ratios):.1f}x; the very first request took "
          f"{pairs[0][0][0] / plain:.1f}x", flush=True)
    return max(ratios)


def history(rounds: int) -> float:
    ratios = []
    with tempfile.TemporaryDirectory() as folder, x_server() as display:
        for game in real_programs.MAIN:
            if game.name.startswith("openarena"):
                file = game.capture(game.frames[-1], Path(folder), display)
                ratios.append(slowest_pixel(file, min(rounds, 3)))
    return max(ratios)
