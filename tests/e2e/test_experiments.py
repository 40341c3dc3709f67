"""Experiments change pictures and counters, can be undone, and never reach the program."""

import pytest

from tests.e2e import debugging
from tests.e2e.debugging import differing, history, numbers, serve
from tests.e2e.harness import program

fates, fixed_fates = debugging.fates, debugging.fixed_fates


@pytest.fixture
def trial(fates):
    yield fates
    fates.get("FD/Experiments/Reset")
    assert differing(fates) == 0


def pixel(server, x, y, draw=8):
    return numbers(server.xml(f"FD/Pixel.xml?draw={draw}&x={x}&y={y}").find("Pixel"), "r g b")


def any_samples(server, draw):
    row = server.xml(f"FP/DrawcallProfiler.xml={draw}").find("frame/DrawCall")
    return (row.findtext("SamplesPassed") or row.findtext("AnySamplesPassed")) != "0"


def replace(server, source, draw=2, stage="PS"):
    return server.request(f"FD/Experiments/ReplaceShader={stage}?draw={draw}", "POST", body=source)


def test_a_shader_is_replaced_however_it_was_saved(trial):
    source = trial.get("FD/Pipeline/PS/Shader.txt?draw=2").replace("tint.rgb", "tint.bgr")
    assert replace(trial, source.replace("\n", "\r\n").encode("utf-8-sig")).status == 200
    assert pixel(trial, 2, 125) == [0, 0, 1]
    assert trial.get("FD/Pipeline/PS/Shader.txt?draw=2") == source
    assert "Experiments are changing" in trial.get("FC/Fidelity.xml")
    assert trial.xml("FD/Experiments/Undo").find("Experiment") is None
    assert pixel(trial, 2, 125) == [1, 0, 0]


def test_a_compile_error_has_its_line_and_the_old_shader_stays(trial):
    lines = trial.get("FD/Pipeline/PS/Shader.txt?draw=2").splitlines()
    at = next(at for at, line in enumerate(lines) if "discard" in line)
    lines[at] = "discard <b>;"
    reply = replace(trial, "\n".join(lines).encode())
    assert reply.status == 400 and f"\nline {at + 1}: " in reply.text and "<b>" in reply.text
    assert "UTF-8" in replace(trial, "void".encode("utf-16")).text
    assert "no shader for GS" in replace(trial, b"void", stage="gs").text
    assert differing(trial) == 0


def test_a_draw_is_switched_off_for_pictures_counters_and_history(trial):
    trial.get("FD/Experiments/SwitchOff?draw=2")
    assert pixel(trial, 2, 125) == [0, 0, 0]
    assert pixel(trial, 60, 66) == [0, 1, 0]
    assert not any_samples(trial, 2)
    assert 2 not in history(trial, 41, 87)
    trial.get("FD/Experiments/Undo?id=" + trial.xml("FD/Experiments/List.xml")[0].get("id"))
    assert any_samples(trial, 2)


def test_a_state_changes_for_its_draw_alone(trial):
    assert not any_samples(trial, 6)
    trial.get("FD/Experiments/SetState?draw=6&name=cull_face_mode&value=back")
    trial.get("FD/Experiments/SetState?draw=3&name=GL_DEPTH_FUNC&value=GL_ALWAYS")
    assert pixel(trial, 60, 66, draw=3) == [0, 1, 0]
    assert pixel(trial, 2, 125) == [0, 1, 1] and any_samples(trial, 6)
    assert history(trial, 41, 87)[8].find("Fragment").get("result") == "depth"


def test_uniforms_and_block_members_change(trial):
    trial.get("FD/Experiments/SetUniform?draw=2&name=tint&value=0,%201,%201,%201")
    trial.get("FD/Experiments/SetUniform?draw=3&last=4&name=gain&value=0.2")
    assert pixel(trial, 2, 125) == [0, 1, 1]
    assert pixel(trial, 90, 40) == [0, 0.2, 0] and pixel(trial, 70, 90) == [0, 0, 0.2]
    assert pixel(trial, 1, 126, draw=14) == [-2, 0.25, 300]


def test_bad_experiments_are_refused(trial):
    for route, words in [("SetUniform?draw=2&name=tint&value=1,2", "4"),
                         ("SetUniform?draw=2&name=hue&value=1", "no uniform 'hue'"),
                         ("SetState?draw=2&name=GL_DEPTH_FUNC&value=GL_BACK", "GL_INVALID_ENUM"),
                         ("SetState?draw=2&name=GL_NOTHING&value=1", "no state"),
                         ("SwitchOff?draw=16", "0 to 15"), ("SwitchOff?draw=0", "1 to 15")]:
        assert words in trial.error("FD/Experiments/" + route, 400)
    assert "no experiment" in trial.error("FD/Experiments/Undo", 409)
    assert differing(trial) == 0


def test_a_list_that_is_switched_off_still_sets_its_state(fixed_fates):
    fixed_fates.get("FD/Experiments/SwitchOff?draw=4")
    assert pixel(fixed_fates, 40, 87, draw=6) == [1, 0, 0]
    assert pixel(fixed_fates, 72, 87, draw=6) == [0, 0, 1]
    assert pixel(fixed_fates, 66, 124, draw=6) == [0, 0, 1]


def test_a_textures_filter_changes(stillframe):
    server = serve(stillframe, "planted_bugs", "mipmaps")
    server.get("FD/Experiments/SetState?draw=3&name=GL_TEXTURE_MIN_FILTER&value=GL_NEAREST")
    mended = serve(stillframe, "planted_bugs", "mipmaps", "--mended")
    assert server.bytes("FC/Replayed.png") == mended.bytes("FC/Presented.png")


def test_the_program_and_the_next_capture_are_untouched(stillframe):
    server = stillframe.run(program("known_fragments")).push()
    server.get("FD/Experiments/SwitchOff?draw=2&last=8")
    shown = server.bytes("FC/Presented.png")
    assert differing(server) > 0
    server.get("FC/Capture")
    assert differing(server) == 0 and server.bytes("FC/Presented.png") == shown
