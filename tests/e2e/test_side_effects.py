"""Stores, conditions, several targets and several contexts, on side_effects."""

import pytest

from tests.e2e.debugging import colors, findings, history, numbers, serve
from tests.e2e.harness import program
from tests.e2e.inspection import stage, table, values


@pytest.fixture(scope="module")
def server(module_stillframe):
    return serve(module_stillframe, "side_effects")


def test_a_block_that_only_atomics_use_is_shown_as_the_draw_leaves_it(server):
    group = stage(server, "PS/Buffers.xml?draw=6").find("Group")
    assert group.get("name") == "Tally"
    route = f"FD/Buffer.csv?id={values(group)['resource']}&format=pixels:uint&draw="
    assert [table(server, route + draw)["pixels"] for draw in "56"] == [[0], [1024]]


def test_history_has_the_store_but_not_the_other_targets_clear(server):
    events = history(server, 1, 126, "&draw=4")
    assert list(events) == [1, 3] and numbers(events[3].find("After")) == [0, 1, 0, 1]
    assert list(history(server, 1, 126, "&draw=4&output=1")) == [2]


def test_a_geometry_shaders_own_outputs_are_in_the_mesh(server):
    assert table(server, "FD/Mesh.csv?draw=4&stage=output")["corner"] == [0, 1, 2] * 2


def test_a_draw_that_is_held_back_marks_nothing(server):
    for name in ("depth", "stencil"):
        picture = f"FD/GetFrameBufferImage.png?draw=8&overlay={name}"
        assert (0, 255, 0) not in colors(server, picture)


def test_advice(server):
    assert [one for one in findings(server) if one[2] != "redundant-state"] == [
        (5, "warning", "wrote-nothing", "masked"), (7, "warning", "unbound-buffer", None),
        (8, "note", "wrote-nothing", "conditional"), (9, "warning", "stall", "compile")]


def test_going_back_from_any_draw_leaves_the_replay_exact_and_without_warnings(server):
    for draw in range(1, 10):
        server.get(f"FD/Pipeline/Pipeline.xml?draw={draw}")
        fidelity = server.xml("FC/Fidelity.xml")
        assert (fidelity.findtext("DifferingPixels"), fidelity.findall("Warning")) == ("0", [])


def test_an_atomic_whose_value_is_unused_is_not_blamed_for_an_experiments_pixels(server):
    server.get("FD/Experiments/SwitchOff?draw=9")
    fidelity = server.xml("FC/Fidelity.xml")
    server.get("FD/Experiments/Reset")
    assert fidelity.findtext("DifferingPixels") != "0"
    assert not any("atomic" in warning.text for warning in fidelity.findall("Warning"))


def test_the_chosen_subroutine_is_a_constant(stillframe):
    server = stillframe.open(stillframe.capture(program("scenes"), "subroutines")).push()
    assert "type='subroutine'" in server.get("FD/Pipeline/PS/Constants.xml?draw=2")
