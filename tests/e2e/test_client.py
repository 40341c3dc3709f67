"""The client with the real server, worked by its keys and judged by what is on the screen."""

import time

import pytest
from PIL import ImageGrab

from tests.e2e.harness import BUILD, program, wait_until

CLIENT = BUILD / "bin" / "stillframe-client"
EXACT_BADGE = (0x1e, 0x7a, 0x3c)
LAST_QUAD = (255, 255, 0)  # of known_areas, as is the next
FIRST_QUAD = (255, 0, 0)


@pytest.fixture
def shows(display):
    def check(colour):
        counts = ImageGrab.grab(xdisplay=display).convert("RGB").getcolors(2**24)
        return any(seen == colour and count > 50 for count, seen in counts)
    return check


def press(stillframe, key):
    result = stillframe.bare("xdotool", "search", "--sync", "--onlyvisible", "--name",
                             "^Stillframe$", "windowfocus", "--sync", "key", key, "sleep", 0.2)
    # A window that a key closes is gone before the key's release.
    assert result.returncode == 0 or key == "ctrl+q", result.stderr


def press_until(stillframe, key, condition, what):
    """A key does nothing until the client has heard from the server."""
    def attempt():
        press(stillframe, key)
        deadline = time.monotonic() + 5
        while not (met := condition()) and time.monotonic() < deadline:
            time.sleep(0.1)
        return met
    wait_until(attempt, what)


def test_it_opens_a_file_and_steps_through_it(stillframe, shows):
    client = stillframe.start(CLIENT, stillframe.capture(program("known_areas")))
    wait_until(lambda: shows(EXACT_BADGE) and shows(LAST_QUAD), "the picture")
    press(stillframe, "alt+Left")
    wait_until(lambda: shows(FIRST_QUAD) and not shows(LAST_QUAD), "the draw before")
    press(stillframe, "ctrl+q")
    assert client.wait() == 0


def test_it_launches_a_program_and_ends_it(stillframe, shows):
    client = stillframe.start(CLIENT, "--", "sh", "-c", 'echo $$; exec "$0"',
                              program("known_areas"))
    pid = wait_until(lambda: client.stdout.strip(), "the program")
    press_until(stillframe, "F12", lambda: shows(EXACT_BADGE), "the capture")
    press(stillframe, "ctrl+q")
    assert client.wait() == 0
    assert stillframe.bare("test", "-e", f"/proc/{pid}").returncode == 1


def test_it_profiles_and_resumes_another_servers_capture(stillframe, shows):
    server = stillframe.run(program("known_areas"), options=["--capture-frame", 2])
    stillframe.start(CLIENT, f"127.0.0.1:{server.port}")
    wait_until(lambda: shows(EXACT_BADGE), "the capture")
    press(stillframe, "ctrl+r")
    server.wait_for_message("FP/Profiler.xml 200")
    press(stillframe, "F5")
    wait_until(lambda: server.frames() > 5, "the program to resume")


def test_wrong_calls(stillframe):
    assert stillframe.bare(CLIENT, "--frame", 3).returncode == 2
    result = stillframe.bare(CLIENT, env={"DISPLAY": "", "QT_QPA_PLATFORM": ""})
    assert result.returncode == 1 and "no display" in result.stderr
