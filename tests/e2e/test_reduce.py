"""A reduced capture is an ordinary one, is small, and still shows what was to be kept."""

import re
import signal
import subprocess

import pytest
from PIL import Image

from tests.e2e import faithful, test_scenes, vulkan
from tests.e2e.direct3d import scene
from tests.e2e.harness import BUILD, STILLFRAME, program
from tests.e2e.test_export import built, chosen, drawn
from tests.sweep.real_programs import OPENARENA

PICKY = {"LD_PRELOAD": str(BUILD / "tests/server/libpicky_driver.so")}


def reduced(stillframe, file, *keep, **options):
    """Returns the summary."""
    result = stillframe("reduce", file, "-o", "small.sfc", *keep, timeout=600, **options)
    assert result.returncode == 0 and "warning" not in result.stderr, result.stderr
    return result.stdout


def draws_left(summary):
    return int(re.search(r"^(\d+) draws? and", summary, re.MULTILINE)[1])


def check_pixel(stillframe, file, own, *options):
    """Keeps a pixel of the bare program's picture that has a rare colour."""
    counts = {color: count for count, color in own.getcolors(1 << 24)}
    at = min(((x, y) for x in range(1, own.width, 7) for y in range(1, own.height, 7)),
             key=lambda at: counts[own.getpixel(at)])
    summary = reduced(stillframe, file, "--pixel", "%d,%d" % at, *options)
    picture = faithful.check_replays(stillframe, "small.sfc", repeat=2)
    assert picture.getpixel(at) == own.getpixel(at)
    return summary, picture


def contents(file):
    """All that a capture holds, unpacked."""
    stored, plain, at = file.read_bytes(), b"", 16
    while size := int.from_bytes(stored[at + 8:at + 12], "little"):
        plain += subprocess.check_output(["zstd", "-d"], input=stored[at + 32:at + 32 + size])
        at += 32 + size
    return plain


@pytest.mark.sweep
def test_a_wall_of_openarena(stillframe):
    file = stillframe.capture(*OPENARENA.format("opengl1").split(), options=["--frame", 150])
    before = faithful.check_replays(stillframe, file, repeat=1)
    summary = reduced(stillframe, file, "--pixel", "100,150")
    small = stillframe.folder / "small.sfc"
    assert 1 <= len(faithful.draws_in(stillframe, small)) == draws_left(summary) <= 3
    assert small.stat().st_size < file.stat().st_size / 50
    after = faithful.check_replays(stillframe, small)
    assert after.getpixel((100, 150)) == before.getpixel((100, 150)) and after != before
    assert "reducer's own replay" in built(stillframe, small)
    faithful.check_same(drawn(stillframe), after)
    assert sum(len(file.read_text().splitlines())
               for file in (stillframe.folder / "out").glob("*.[ch]")) < 300


def test_a_crash_comes_down_to_its_calls_and_the_export_has_it(stillframe):
    file = stillframe.capture(program("changing_state"))
    assert re.search("died of SIGSEGV .* in glDrawArrays",
                     reduced(stillframe, file, "--crash", env=PICKY))
    assert "glDrawArrays, at draw 1" in stillframe("replay", "small.sfc", env=PICKY).stderr
    built(stillframe, "small.sfc")
    code = (stillframe.folder / "out/frame.c").read_text()
    for line in ("glDepthFunc(GL_GEQUAL)", "glEnable(GL_POLYGON_OFFSET_FILL)",
                 "glCullFace(GL_FRONT)", "glDrawArrays("):
        assert code.count(line) == 1
    assert len(code.splitlines()) < 60 and "glBindTexture" not in code
    assert stillframe.bare("out/frame", "out.ppm", env=PICKY).returncode == -signal.SIGSEGV
    drawn(stillframe)
    assert "neither crashes nor hangs" in stillframe("reduce", file, "-o", "x", "--crash").stderr


@pytest.mark.sweep
def test_a_hang(stillframe):
    summary = reduced(stillframe, stillframe.capture(program("changing_state")), "--crash",
                      "--player-timeout", 1, env=PICKY | {"HANG": "1"})
    assert "hung for 1 s" in summary and draws_left(summary) == 1


def test_a_lost_device(stillframe):
    file = stillframe.capture(vulkan.SCENES, "known", options=["--frame", 3, *vulkan.OFFSCREEN])
    losing = vulkan.PRETENDING | {"PRETEND_LOST_AT": "32"}
    summary = reduced(stillframe, file, "--crash", env=losing)
    assert "lost its device in vkCmdDraw" in summary and draws_left(summary) == 2
    assert "It is lost by draw 2" in stillframe("replay", "small.sfc", env=losing).stderr
    built(stillframe, "small.sfc")
    assert "the device was lost" in stillframe.bare("out/frame", env=losing).stderr


def test_strip_leaves_no_secret(stillframe):
    file = stillframe.capture(program("changing_state"), "--frames", 9, "--secret")
    own = faithful.own_picture(stillframe, [program("changing_state")], 3)
    summary, _ = check_pixel(stillframe, file, own, "--strip")
    assert contents(file).count(b"secret") >= 6 and b"changing_state" in contents(file)
    left = contents(stillframe.folder / "small.sfc")
    assert b"secret" not in left and b"changing_state" not in left and b"gl_Position" in left
    assert summary.count("glShaderSource") == 2 and re.search(r"texture \d+: ", summary)


