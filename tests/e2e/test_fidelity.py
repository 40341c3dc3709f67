"""The replay check fails where it should, although the window's pixels match."""

import pytest

from tests.e2e import faithful
from tests.e2e.harness import program

SCENES = program("scenes")


def opened(stillframe, *scene):
    return stillframe.open(stillframe.capture(SCENES, *scene)).push()


@pytest.mark.mesa
def test_a_target_that_is_never_shown_is_checked(stillframe):
    result = stillframe("replay", stillframe.capture(SCENES, "wrong_target"))
    assert result.returncode == 1
    assert result.stdout == "0 pixels differ\nnot exact: unlike the program's: texture:1\n"
    assert "glBeginConditionalRender" in result.stderr


def test_an_exact_frame_says_how_much_was_checked_and_warns_of_nothing(stillframe):
    fidelity = opened(stillframe, "stencil_reference").xml("FC/Fidelity.xml")
    assert (fidelity.findtext("Exact"), fidelity.findtext("CheckedResources")) == ("TRUE", "2")
    assert fidelity.findall("Warning") == []


def test_what_a_draw_uses_and_the_capture_lacks_is_named_in_every_view(stillframe):
    server = opened(stillframe, "lost_buffer")
    fidelity = server.xml("FC/Fidelity.xml")
    lost = fidelity.findtext("MissingResource")
    assert (fidelity.findtext("DifferingPixels"), fidelity.findtext("Exact")) == ("0", "FALSE")
    assert any("left over" in warning.text for warning in fidelity.findall("Warning"))
    marked = [one.get("id") for one in server.xml("FD/Resources.xml").findall("Resource")
              if one.find("LeftOut") is not None]
    assert marked == [lost]
    for route in (f"Buffer.xml?id={lost}", "Mesh.xml?draw=1", "ShaderTrace.xml?draw=1&vertex=0"):
        assert "no fault of the program" in server.error("FD/" + route, 400)
    assert [one.get("kind") for one in server.xml("FD/Advice.xml").iter("Finding")] == [
        "not-captured"]


def test_a_still_picture_that_is_drawn_again_is_not_called_left_over(stillframe):
    result = stillframe("replay", stillframe.capture(program("known_areas")))
    assert (result.returncode, result.stderr) == (0, "")


def test_buffers_whose_names_are_given_out_again(stillframe):
    faithful.check_faithful(stillframe, [SCENES, "deleted_buffers"],
                            env={"force_gl_names_reuse": "true"})


@pytest.mark.mesa
def test_drivers_with_an_old_glsl(stillframe):
    for version, glsl in (("3.1", "140"), ("2.1", "120")):
        env = {"MESA_GL_VERSION_OVERRIDE": version, "MESA_GLSL_VERSION_OVERRIDE": glsl}
        faithful.check_faithful(stillframe, [program("glx_windows"), "no_viewport"], env=env)


@pytest.mark.gpu
def test_bindless_textures(stillframe):
    server = stillframe.open(faithful.check_faithful(stillframe, [program("bindless")])).push()
    assert server.xml("FC/Fidelity.xml").findtext("Exact") == "TRUE"
    assert [one for one in server.xml("FD/Advice.xml") if one.get("severity") == "error"] == []
