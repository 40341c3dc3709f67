"""Faults that last one frame, caught with no frame number given. tests/programs/README.md describes
one_fault."""

import random
import re
import signal

import pytest

from tests.e2e.direct3d import scene
from tests.e2e.harness import STILLFRAME, program, resident_megabytes, wait_until


def steady(*options):
    return [program("one_fault"), *options]


def frame_for(name):
    return random.Random(name).randrange(50, 2000)


def catch(stillframe, when, command, status=0):
    """Returns the frame that set it off, and those that the capture holds."""
    result = stillframe("capture", *when, "-o", "f.sfc", "--", *command)
    assert result.returncode == status, result.stderr
    first, last = re.search(r"saved frames (\d+) to (\d+)", result.stderr).groups()
    frame = int(re.search(r"^frame (\d+)$", result.stdout, re.M)[1])
    return frame, range(int(first), int(last) + 1)


def first_cause(stillframe):
    listed = stillframe("frames", "f.sfc")
    assert listed.returncode == 0, listed.stderr
    return listed.stdout.split("Where its time went:\n")[1].split("By kind")[0]


@pytest.mark.parametrize("fault, cause", [
    ("uniform", r"draw \d+, glDrawArrays: PS tint is 1, 0, 1, 1, where they have 0, 0, 1, 1\n\n"),
    ("missing", r"it lacks what they draw as draws \d+ and \d+: glDrawArrays.*\n\n")])
def test_a_flicker_is_caught_and_explained(stillframe, fault, cause):
    at = frame_for(fault)
    frame, kept = catch(stillframe, ["--on-flicker"],
                        steady("--frames", 2000, "--fault", fault, "--at", at))
    assert frame == at and at - 1 in kept and kept[-1] == at + 1
    assert stillframe("replay", "f.sfc").returncode == 0
    report = stillframe("diff", "f.sfc", "--frames", f"{at - 1},{at}").stdout
    assert re.search(f"What sets frame {at} apart .*\n  {cause}", report), report


@pytest.mark.parametrize("fault, cause", [
    ("link", "compiling and linking shaders: gl(LinkProgram|CompileShader)"),
    ("read-back", "read-backs: glReadPixels"),
    ("own-code", r"the program's own code: before eglSwapBuffers|own code: before glGetError")])
def test_a_stutter_is_caught_and_explained(stillframe, fault, cause):
    at = frame_for(fault)
    frame, kept = catch(stillframe, ["--slower-than", 600, "--last", 5, "--call-stacks"],
                        steady("--frames", 2000, "--fault", fault, "--at", at))
    assert frame == kept[-1] == at and len(kept) >= 5
    causes = first_cause(stillframe)
    assert re.search(cause, causes.splitlines()[0]), causes
    assert re.search(r"\n +at .*one_fault.cpp:\d+" if fault != "own-code" else r"\n +at ", causes)


def test_motion_and_a_cut_set_nothing_off(stillframe):
    result = stillframe("capture", "--on-flicker", "-o", "f.sfc", "--",
                        *steady("--frames", 1000, "--fault", "cut", "--at", 500))
    assert result.returncode == 1 and "before any frame set off" in result.stderr
    assert not (stillframe.folder / "f.sfc").exists()


def test_a_snapshot_is_no_slow_frame(stillframe):
    file = stillframe.capture(program("big_textures"), "--megabytes", 400, options=("--frame", 4))
    server = stillframe.open(file).push("FC")
    times = [line.split() for line in server.get("FC/CaptureTimes.txt").splitlines()]
    with_snapshot = (int(times[-1][2]) - int(times[0][1])) / 1e6
    assert float(server.xml("FC/Frames.xml")[0].get("time")) < with_snapshot / 2


def test_the_programs_own_call_saves_what_came_before(stillframe):
    frame, kept = catch(stillframe, ["--last", 200, "--on-trigger"],
                        steady("--frames", 2000, "--trail", "--fault", "trigger", "--at", 777))
    assert frame == kept[-1] == 777 and 200 <= len(kept) < 700
    assert stillframe("replay", "f.sfc").returncode == 0


def test_it_can_be_armed_late(stillframe):
    result = stillframe("capture", "--slower-than", 600, "--after", 60, "-o", "f.sfc", "--",
                        *steady("--frames", 20, "--fault", "own-code", "--at", 5))
    assert result.returncode == 1 and not (stillframe.folder / "f.sfc").exists()
    frame, _ = catch(stillframe, ["--slower-than", 600, "--after", 0.1],
                     steady("--sleep", 10, "--fault", "own-code", "--at", 300))
    assert frame == 300


def test_over_http_beside_an_ordinary_capture(stillframe):
    server = stillframe.run(*steady("--trail")).push()
    assert "FC/Last=N" in server.error("FC/SaveLast", 409)
    server.get("FC/Last=10")
    start = server.frames()
    wait_until(lambda: server.frames() > start + 20, "frames")
    server.get("FC/Capture")
    assert server.xml("FC/Fidelity.xml").findtext("Exact") == "TRUE"
    server.get("FC/SaveLast")
    frames = server.xml("FC/Frames.xml")
    assert len(frames) >= 10 and frames[-1].get("index") == str(server.frames())
    assert server.xml("FC/Fidelity.xml").findtext("Exact") == "TRUE"
    assert len(server.xml("FC/Captures.xml")) == 2


