"""Every GL feature, one scene at a time."""

import array
import shutil
import subprocess
import sys

import pytest

from tests.e2e import faithful
from tests.e2e.harness import STILLFRAME, program

SCENES = program("scenes")
# What no capture can hold, and the call that its warning must name.
FOREIGN = {"stray_level": "glGetTexImage", "lost_buffer": "glDeleteBuffers",
           "wrong_target": "glBeginConditionalRender", "unwritten_color": "draw buffer 0"}
NAMES = [name for name in subprocess.check_output([SCENES, "--list"], text=True).split()
         if name not in FOREIGN and name != "es1_state"]


def test_opengl_es_1(stillframe):
    faithful.check_faithful_if_possible(stillframe, [SCENES, "es1_state"], "eglMakeCurrent")


@pytest.mark.parametrize("name", NAMES)
def test_scene(stillframe, name):
    faithful.check_faithful(stillframe, [SCENES, name])


@pytest.mark.parametrize("name", NAMES)
def test_first_frames(stillframe, name):
    """Here the set-up is among the frame's calls, where in later frames it is in the snapshot."""
    file = stillframe.capture(SCENES, name, options=["--frames", "1-3"])
    result = stillframe("replay", file, "--repeat", 2)
    assert (result.returncode, result.stdout) == (0, "".join(
        f"frame {frame}: 0 pixels differ\n" for frame in (1, 2, 3))), result.stderr


@pytest.mark.parametrize("first, last", [(1, 1), (1, 3), (2, 2), (2, 3)])
def test_a_range_of_draws_within_a_feedback(stillframe, first, last):
    def greens(draw):
        """The shader gives vertex N the green fract(0.11 N)."""
        values = array.array("f", server.bytes(f"FD/Buffer.bin?id=buffer:1&draw={draw}"))
        return list(values[5:9 * 8:8])

    file = stillframe.capture(SCENES, "long_feedback", options=["--draws", f"{first}-{last}"])
    server = stillframe.open(file).push()
    assert server.xml("FC/Fidelity.xml").findtext("Exact") == "TRUE"
    calls = server.xml("FD/DrawCallList.xml").findall("drawcall/parameters")
    assert [call.text for call in calls] == [
        f"GL_TRIANGLES, {6 + 3 * draw}, 3" for draw in range(first, last + 1)]
    for triangles in range(first - 1, last + 1):
        assert greens(triangles - first + 1) == pytest.approx(
            [0.11 * (9 + at) % 1 if at < 3 * triangles else 0 for at in range(9)], abs=1e-5)


def test_a_renderbuffer_that_was_read_can_get_new_storage(stillframe):
    """Freed memory is overwritten here, so that a use of our destroyed context shows."""
    faithful.check_unchanged(stillframe, [SCENES, "resized_renderbuffer"],
                             env={"MALLOC_PERTURB_": "165"})


def test_rounding_that_a_driver_hides_is_named(stillframe):
    result = stillframe("replay", stillframe.capture(SCENES, "lighting", options=["--frame", 121]))
    assert result.returncode == 0 or "rotated in earlier frames" in result.stderr


@pytest.mark.parametrize("name", FOREIGN)
def test_what_cannot_be_captured_is_named(stillframe, name):
    file = faithful.check_unchanged(stillframe, [SCENES, name])
    fidelity = stillframe.open(file).push().xml("FC/Fidelity.xml")
    named = any(FOREIGN[name] in warning.text for warning in fidelity.findall("Warning"))
    # Only some drivers misread a stray level, or drop a list's condition.
    assert named or (name != "lost_buffer" and fidelity.findtext("Exact") == "TRUE")


@pytest.mark.parametrize("name", ["known_areas", "markers", "big_textures", "call_bound"])
def test_whole_frames(stillframe, name):
    small = ["--megabytes", 16, "--draws", 300]
    faithful.check_faithful(stillframe, [program(name), *small])


def test_invalid_calls_show_their_errors(stillframe):
    server = stillframe.open(stillframe.capture(SCENES, "invalid_calls")).push()
    assert "GL_INVALID_" in server.get("FC/CaptureLog.txt")


@pytest.mark.parametrize("name", ["recreated_objects", "reused_names"])
def test_replays_use_flat_memory(stillframe, name):
    file = stillframe.capture(SCENES, name)
    measure = ("import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
               "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)")
    few, many = (int(stillframe.bare(sys.executable, "-c", measure, STILLFRAME, "replay", file,
                                     "--repeat", repeat).stdout.split()[-1])
                 for repeat in (20, 220))
    assert few > 50, "the player, which loads the driver, was not among those measured"
    assert many < few + 20


@pytest.mark.mesa
@pytest.mark.parametrize("executable, env, cause", [
    ("heaven_x64", {}, "heaven_x64"),
    ("plain", {"MESA_EXTENSION_OVERRIDE": "-GL_ARB_shader_clock"}, "MESA_EXTENSION_OVERRIDE")])
def test_driver_workarounds_are_matched_or_named(stillframe, executable, env, cause):
    command = [shutil.copy(SCENES, stillframe.folder / executable), "driver_workarounds"]
    usual = faithful.own_picture(stillframe, [SCENES, "driver_workarounds"], 3)
    assert faithful.own_picture(stillframe, command, 3, env) != usual, "no workaround applied"
    result = stillframe("replay", stillframe.capture(*command, env=env))
    assert result.returncode == 0 or cause in result.stderr


@pytest.mark.mesa
def test_a_difference_is_put_down_to_a_colour_that_no_shader_writes(stillframe):
    file = stillframe.capture(SCENES, "unwritten_color")
    said = stillframe("replay", file, env={"LP_NO_RAST": "1"}).stderr
    assert "no colour for draw buffer 0" in said and "draw buffer 1" not in said


@pytest.mark.mesa
@pytest.mark.parametrize("name, blamed", [("reset_counter", False), ("compute", True)])
def test_an_atomic_is_blamed_only_if_its_value_is_used(stillframe, name, blamed):
    result = stillframe("replay", stillframe.capture(SCENES, name), env={"LP_NO_RAST": "1"})
    assert result.returncode == 1 and ("A shader calls atomic" in result.stderr) == blamed


@pytest.mark.mesa
def test_a_driver_that_draws_nothing_is_found_out(stillframe):
    file = stillframe.capture(SCENES, "samplers")
    result = stillframe("replay", file, env={"LP_NO_RAST": "1"})
    assert result.returncode == 1 and int(result.stdout.split()[0]) > 1000


def test_going_back_from_the_middle_spares_a_second_surface(stillframe):
    server = stillframe.open(stillframe.capture(program("scenes"), "two_surfaces")).push()
    for draw in (1, 0):
        server.get(f"FD/Pixel.xml?x=1&y=1&draw={draw}")
    assert server.xml("FC/Fidelity.xml").findtext("DifferingPixels") == "0"
