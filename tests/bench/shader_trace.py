"""A shader's trace on OpenArena, against the picture of the same draw."""

import statistics
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from tests.bench.history import PIXELS, seconds
from tests.sweep import real_programs
from tests.sweep.commands import STILLFRAME, Get, serving, x_server


def traced_places(get: Get) -> dict[str, str]:
    """For each draw that is seen in one of the pixels of the scene or the window, that pixel."""
    last = int(ElementTree.fromstring(get("FD/Stats.xml")).findtext("TotalDrawCallCount", ""))
    places: dict[str, str] = {}
    for x, y in PIXELS[::2]:
        for draw in (last // 2, last):
            history = ElementTree.fromstring(get(f"FD/PixelHistory.xml?draw={draw}&x={x}&y={y}"))
            places |= {event.attrib["draw"]: f"x={x}&y={y}" for event in history.findall("Event")
                       if event.get("result") == "passed" and "Draw" in event.attrib["call"]}
    return places


def from_the_start(get: Get, route: str) -> float:
    get("FD/Pixel.xml?x=0&y=0&draw=0")
    return seconds(get, route)


def slowest_trace(file: Path) -> float:
    """Only a shader's first trace pays for compiling, so there is one round and no cache."""
    with serving(["env", "MESA_SHADER_CACHE_DISABLE=true", "__GL_SHADER_DISK_CACHE=0", STILLFRAME,
                  "open", "--port", "0", file]) as get:
        get("PushLayer=FD")
        pairs = [(from_the_start(get, f"FD/GetFrameBufferImage.png?draw={draw}"),
                  from_the_start(get, f"FD/ShaderTrace.xml?draw={draw}&{place}"))
                 for draw, pixel in traced_places(get).items() for place in (pixel, "vertex=0")]
    added = [trace - picture for picture, trace in pairs]
    picture, trace = (statistics.median(side) for side in zip(*pairs))
    print(f"  {len(pairs)} traces: the median takes {trace * 1000:.0f} against "
          f"{picture * 1000:.0f} ms; they add {min(added):.2f} to {max(added):.2f} s", flush=True)
    return max(added)


def shader_trace(_rounds: int) -> float:
    game = next(one for one in real_programs.MAIN if one.name == "openarena-gl2")
    with tempfile.TemporaryDirectory() as folder, x_server() as display:
        return slowest_trace(game.capture(game.frames[-1], Path(folder), display))
