"""The capture key, stillframe.h, call stacks and --fixed-step under stillframe.exe, for OpenGL and
Vulkan."""

import pytest

from tests.e2e import faithful
from tests.e2e.harness import program, wait_until

LONG = pytest.mark.windows
CASES = [("OpenGL", "known_areas_32.exe", []),
         pytest.param("OpenGL", "known_areas_64.exe", [], marks=LONG),
         pytest.param("Vulkan", "vulkan_scenes_32.exe", ["recreated", "--window"], marks=LONG),
         ("Vulkan", "vulkan_scenes_64.exe", ["recreated", "--window"])]


@pytest.mark.parametrize("api, name, words", CASES)
def test_a_program_asks_for_its_own_capture_with_stacks(exe, api, name, words):
    command = [program(name), *words, "--ask-in", 5]
    file = exe.capture(*command, options=["--on-trigger", "--call-stacks"])
    faithful.check_same(faithful.check_replays(exe, file.name, repeat=1),
                        faithful.own_picture(exe, ["wine", *command], 6))
    server = exe.open(file.name)
    server.get(f"/latest/{api}/PushLayer=FC&PushLayer=FD")
    assert server.xml(f"/latest/{api}/FC/Info.xml").findtext("Frame") == "6"
    stack = [one.text for one in server.xml(f"/latest/{api}/FD/CallStack.xml?draw=2").iter("Frame")]
    assert f"{name}+0x" in stack[0] and any("kernel32" in frame.lower() for frame in stack)


@LONG
@pytest.mark.parametrize("api, name, words", CASES)
def test_f12_takes_a_capture(exe, api, name, words):
    server = exe.run(program(name), *words)
    server.get(f"/latest/{api}/PushLayer=FC")
    title = "^Scene$" if api == "OpenGL" else "vulkan_scenes"
    window = exe.bare("xdotool", "search", "--sync", "--onlyvisible", "--name",
                      title).stdout.split()[-1]

    def press(key):
        exe.bare("xdotool", "mousemove", "--window", window, 20, 20, "windowfocus", "--sync",
                 window, "sleep", 0.3, "key", key, "sleep", 0.3)
        return len(server.xml(f"/latest/{api}/FC/Captures.xml"))
    assert press("F11") == 0
    wait_until(lambda: press("F12"), "a capture")
