"""Advice, errors, call stacks, and the eight planted bugs."""

import pytest

from tests.e2e import debugging
from tests.e2e.debugging import differing, findings, history, numbers, serve
from tests.e2e.harness import BUILD, ROOT, program
from tests.e2e.inspection import stage, values

fates, fixed_fates = debugging.fates, debugging.fixed_fates


def test_each_finding_is_on_its_draw(fates):
    found = findings(fates)
    assert [one for one in found if one[2] != "redundant-state"] == [
        (5, "warning", "wrote-nothing", "scissor"), (6, "warning", "wrote-nothing", "culled"),
        (7, "warning", "wrote-nothing", "discarded"), (9, "warning", "nan-output", "nan"),
        (10, "warning", "wrote-nothing", "off-screen"), (11, "warning", "wrote-nothing", "masked"),
        (12, "warning", "wrote-nothing", "empty"), (15, "error", "api-error", "GL_INVALID_ENUM"),
        (15, "warning", "stall", "read-back")]
    assert "beyond the far plane" in fates.get("FD/Advice.xml?draw=10")
    assert "at 128 pixels, such as x=96 y=127" in fates.get("FD/Advice.xml?draw=9")
    assert "already set: glDepthMask (1)." in fates.get("FD/Advice.xml?draw=12")
    assert (3, "note", "redundant-state", None) not in found
    assert differing(fates) == 0


def test_fixed_function(fixed_fates):
    assert findings(fixed_fates) == [(3, "warning", "wrote-nothing", "alpha")]
    assert differing(fixed_fates) == 0


def test_an_error_has_its_call_and_the_drivers_words(fates):
    call, = (one for one in fates.xml("FD/Messages.xml") if one.find("Error") is not None)
    assert (call.get("draw"), call.findtext("Error")) == ("15", "GL_INVALID_ENUM")
    assert "GL_INVALID_ENUM" in call.findtext("Message")
    assert call.findtext("Text") in fates.get("FC/CaptureLog.txt").splitlines()[
        int(call.get("line")) - 1]
    assert differing(fates) == 0


@pytest.mark.mesa
def test_the_players_driver_is_heard_too(fixed_fates):
    calls = fixed_fates.xml("FD/Messages.xml").findall("Call")
    assert calls and all(call.findtext("Text").startswith("glBufferSubData(") for call in calls)
    assert "GL_STATIC_DRAW" in calls[-1].findtext("Message") and calls[-1].get("draw") == "2"


def test_the_program_hears_nothing_of_our_listening(stillframe):
    result = stillframe("capture", "--frame", 2, "--keep-running", "-o", "a.sfc", "--",
                        program("known_fragments"), "--frames", 4)
    assert result.stdout == stillframe.bare(program("known_fragments"), "--frames", 4).stdout != ""


def test_call_stacks_come_on_request(stillframe):
    server = stillframe.run(program("known_fragments")).push()
    assert "FC/CallStacks=True" in server.error("FD/CallStack.xml?draw=2", 400)
    server.get("FC/CallStacks=True&Capture")
    frames = [one.text for one in server.xml("FD/CallStack.xml?draw=2").iter("Frame")]
    source = (ROOT / "tests/programs/frames/known_fragments.cpp").read_text().splitlines()
    line = next(at for at, text in enumerate(source, 1) if "glDrawArraysInstanced" in text)
    assert "drawLayers" in frames[0] and f"known_fragments.cpp:{line} " in frames[0]
    assert any(frame.startswith("main ") for frame in frames)
    assert "known_fragments.cpp" in server.xml("FD/Messages.xml?draw=15").findtext("Call/Frame")


def test_a_rebuilt_program_gives_no_false_names(stillframe):
    copy = stillframe.folder / "game"
    copy.write_bytes(program("known_fragments").read_bytes())
    copy.chmod(0o755)
    capture = stillframe.capture(copy, options=("--frame", 2, "--call-stacks"))
    copy.unlink()
    copy.symlink_to(program("planted_bugs"))
    frame = stillframe.open(capture).push().xml("FD/CallStack.xml?draw=2").findtext("Call/Frame")
    assert frame.startswith(f"? ({copy}+0x")


@pytest.mark.parametrize("bug, finding, words", [
    ("mipmaps", (3, "error", "incomplete-texture", "mips"), "glGenerateMipmap"),
    ("winding", (3, "warning", "wrote-nothing", "culled"), "mirrors"),
    ("stale_depth", (3, "warning", "wrote-nothing", "depth"), "Nothing in the frame has cleared"),
    ("framebuffer", (3, "error", "incomplete-framebuffer", "GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT"),
     "a format that cannot be drawn to"),
    ("feedback", (4, "error", "feedback-loop", None), "sampled at image (unit 0) and written as"),
    ("indices", (3, "error", "index-out-of-range", "vertices"), "element 4 of corner"),
    ("nan", (3, "warning", "nan-output", "nan"), "at 4096 pixels"),
])
def test_advice_names_the_planted_bug(stillframe, bug, finding, words):
    server = serve(stillframe, "planted_bugs", bug)
    assert finding in findings(server)
    assert words in server.get(f"FD/Advice.xml?draw={finding[0]}")


def test_a_uniform_given_to_the_wrong_program_is_found_by_its_pixel(stillframe):
    server = serve(stillframe, "planted_bugs", "wrong_program")
    assert numbers(history(server, 70, 40, "&draw=3")[3].find("Output")) == [0, 0, 0, 1]
    assert values(stage(server, "PS/Constants.xml?draw=3"))["tint"] == "0, 0, 0, 0"
    server.get("FD/Experiments/SetUniform?draw=3&name=tint&value=1,0.8,0,1")
    mended = serve(stillframe, "planted_bugs", "wrong_program", "--mended")
    assert server.bytes("FC/Replayed.png") == mended.bytes("FC/Presented.png")
    assert [one for one in findings(mended) if one[1] != "note"] == []


@pytest.mark.parametrize("script", ["black_sprite", "missing_sprite"])
def test_the_examples_mend_their_pictures(stillframe, script):
    result = stillframe.bare(ROOT / "examples" / script, env={"STILLFRAME_BUILD": str(BUILD)})
    assert result.returncode == 0 and "that of the mended program" in result.stdout, result.stdout
