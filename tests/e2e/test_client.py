"""The client with the real server: the Qt Test scenarios of tests/client, and then the command
itself, worked by its keys and judged by what is on the screen."""

import re
import signal
from pathlib import Path

import pytest
from PIL import ImageGrab

from tests.e2e.harness import BUILD, ROOT, program, wait_until

CLIENT = BUILD / "bin" / "stillframe-client"
SCENARIOS = re.findall(r"^    void (\w+)\(\);", (ROOT / "tests/client/scenarios.h").read_text(),
                       re.MULTILINE)
BESIDE_THUMBNAILS = (200, 0, 1280, 1024)
EXACT_BADGE = (0x1e, 0x7a, 0x3c)
LAST_QUAD = (255, 255, 0)  # of known_areas, as is the next
FIRST_QUAD = (255, 0, 0)


@pytest.fixture
def shows(display):
    def check(colour):
        counts = ImageGrab.grab(BESIDE_THUMBNAILS, xdisplay=display).convert("RGB").getcolors(2**24)
        return any(seen == colour and count > 50 for count, seen in counts)
    return check


def press(stillframe, key, title="Stillframe$"):
    # In one command, a key that closes its window would never be released.
    for words in (("search", "--sync", "--onlyvisible", "--name", title, "windowfocus", "--sync"),
                  ("sleep", 0.2, "key", key, "sleep", 0.2)):
        result = stillframe.bare("xdotool", *words)
        assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_scenario(stillframe, scenario):
    result = stillframe.bare(BUILD / "tests/client/client_scenarios", scenario,
                             env={"QT_QPA_PLATFORM": "xcb"}, timeout=280)
    assert result.returncode == 0 and f"::{scenario}()" in result.stdout, result.stdout


def test_it_opens_a_file_and_steps_through_it(stillframe, shows):
    client = stillframe.start(CLIENT, stillframe.capture(program("known_areas")))
    wait_until(lambda: shows(EXACT_BADGE) and shows(LAST_QUAD), "the picture")
    press(stillframe, "alt+Left")
    wait_until(lambda: shows(FIRST_QUAD) and not shows(LAST_QUAD), "the draw before")
    press(stillframe, "ctrl+q")
    assert client.wait() == 0


def test_it_launches_a_program_and_ends_it(stillframe, shows):
    client = stillframe.start(CLIENT, "--env", "WORD=a b", "--cwd", "/", "--capture-frame", 3,
                              "--", "sh", "-c", 'echo "$$,$WORD,$PWD"; exec "$0"',
                              program("known_areas"))
    pid, *rest = wait_until(lambda: client.stdout.strip(), "the program").split(",")
    assert rest == ["a b", "/"]
    wait_until(lambda: shows(EXACT_BADGE), "the capture")
    press(stillframe, "ctrl+q")
    press(stillframe, "alt+d", "^Save first")
    assert client.wait() == 0
    assert stillframe.bare("test", "-e", f"/proc/{pid}").returncode == 1


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_ending_the_client_ends_a_program_that_resists(stillframe, ending):
    client = stillframe.start(CLIENT, "--", "sh", "-c", 'trap "" TERM HUP INT; echo $$; "$0"',
                              program("known_areas"))
    pid = wait_until(lambda: client.stdout.strip(), "the program")
    client.popen.send_signal(ending)
    wait_until(lambda: not Path(f"/proc/{pid}/cwd").exists() and not stillframe.processes(),
               "all to end")


def test_it_profiles_and_resumes_another_servers_capture(stillframe, shows):
    server = stillframe.run(program("known_areas"), options=["--capture-frame", 2])
    stillframe.start(CLIENT, f"127.0.0.1:{server.port}")
    wait_until(lambda: shows(EXACT_BADGE), "the capture")
    press(stillframe, "ctrl+r")
    server.wait_for_message(r"Profiler.xml\S* 200")
    press(stillframe, "F5")
    wait_until(lambda: server.frames() > 5, "the program to resume")


def test_the_server_keeps_the_programs_output_only_if_asked(stillframe):
    script = ["sh", "-c", r'printf "out \377\n"; echo err >&2; exec "$0"', program("known_areas")]
    server = stillframe.run(*script, options=["--serve-output"])
    wait_until(lambda: server.get("/output.txt").lower() == "out \\xff\nerr\n", "the output")
    assert server.stdout.endswith("\nerr\n")
    assert "--serve-output" in stillframe.run(*script).error("/output.txt", 409)


def test_wrong_calls(stillframe):
    for words in (["--frame", 3], ["a", "b"], ["--"], ["--cwd", "/"], ["--env", "A", "--", "true"],
                  ["--capture-frame", "x", "--", "true"]):
        assert stillframe.bare(CLIENT, *words).returncode == 2, words
    result = stillframe.bare(CLIENT, env={"DISPLAY": "", "QT_QPA_PLATFORM": ""})
    assert result.returncode == 1 and "no display" in result.stderr