def test_an_alarm_makes_one_capture(stillframe):
    server = stillframe.run(*steady("--sleep", 5), options=["--slower-than", 1]).push("FC")
    server.wait_for_message("too slow")
    wait_until(lambda: server.frames() > 50, "frames")
    assert len(server.xml("FC/Captures.xml")) == 1
    assert (server.get("FC/SlowerThan"), server.get("FC/Last")) == ("0", "2")


def test_memory_stays_within_its_budget(stillframe):
    server = stillframe.run(*steady("--frames", 10**6), options=["--last", 5000, "--keep-mb", 4])
    server.push("FC")
    before = resident_megabytes(server.popen.pid)
    wait_until(lambda: server.frames() > 3000, "frames")
    assert resident_megabytes(server.popen.pid, "VmHWM") < before + 16
    wait_until(lambda: server.request("FC/SaveLast").status == 200, "a whole frame")
    kept = len(server.xml("FC/Frames.xml"))
    assert f"Only {kept} of the 5000 frames" in server.get("FC/Info.xml")


def test_a_frame_that_does_not_fit_is_refused(stillframe):
    result = stillframe("capture", "--last", 2, "--on-trigger", "--keep-mb", 1, "-o", "f.sfc", "--",
                        *steady("--ballast", 1024))
    assert result.returncode == 1 and "not even one frame fits into 1 MB" in result.stderr


@pytest.mark.parametrize("when", [["--frame", 70], ["--frames", "60-80"], ["--on-flicker"]])
def test_a_crash_in_the_driver_is_saved(stillframe, when):
    result = stillframe("capture", *when, "-o", "f.sfc", "--",
                        *steady("--frames", 99, "--fault", "crash", "--at", 70))
    assert result.returncode == 1 and "SIGSEGV" in result.stderr
    last_call = re.search(r"frame 70: unfinished: the program ended within (\w+)", result.stderr)[1]
    assert last_call in ("glDrawElements", "glFinish")
    server = stillframe.open("f.sfc").push()
    assert last_call in server.get("FC/CaptureLog.txt").splitlines()[-1]
    assert server.xml("FC/Frames.xml")[-1].get("draws") == "6"
    picture = server.image("FC/Replayed.png?frame=70").convert("RGB")
    assert [picture.getpixel(at) for at in ((96, 48), (36, 112))] == [(0, 255, 0), (255, 255, 0)]
    if when[0] != "--frame":
        assert "frame 69: 0 pixels differ" in stillframe("replay", "f.sfc").stdout


def test_a_killed_program_leaves_its_frames_open(stillframe):
    server = stillframe.run(*steady("--fault", "kill", "--at", 40), options=["--last", 3])
    server.wait_for_message("still open")
    last = server.push().xml("FC/Frames.xml")[-1]
    assert (last.get("index"), last.get("end"), last.get("lastCall"), last.get("draws")) == \
        ("40", "between-calls", "glBindTexture", "5")


@pytest.mark.parametrize("end", ["_exit", "exec"])
def test_a_sudden_end_that_is_meant_is_no_crash(stillframe, end):
    server = stillframe.run(*steady("--fault", end, "--at", 40), options=["--last", 3])
    assert server.wait() == 0 and "capture" not in server.stderr


def test_an_interrupted_wait_leaves_no_file(stillframe):
    waiting = stillframe.start(STILLFRAME, "capture", "--on-flicker", "-o", "f.sfc", "--",
                               *steady())
    wait_until(lambda: "one_fault" in stillframe.processes().values(), "the program")
    waiting.popen.send_signal(signal.SIGINT)
    assert waiting.wait() == 1 and not (stillframe.folder / "f.sfc").exists()


def test_a_full_disk_spares_the_program(stillframe):
    command = steady("--frames", 60, "--ballast", 2048, "--fault", "trigger", "--at", 30)
    bare = stillframe.bare(*steady("--frames", 60))
    result = stillframe.bare("sh", "-c", 'trap "" XFSZ; ulimit -f 8192; exec "$@"', "sh",
                             STILLFRAME,
                             "run", "--port", 0, "--last", 2, "--", *command)
    assert result.returncode == 0 and "cannot write" in result.stderr
    assert result.stdout == bare.stdout != ""


@pytest.mark.parametrize("version, fault, cause", [
    (9, "--uniform", "D3DRS_TEXTUREFACTOR is"),
    pytest.param(10, "--missing", "it lacks what they draw", marks=pytest.mark.sweep),
    (11, "--uniform", r"draw \d+, Draw: .* is .*1, 0, 1, 1")])
def test_a_flicker_in_direct3d(wine, version, fault, cause):
    command = [*scene(version, "one_fault"), "--frames", 400, fault, 333]
    assert catch(wine, ["--on-flicker"], command)[0] == 333
    report = wine("diff", "f.sfc", "--frames", "332,333")
    assert report.stderr == "" and re.search(f"frame 333 apart .*\n.*{cause}", report.stdout)


@pytest.mark.parametrize("version, call", [
    pytest.param(9, "SetTransform", marks=pytest.mark.sweep), (11, "ClearRenderTargetView")])
def test_a_stutter_and_a_crash_in_direct3d(wine, version, call):
    command = [*scene(version, "one_fault", 32), "--frames", 400]
    assert catch(wine, ["--slower-than", 500], [*command, "--link", 222])[0] == 222
    assert re.search(r"compiling and linking shaders: .*Create\w+Shader", first_cause(wine))
    assert catch(wine, ["--last", 3], [*command, "--crash", 111], status=1)[0] == 111
    assert re.search(rf"111 .* ended within \w+::{call}", wine("frames", "f.sfc").stdout)
    assert "frame 110: 0 pixels differ" in wine("replay", "f.sfc").stdout
