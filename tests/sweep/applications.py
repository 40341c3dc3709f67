"""Big programs: an editor, engines, a toolkit, a video pipeline and browsers. Each starts in a
copy of setups/, and has no network."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tests.sweep import fidelity
from tests.sweep.real_programs import environment

OFFLINE = ["unshare", "--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]
NO_BUS = {"DBUS_SESSION_BUS_ADDRESS": "disabled:", "DBUS_SYSTEM_BUS_ADDRESS": "disabled:"}


@dataclass(frozen=True)
class Application:
    name: str
    command: str
    when: str
    variables: Mapping[str, str] = field(default_factory=dict)

    def judge(self, folder: Path, display: str, repeat: int) -> fidelity.Verdict:
        shutil.copytree(Path(__file__).with_name("setups"), folder, dirs_exist_ok=True)
        verdict = fidelity.judge(self.command.split(), [*self.when.split(), "--timeout", "200"],
                                 folder, {**environment(folder, display), **NO_BUS,
                                          **self.variables}, repeat, within=OFFLINE)
        verdict = fidelity.with_jumps(verdict, folder)
        needless = verdict.kind == fidelity.EXACT and verdict.detail
        return fidelity.Verdict(fidelity.EXACT_BUT_WARNED, verdict.detail) if needless else verdict


BLENDER = "blender --factory-startup -noaudio --window-geometry 0 0 640 480 --python turntable.py"
GODOT = "godot3 --audio-driver Dummy --path godot --video-driver "

ALL = [
    Application("blender", BLENDER, "--frame 8", {"SHADING": "SOLID"}),
    Application("blender-eevee", BLENDER, "--frame 10", {"SHADING": "MATERIAL"}),
    Application("godot-gles3", GODOT + "GLES3", "--frame 15"),
    Application("godot-gles2", GODOT + "GLES2", "--frame 15"),
    Application("minetest", "/usr/games/minetest --config minetest.conf --world world --name one "
                "--go", "--after 20"),
    Application("java2d", "java -Dsun.java2d.opengl=True Bars.java",
                "--frame 10 --frame-end glFlush"),
    Application("gstreamer", "gst-launch-1.0 --quiet videotestsrc pattern=ball ! "
                "video/x-raw,format=I420,width=320,height=240,framerate=5/1 ! glupload ! "
                "glcolorconvert ! gleffects effect=glow ! glfiltercube ! glimagesink",
                "--frame 10"),
    Application("chromium-gles", "chromium --no-sandbox --no-first-run --user-data-dir=chromium "
                "--password-store=basic --ignore-gpu-blocklist --use-gl=angle --use-angle=gles-egl "
                "--window-size=640,480 --window-position=0,0 rings.html", "--frame 40 --linger 60"),
    Application("firefox-es", "firefox-esr --offline --no-remote --profile firefox --width 640 "
                "--height 480 rings.html", "--frame 60 --linger 60"),
]
