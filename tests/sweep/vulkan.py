"""Debian's Vulkan programs, and those that reach Vulkan through zink, vkd3d or Wine."""

import contextlib
import platform
import re
from dataclasses import dataclass, field
from pathlib import Path

from tests.sweep import fidelity, real_programs
from tests.sweep.commands import BUILD, PROGRAMS, run
from tests.sweep.wine import wine_prefix

ZINK = {"LIBGL_ALWAYS_SOFTWARE": "1", "MESA_LOADER_DRIVER_OVERRIDE": "zink"}
MPV = ("mpv --no-config --gpu-api=vulkan --vulkan-device={device} --profile=gpu-hq "
       "--geometry=640x480 --ao=null av://lavfi:testsrc2=s=320x240 --vo=")
FFMPEG = ("ffmpeg -init_hw_device vulkan -f lavfi -i testsrc2=s=320x240:d=30 "
          "-vf format=yuv420p,hwupload,{},hwdownload,format=yuv420p -f framecrc -")


@dataclass(frozen=True)
class Program:
    name: str
    command: str
    environment: dict[str, str] = field(default_factory=dict)
    frames: str = "--frames 30-39"

    def judge(self, folder: Path, display: str) -> fidelity.Verdict:
        device = re.findall(r"deviceName *= (.*)", run(["vulkaninfo", "--summary"]).output)[0]
        words = [word.format(device=device, programs=PROGRAMS) for word in self.command.split()]
        with contextlib.ExitStack() as stack:
            environment = real_programs.environment(folder, display)
            if words[0].endswith(".exe"):
                environment |= stack.enter_context(wine_prefix(BUILD / "wine/sweep", display))
            verdict = fidelity.judge(words, ["--api", "Vulkan", *self.frames.split()], folder,
                                     environment | self.environment, repeat=3)
        return fidelity.with_jumps(verdict, folder, "Vulkan")


ALL = [
    Program("vkcube", "vkcube"),
    Program("vkd3d-gears", "vkd3d-gears"),
    Program("mpv", MPV + "gpu"),
    Program("mpv-next", MPV + "gpu-next"),
    *(Program(f"ffmpeg-{name}", FFMPEG.format(way),
              frames="--frames 30-49 --frame-end vkQueueSubmit")
      for name, way in (("blur", "gblur_vulkan"), ("placebo", "libplacebo=w=640:h=480"))),
    Program("zink-glxgears", "glxgears", ZINK),
    Program("zink-glmark2", "glmark2 -s 320x240 -b shadow:duration=600", ZINK),
    Program("zink-openarena", real_programs.OPENARENA.format("opengl2"), ZINK, "--frames 150-159"),
    Program("wine", "{programs}/d3d11_64.exe known", {"WINE_D3D_CONFIG": "renderer=vulkan,csmt=0"}),
    # Debian 12 lacks it.
    *(Program(f"vkmark-{scene}", f"vkmark --winsys xcb -s 320x240 -b {scene}:duration=600")
      for scene in ("desktop", "effect2d", "shading", "texture")
      if float(platform.freedesktop_os_release().get("VERSION_ID", "13")) > 12),
]
