"""Watches real programs for flickers. Whether an alarm is true takes a look at its pictures."""

import dataclasses
import io
import time
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image

from tests.sweep import fidelity, real_programs
from tests.sweep.commands import BUILD, STILLFRAME, Get, serving

SECONDS = 300
FOLDER = BUILD / "sweep/flicker"
GEARS, ARENA = real_programs.MAIN[0], real_programs.MAIN[-2]
# The demo is played twice, to fill the time.
PROGRAMS = [GEARS, dataclasses.replace(ARENA, command=ARENA.command.replace(
    "+demo", "+set nextdemo demo demo088-test1 +demo"))]


def save_neighbours(get: Get, frame: int, file: Path) -> None:
    pictures = [Image.open(io.BytesIO(get(f"FC/Presented.png?frame={frame + step}")))
                for step in (-1, 0, 1)]
    width, height = pictures[0].size
    row = Image.new("RGB", (3 * width, height))
    for at, picture in enumerate(pictures):
        row.paste(picture, (at * width, 0))
    row.save(file)


def watch(program: real_programs.Program, folder: Path, display: str) -> fidelity.Verdict:
    FOLDER.mkdir(parents=True, exist_ok=True)
    alarms: list[int] = []
    with serving([STILLFRAME, "run", "--port", "0", "--on-flicker", "--", *program.words()],
                 real_programs.environment(folder, display)) as get:
        get("PushLayer=FC")
        end = time.monotonic() + SECONDS
        while time.monotonic() < end:
            time.sleep(0.1)
            if get("FC/OnFlicker") == b"TRUE":
                continue
            *earlier, newest = ElementTree.fromstring(get("FC/Captures.xml"))
            alarms.append(int(newest.attrib["frame"]))
            get("FC/OnFlicker=True")
            save_neighbours(get, alarms[-1], FOLDER / f"{program.name}-{alarms[-1]}.png")
            for one in earlier:
                get(f"FC/Close={one.attrib['id']}")
        frames = ElementTree.fromstring(get("FC/Windows.xml")).findtext("Frames")
    return fidelity.Verdict(f"{len(alarms)} alarms in {frames} frames",
                            f"at {alarms}; their pictures are in {FOLDER}" if alarms else "")
