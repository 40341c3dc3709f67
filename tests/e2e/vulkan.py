"""Serves the scenes of tests/programs/vulkan. They end each frame by waiting for the device."""

import re
import subprocess

import pytest

from tests.e2e.harness import STILLFRAME, Server, program

SCENES = program("vulkan_scenes")
OFFSCREEN = ["--frame-end", "vkDeviceWaitIdle"]
SMALL = ["--draws", 300, "--megabytes", 16]
LISTED = subprocess.check_output([SCENES, "--list"], text=True).splitlines()
NAMES = [pytest.param(name, marks=[pytest.mark.gpu] * (extensions != "0"))
         for name, extensions in map(str.split, LISTED)]
PRETENDING = {"VK_LAYER_PATH": str(program("layers")),
              "VK_INSTANCE_LAYERS": "VK_LAYER_STILLFRAME_pretend"}
VALIDATED = {"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation"}


class VulkanServer(Server):
    def request(self, route, method="GET", **options):
        path = route if route.startswith("/") else "/latest/Vulkan/" + route
        return super().request(path, method, **options)


def serve(stillframe, command, *arguments, **options):
    return stillframe.start(STILLFRAME, command, "--port", 0, *arguments, kind=VulkanServer,
                            **options)


def opened(stillframe, *scene, frames=("--frame", 4), **options):
    file = stillframe.capture(SCENES, *scene, name="-".join(map(str, scene)) + ".sfc",
                              options=[*frames, *OFFSCREEN])
    return serve(stillframe, "open", file, **options).push()


def color(server, draw, at):
    return server.image(f"FD/GetFrameBufferImage.png?draw={draw}").convert("RGB").getpixel(at)


def complaints(process):
    said = process.stdout + process.stderr
    return set(re.findall(r"Validation (?:Error|Warning): \[ (\S+) \]", said))
