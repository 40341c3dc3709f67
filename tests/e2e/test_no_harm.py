"""The program does, and ends, as it would without Stillframe."""

import shutil
import signal

import pytest

from tests.e2e.harness import STILLFRAME, program, wait_until

HABITS = program("habits")
SAVED = "".join(f"{line}\n" for line in range(25))


def running(stillframe, habit):
    server = stillframe.run(HABITS, habit)
    wait_until(lambda: "ready" in server.stdout, "the program")
    return server


def test_ctrl_c_waits_for_a_program_that_saves(stillframe):
    server = running(stillframe, "saves_slowly")
    server.popen.send_signal(signal.SIGINT)
    assert server.wait() == 0 and "waiting for" in server.stderr
    assert (stillframe.folder / "saved.txt").read_text() == SAVED


def test_capture_waits_for_a_program_that_saves(stillframe):
    stillframe.capture(HABITS, "saves_slowly")
    assert (stillframe.folder / "saved.txt").read_text() == SAVED


def test_only_a_second_ctrl_c_kills(stillframe):
    server = running(stillframe, "goes_on")
    server.popen.send_signal(signal.SIGINT)
    server.wait_for_message("waiting for")
    server.popen.send_signal(signal.SIGINT)
    assert server.wait() == 128 + signal.SIGKILL and "killing" in server.stderr


def test_capture_kills_after_its_timeout(stillframe):
    result = stillframe("capture", "--frame", 2, "--timeout", 3, "-o", "a.sfc", "--",
                        HABITS, "goes_on")
    assert result.returncode == 0 and "killing" in result.stderr and "--timeout" in result.stderr


def test_closing_a_launched_program_kills_only_when_asked_again(stillframe):
    server = stillframe.serve("--allow-launch")
    pid = server.xml(f"/inject?app={HABITS}&args=goes_on").findtext("PID")
    wait_until(lambda: "ready" in server.get(f"/LaunchedOutput.txt={pid}"), "the program")
    assert "again" in server.error(f"/Close={pid}", 409)
    assert server.xml("/Launched.xml").findtext("Program/Running") == "TRUE"
    server.get(f"/Close={pid}")
    assert server.xml("/Launched.xml").find("Program") is None


def test_a_program_whose_main_thread_has_left_ends(stillframe):
    server = stillframe.run(HABITS, "leaves_main")
    assert (server.wait(), server.stdout) == (0, "drawn\n")


@pytest.mark.parametrize("frame", [1, 3])
def test_errors_are_the_programs_own(stillframe, frame):
    bare = stillframe.bare(HABITS, "asks_for_errors_late")
    assert bare.stdout.count("libabsent.so") == 5 and "5 messages" in bare.stdout
    hooked = stillframe("capture", "--frame", frame, "--keep-running", "-o", "a.sfc", "--",
                        HABITS, "asks_for_errors_late")
    assert (hooked.returncode, hooked.stdout) == (0, bare.stdout)


def test_a_step_is_one_frames_time_however_slow_the_frame(stillframe):
    server = stillframe.run(HABITS, "slow_frames").push()
    server.get("TC?Speed=0")
    server.get("FC/Capture")
    seen = len(server.stdout.split())
    for _ in range(2):
        server.get("StepFrame")
    wait_until(lambda: len(server.stdout.split()) == seen + 2, "two more frames")
    assert server.stdout.split()[seen:] == ["17", "17"]


def test_a_program_that_never_presents_is_told_what_ends_its_frames(stillframe):
    result = stillframe("capture", "--frame", 3, "-o", "a.sfc", "--", HABITS, "never_presents")
    assert result.returncode == 1 and "--frame-end glReadPixels" in result.stderr


def test_osmesa_is_refused_by_name(stillframe):
    result = stillframe("capture", "--frame", 3, "--frame-end", "glFinish", "-o", "a.sfc", "--",
                        HABITS, "osmesa")
    assert result.returncode == 1 and "OSMesa" in result.stderr


def test_a_static_launcher_is_not_told_that_it_cannot_be_hooked(stillframe):
    result = stillframe("capture", "--frame", 2, "-o", "a.sfc", "--", program("static_launcher"),
                        program("known_areas"))
    assert result.returncode == 0 and "cannot be hooked" not in result.stderr


def test_a_linux_program_may_be_called_exe(stillframe):
    shutil.copy(program("known_areas"), stillframe.folder / "solver.exe")
    result = stillframe.bare(STILLFRAME, "capture", "--frame", 2, "-o", "a.sfc", "--",
                             "./solver.exe")
    assert result.returncode == 0, result.stderr
