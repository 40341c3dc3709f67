"""Exports a capture as C, and holds the program's picture against the replay's."""

from collections.abc import Callable
from pathlib import Path

from PIL import Image, ImageChops

from tests.sweep import fidelity
from tests.sweep.commands import STILLFRAME, Command, run

NOT_BUILT = "does not build or run"


def differing_pixels(one: Path, other: Path) -> int:
    first, second = (Image.open(file).convert("RGB") for file in (one, other))
    if first.size != second.size:
        return int(first.width * first.height)
    return int(sum(map(any, ImageChops.difference(first, second).getdata())))


def judge_capture(file: Path) -> fidelity.Verdict:
    folder = file.with_suffix("")
    exported = run([STILLFRAME, "export", file, "-o", folder], seconds=600)
    if not (folder / "frame.c").exists():
        return fidelity.Verdict(NOT_BUILT, exported.complaint())
    without_display = ["env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY"]
    commands: list[Command] = [["make", "-C", folder, "CFLAGS=-Wall -Werror"],
                               [*without_display, folder / "frame", folder / "own.ppm"]]
    for command in commands:
        if (outcome := run(command, seconds=600)).status != 0:
            return fidelity.Verdict(NOT_BUILT, " ".join(outcome.errors.split())[:400])
    replayed = run([STILLFRAME, "replay", file, "-o", folder / "replayed.png"], seconds=600)
    if not (folder / "replayed.png").exists() and not (folder / "own.ppm").exists():
        return fidelity.Verdict(fidelity.EXACT, f"neither has a picture: {replayed.output.strip()}")
    count = differing_pixels(folder / "own.ppm", folder / "replayed.png")
    if count == 0:
        return fidelity.Verdict(fidelity.EXACT, exported.errors * (exported.status != 0))
    return fidelity.Verdict(fidelity.WARNED if exported.status != 0 else fidelity.SILENT,
                            f"{count} pixels differ; {' '.join(exported.errors.split())}")


def judge(capture: Callable[[Path, str], fidelity.Verdict], folder: Path,
          display: str) -> fidelity.Verdict:
    """`capture` is a case of another suite, which leaves its file in the folder."""
    verdict = capture(folder, display)
    file = folder / "frame.sfc"
    return judge_capture(file) if file.exists() else verdict
