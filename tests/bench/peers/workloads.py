"""The programs that the tools are compared on, and how one is run under the stopwatch."""

import re
import shutil
import statistics
from dataclasses import dataclass
from pathlib import Path

from tests.sweep import applications
from tests.sweep.commands import PROGRAMS, Command
from tests.sweep.real_programs import OPENARENA


class Refused(Exception):
    """A tool cannot do this with this program."""


@dataclass(frozen=True)
class Workload:
    name: str
    command: Command
    frames: int  # to run for; the second half counts
    binding: bool = False  # held to the ratios, and not only to the better peer
    windowed: bool = False
    traced_seconds: int = 3  # enough for several traces to be fetched
    api: str = "OpenGL"
    settling: int = 3  # frames before it runs steadily
    project: str = ""  # of the sweep's; the program gets a copy, since it writes there

    @property
    def options(self) -> Command:
        return ["--frame-end", "vkDeviceWaitIdle"] if self.api == "Vulkan" else []

    @property
    def captured(self) -> int:
        return self.frames - 2

    def timed(self, preload: str = "") -> Command:
        """The tool's own library, or whatever a launcher has put there, follows the stopwatch."""
        libraries = f"{PROGRAMS / 'libstopwatch.so'}:{preload}:$LD_PRELOAD"
        return ["sh", "-c", f'cd "$HOME" && LD_PRELOAD="{libraries}" exec "$@"', "sh",
                *self.command]

    def environment(self, folder: Path) -> dict[str, str]:
        if self.project and not (folder / self.project).exists():
            shutil.copytree(Path(applications.__file__).with_name("setups") / self.project,
                            folder / self.project)
            # Or else it would wait between frames.
            (folder / self.project / "override.cfg").write_text(
                "[debug]\nsettings/fps/force_fps=0\n")
        return {"HOME": str(folder), "STOPWATCH_FRAMES": str(self.frames),
                "SDL_AUDIODRIVER": "dummy"}


def frame_times(output: str, complaint: str) -> list[float]:
    """In milliseconds, by the frame's number."""
    found = re.search(r"frame ms:(.*)", output)
    if not found:
        raise Refused(complaint)
    return [0.0, *map(float, found[1].split())]


def usual(times: list[float]) -> float:
    return statistics.median(times[len(times) // 2:])


def cost_of(frame: int, times: list[float]) -> float:
    """That frame's time, with whatever its neighbours took beyond the usual."""
    nearby = statistics.median(times[max(frame - 8, 2):frame - 1])
    return times[frame] + sum(max(times[other] - nearby, 0) for other in (frame - 1, frame + 1))


def call_bound(draws: int) -> Command:
    return [PROGRAMS / "call_bound", "--draws", str(draws)]


def textures(megabytes: int) -> Command:
    return [PROGRAMS / "big_textures", "--megabytes", str(megabytes)]


def openarena() -> Command:
    """Without its start-up script, which RenderDoc does not follow, and with no frame skipped."""
    engine = ("/usr/lib/ioquake3/ioquake3 +set com_basegame baseoa +set fs_basepath "
              "/usr/lib/openarena +set com_homepath .openarena +set com_legacyprotocol 71 "
              "+set com_protocol 71 +set timedemo 1")
    return [*engine.split(), *OPENARENA.format("opengl2").split()[1:]]


WORKLOADS = [
    Workload("draws-5k", call_bound(5_000), 60, binding=True),
    Workload("draws-50k", call_bound(50_000), 16, binding=True, traced_seconds=30),
    Workload("openarena", openarena(), 170, binding=True, windowed=True, settling=60),
    Workload("godot", [*applications.GODOT.split(), "GLES3", "--fixed-fps", "10"], 40,
             windowed=True, settling=8, project="godot"),
    Workload("textures-100M", textures(100), 200),
    Workload("textures-1G", textures(1000), 200),
    Workload("streaming", [PROGRAMS / "streaming"], 40),
    Workload("threads", [PROGRAMS / "four_threads"], 40),
    Workload("vulkan-5k", [PROGRAMS / "vulkan_scenes", "call_bound"], 60, binding=True,
             api="Vulkan"),
]
# Ten times the draws, and ten times the data.
TENFOLD = [("draws-5k", "draws-50k"), ("textures-100M", "textures-1G")]