def test_a_still_picture_is_not_taken_from_the_frame_before(stillframe):
    file = stillframe.capture(program("known_areas"), options=["--frames", "3-5"])
    own = faithful.own_picture(stillframe, [program("known_areas")], 5)
    summary, picture = check_pixel(stillframe, file, own)
    assert draws_left(summary) == 1 and picture.getpixel((64, 64)) != own.getpixel((64, 64))
    assert len(stillframe("frames", "small.sfc").stdout.split("\n\n")[0].splitlines()) <= 3


def test_the_users_command(stillframe):
    file = stillframe.capture(program("known_areas"))
    script = stillframe.folder / "has two draws"
    script.write_text(f'#!/bin/sh\n{STILLFRAME} replay "$1" && '
                      f'{STILLFRAME} replay "$1" --draw 2 -o seen.png\n')
    script.chmod(0o755)
    assert draws_left(reduced(stillframe, file, "--test", script)) == 2


@pytest.mark.parametrize("test, complaint", [
    ("echo no way; false", "not hold on the original: it exited with status 1, and printed: no"),
    ("rm once || { touch once; false; } #", "only at times: in 2 of 5 runs"),
    ('cmp frame.sfc "$1"', "not on a copy")])
def test_a_test_that_cannot_serve_is_reported_first(stillframe, test, complaint):
    result = stillframe("reduce", stillframe.capture(program("known_areas")), "-o", "small.sfc",
                        "--test", test)
    assert result.returncode == 1 and complaint in result.stderr
    assert not (stillframe.folder / "small.sfc").exists()


def test_an_early_end_saves_the_best_so_far(stillframe):
    file = stillframe.capture(program("changing_state"))
    result = stillframe("reduce", file, "-o", "timed.sfc", "--pixel", "9,9", "--time-limit", 0)
    assert result.returncode == 0 and "time limit" in result.stderr
    running = stillframe.start(STILLFRAME, "reduce", file, "-o", "stopped.sfc", "--test",
                               "test ! -e hold || sleep 100 #")
    running.wait_for_message("calls that change nothing")
    (stillframe.folder / "hold").touch()
    running.popen.send_signal(signal.SIGINT)
    assert running.wait() == 0 and "best so far" in running.stderr
    for name in ("timed.sfc", "stopped.sfc"):
        faithful.check_replays(stillframe, name, repeat=1)
    assert not stillframe.processes()


def test_wrong_calls(stillframe):
    file = stillframe.capture(program("known_areas"))
    for words, complaint in ((["-o", "a.sfc", "--pixel", "128,0"], "128 by 128"),
                             (["-o", "a.sfc", "--pixel", "3"], "a column and a row"),
                             (["-o", file, "--crash"], "the capture itself"),
                             (["-o", "a.sfc"], "--pixel")):
        result = stillframe("reduce", file, *words)
        assert result.returncode == 2 and complaint in result.stderr


def test_the_route(stillframe):
    server = stillframe.open(stillframe.capture(program("known_areas"))).push("FC")
    assert "Reduce.xml" in server.error("FC/Reduced.sfc", 409)
    assert "Kept: pixel 5,6" in server.xml("FC/Reduce.xml?x=5&y=6").findtext("Summary")
    (stillframe.folder / "small.sfc").write_bytes(server.bytes("FC/Reduced.sfc"))
    assert len(faithful.draws_in(stillframe, "small.sfc")) == 1


@pytest.mark.sweep
@pytest.mark.parametrize("name", test_scenes.NAMES)
def test_opengl_scene(stillframe, name):
    command = [test_scenes.SCENES, name]
    check_pixel(stillframe, stillframe.capture(*command),
                faithful.own_picture(stillframe, command, 3), "--strip")


@pytest.mark.parametrize("name", chosen(vulkan.NAMES))
def test_vulkan_scene(stillframe, name):
    command = [vulkan.SCENES, name, *vulkan.SMALL]
    file = stillframe.capture(*command, options=["--frames", "3-4", *vulkan.OFFSCREEN])
    known = vulkan.complaints(stillframe("replay", file, env=vulkan.VALIDATED))
    check_pixel(stillframe, file, faithful.own_picture(stillframe, command, 4), "--strip")
    assert vulkan.complaints(stillframe("replay", "small.sfc", env=vulkan.VALIDATED)) <= known
    assert b"GL_GOOGLE" not in contents(stillframe.folder / "small.sfc")


# Each try starts Wine.
@pytest.mark.sweep
@pytest.mark.parametrize("version, name", [(9, "shaders"), (10, "resources"), (11, "known")])
def test_direct3d(wine, version, name):
    command = scene(version, name)
    wine.bare("wine", *command, "--frames", 4, "--save", 4)
    file = wine.capture(*command, options=["--frame", 4])
    summary, _ = check_pixel(wine, file, Image.open(wine.folder / "own.ppm"), "--strip")
    assert 1 <= draws_left(summary) < int(re.search(r"of (\d+) draws", summary)[1])
    result = wine("export", "small.sfc", "-o", "out")
    assert result.returncode == 2 and "only OpenGL and Vulkan" in result.stderr
