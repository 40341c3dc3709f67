"""Real windows: X11 and Wayland, several at once, changing size, and the capture key."""

import pytest

from tests.e2e import faithful
from tests.e2e.harness import STILLFRAME, program, wait_until

WINDOWS = program("glx_windows")


@pytest.mark.parametrize("case, size", [("resize", (200, 150)), ("no_viewport", (173, 91))])
def test_glx_window(stillframe, case, size):
    file = faithful.check_faithful(stillframe, [WINDOWS, case])
    assert faithful.check_replays(stillframe, file, repeat=1).size == size


@pytest.mark.parametrize("case", ["late_resize", "both_buffers", "pixmap"])
def test_what_only_a_window_system_has(stillframe, case):
    faithful.check_faithful(stillframe, [WINDOWS, case])


@pytest.mark.parametrize("case", ["accumulation", "multisampled"])
def test_buffers_that_only_some_drivers_give_a_window(stillframe, case):
    faithful.check_faithful_if_possible(stillframe, [WINDOWS, case], "Expected a visual")


def test_the_frame_in_which_a_window_grows(stillframe):
    file = stillframe.capture(WINDOWS, "resize", options=["--frame", 3])
    faithful.check_same(faithful.check_replays(stillframe, file),
                        faithful.own_picture(stillframe, [WINDOWS, "resize"], 3))


def test_a_front_buffer_that_is_flushed(stillframe):
    faithful.check_faithful(stillframe, [WINDOWS, "front_buffer"],
                            options=["--frame-end", "glFlush"])


def test_egl_in_an_x11_window(stillframe):
    faithful.check_faithful(stillframe, [program("egl_x11_window")])


def test_wayland(stillframe):
    env = {"XDG_RUNTIME_DIR": str(stillframe.temporary), "DISPLAY": ""}
    weston = stillframe.start("weston", "--backend=headless-backend.so", "--socket=wayland-test",
                              "--shell=kiosk-shell.so", "--no-config", "--idle-time=0", env=env)
    wait_until(lambda: (stillframe.temporary / "wayland-test").exists() or weston.returncode,
               "weston")
    faithful.check_faithful(stillframe, [program("wayland_window")],
                            env={**env, "WAYLAND_DISPLAY": "wayland-test"})


def test_two_windows_leave_the_program_unchanged(stillframe):
    faithful.check_replays(stillframe, faithful.check_unchanged(stillframe, [WINDOWS, "two"]))


def listed_windows(server):
    wait_until(lambda: server.frames() > 4, "both windows to present")
    return [window.findtext("ID") for window in server.xml("FC/Windows.xml").findall("Window")]


def test_each_window_can_be_chosen_while_running(stillframe):
    server = stillframe.run(WINDOWS, "two").push()
    sizes = set()
    for window in listed_windows(server):
        server.get(f"FC?Window={window}")
        server.get("FC/Capture")
        assert server.xml("FC/Fidelity.xml").findtext("DifferingPixels") == "0"
        sizes.add(server.image("FC/Presented.png").size)
    assert sizes == {(160, 100), (90, 120)}


def test_each_window_can_be_chosen_on_the_command_line(stillframe):
    server = stillframe.run(WINDOWS, "two").push()
    windows = listed_windows(server)
    server.get("/Shutdown")
    server.wait()
    sizes = set()
    for window in windows:
        file = stillframe.capture(WINDOWS, "two", options=["--frame", 3, "--window", window])
        sizes.add(faithful.check_replays(stillframe, file).size)
    assert sizes == {(160, 100), (90, 120)}


@pytest.mark.parametrize("name", ["via_libgl", "egl_x11_window", "via_sdl", "via_qt"])
def test_f12_in_the_window_takes_a_capture(stillframe, name):
    tool = stillframe.start(STILLFRAME, "capture", "--on-trigger", "-o", "key.sfc", "--",
                            program(name))

    # xdotool lists none if one goes while it looks.
    def windows():
        found = stillframe.bare("xdotool", "search", "--onlyvisible", "--maxdepth", 1, "--name", "")
        return found.stdout.split()

    # With no window manager, keys go to the window under the pointer.
    def press(key):
        window = wait_until(windows, "a list of the windows")[-1]
        stillframe.bare("xdotool", "mousemove", "--window", window, 20, 20, "windowfocus", window,
                        "keydown", key, "sleep", 0.2, "keyup", key, "sleep", 0.2)
        return tool.returncode is not None

    assert not any(press("F11") for _ in range(3))
    wait_until(lambda: press("F12"), "the capture")
    assert tool.returncode == 0
    faithful.check_replays(stillframe, stillframe.folder / "key.sfc", repeat=1)
