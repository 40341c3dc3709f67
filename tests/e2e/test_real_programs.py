"""One frame of each main real program. `scripts/sweep programs` takes more, and replays longer."""

import pytest

from tests.e2e.debugging import differing, findings, history
from tests.sweep import fidelity, real_programs

GAMES = [real for real in real_programs.MAIN if real.name.startswith(("neverball", "openarena"))]


@pytest.mark.parametrize("real", [real for real in real_programs.MAIN if real not in GAMES],
                         ids=lambda real: real.name)
def test_a_frame_replays_exactly(real, tmp_path, display):
    verdict = real.judge(real.frames[1], tmp_path, display, repeat=3)
    assert verdict.kind == fidelity.EXACT, verdict.detail


@pytest.mark.parametrize("real", GAMES, ids=lambda real: real.name)
def test_a_game_answers_every_question_and_still_replays_exactly(real, stillframe, display):
    server = stillframe.open(real.capture(real.frames[1], stillframe.folder, display)).push()
    assert differing(server) == 0
    assert [one for one in findings(server) if one[1] == "error"] == []
    events = history(server, 300, 300)
    event = [one for one in events.values() if one.get("result") == "passed"][-1]
    shown = server.image("FC/Presented.png").getpixel((300, 300))[:3]
    assert tuple(round(float(event.find("After").get(name)) * 255) for name in "rgb") == shown
    assert not [one.text for each in events.values() for one in each.findall("Warning")
                if "cannot be trusted" in one.text]

    draw = int(server.xml("FD/Stats.xml").findtext("TotalDrawCallCount")) // 2
    for route in ["Pipeline/Pipeline.xml?", "Resources.xml?", "Texture.xml?id=depth&",
                  "Mesh.csv?", "Mesh.obj?stage=output&", "Outline.xml?", "Messages.xml?"]:
        server.get(f"FD/{route}draw={draw}")
    plain = server.bytes(f"FD/GetFrameBufferImage.png?draw={draw}")
    for name in ("draw", "wireframe", "depth", "stencil", "overdraw", "nan"):
        assert server.bytes(f"FD/GetFrameBufferImage.png?draw={draw}&overlay={name}") != plain
    assert server.bytes(f"FD/GetFrameBufferImage.png?draw={draw}") == plain

    server.get(f"FD/Experiments/SwitchOff?draw=2&last={draw}")
    assert differing(server) > 0
    server.get("FD/Experiments/Undo")
    assert differing(server) == 0
