"""Debian's GL programs, and frames of each that are worth capturing."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from tests.sweep import fidelity
from tests.sweep.commands import STILLFRAME, run


@dataclass(frozen=True)
class Program:
    name: str
    command: str
    frames: tuple[int, ...]

    def words(self) -> list[str]:
        return [word.format(here=Path(__file__).parent) for word in self.command.split()]

    def judge(self, frame: int, folder: Path, display: str, repeat: int) -> fidelity.Verdict:
        verdict = fidelity.judge(self.words(), ["--frame", str(frame)], folder,
                                 environment(folder, display), repeat)
        return fidelity.with_jumps(verdict, folder)

    def judge_run(self, folder: Path, display: str) -> fidelity.Verdict:
        """Thirty frames in a row, from the last that is worth capturing."""
        which = ["--frames", f"{self.frames[-1]}-{self.frames[-1] + 29}"]
        return fidelity.judge(self.words(), which, folder, environment(folder, display))

    def capture(self, frame: int, folder: Path, display: str) -> Path:
        file = folder / f"{self.name}.sfc"
        outcome = run([STILLFRAME, "capture", "--frame", str(frame), "-o", file, "--",
                       *self.words()], environment(folder, display), seconds=600)
        assert outcome.status == 0, outcome.complaint()
        return file


def environment(folder: Path, display: str) -> dict[str, str]:
    return {"DISPLAY": display, "HOME": str(folder), "XDG_RUNTIME_DIR": str(folder),
            "SDL_AUDIODRIVER": "dummy", "ALSOFT_DRIVERS": "null", "GTK_A11Y": "none",
            "GSK_RENDERER": "gl", "QSG_RHI_BACKEND": "opengl"}


OPENARENA = ("/usr/games/openarena +set net_enabled 0 +set s_initsound 0 +set r_fullscreen 0 "
             "+set r_mode 3 +set in_nograb 1 +set com_introplayed 1 +set com_hunkmegs 256 "
             "+set cl_renderer {} +demo demo088-test1")

MAIN = [
    Program("glxgears", "glxgears", (1, 2, 300)),
    Program("es2gears", "es2gears_x11", (1, 2, 300)),
    Program("glmark2", "glmark2 -s 640x480 -b shadow:duration=600", (1, 2, 100)),
    Program("glmark2-es2", "glmark2-es2 -s 640x480 -b ideas:speed=1:duration=600", (1, 2, 400)),
    Program("neverball", "/usr/games/neverball", (1, 10, 100)),
    Program("openarena-gl1", OPENARENA.format("opengl1"), (5, 150, 250)),
    Program("openarena-gl2", OPENARENA.format("opengl2"), (5, 150, 200)),
]

OTHER_TOOLKITS = [
    Program("gtk4", "gtk4-demo --run=gears", (1, 5, 40)),
    Program("qt-quick", "/usr/lib/qt6/bin/qml {here}/spinner.qml", (1, 5, 60)),
    Program("sfml", "/usr/games/marsshooter", (1, 5, 60)),
    Program("glut", "/usr/games/stormbaancoureur", (1, 5, 60)),
    Program("xt", "/usr/libexec/xscreensaver/lavalite --window", (1, 5, 60)),
]


def glmark2_scenes() -> list[Program]:
    programs = []
    for name in ("glmark2", "glmark2-es2"):
        listing = subprocess.run([name, "--list-scenes"], check=True, stdout=subprocess.PIPE,
                                 text=True).stdout
        programs += [Program(f"{name}:{scene}", f"{name} -s 320x240 -b {scene}:duration=600", (5,))
                     for scene in re.findall(r"^\[Scene\] (\S+)", listing, re.MULTILINE)]
    return programs
