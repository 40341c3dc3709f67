"""Advice on misuses that raise no error, its grouping and ranking, and `stillframe advice`."""

import json

import pytest

from tests.e2e.debugging import findings, serve
from tests.e2e.harness import program


def barrier(name):
    return 3, "warning", "missing-barrier", f"GL_{name}_BARRIER_BIT"


SHORT_STRIDE = 2, "warning", "short-stride", None
READ_BACK = 3, "warning", "stall", "read-back"
MISUSES = {
    "misspelt": ((3, "warning", "ignored-uniform", "misspelt"), '"Tint" at location -1'),
    "unset": ((2, "warning", "ignored-uniform", "unset"), "vec3 tint is 0"),
    "stride": (SHORT_STRIDE, "first and second span 20 bytes, but the stride is 12"),
    "stride_0": (SHORT_STRIDE, "span 20 bytes"),
    "stride_alike": (SHORT_STRIDE, "span 24 bytes"),
    "stride_in_floats": (SHORT_STRIDE, "first takes 16 bytes, but its stride is 4"),
    "integer": ((2, "error", "attribute-type", "integer"), "glVertexAttribIPointer"),
    "float": ((2, "error", "attribute-type", "float"), "takes bone as floats"),
    "stored_vertices": (barrier("VERTEX_ATTRIB_ARRAY"), "shift uses buffer:"),
    "stored_block": (barrier("SHADER_STORAGE"), "a shader of draw 2"),
    "stored_under_if": (barrier("SHADER_STORAGE"), "Data uses"),
    "stored_before_atomics": (barrier("SHADER_STORAGE"), "Data uses"),
    "stored_image": (barrier("TEXTURE_FETCH"), "uses texture:"),
    "stored_command": (barrier("COMMAND"), "indirect uses"),
    "stored_and_read": (barrier("BUFFER_UPDATE"), "glGetBufferSubData uses"),
    "views": ((2, "error", "feedback-loop", None), "written as color0"),
    "compile": ((2, "warning", "stall", "compile"), "glCompileShader (2), glLinkProgram (1)"),
    "upload": ((2, "warning", "stall", "upload"), "4.0 MiB are uploaded"),
    "crowd": ((43, "warning", "wrote-nothing", "culled"), "is culled"),
    "list": ((2, "warning", "wrote-nothing", "unknown"), "display list")}


def grave(server):
    return [one for one in findings(server) if one[1] != "note" and one != READ_BACK]


@pytest.mark.parametrize("name", MISUSES)
def test_a_misuse_is_the_first_finding_and_its_mended_twin_has_none(stillframe, name):
    expected, words = MISUSES[name]
    server = serve(stillframe, "misuses", name)
    assert grave(server) == [expected]
    assert words in server.xml("FD/Advice.xml").find("Finding").text
    assert grave(serve(stillframe, "misuses", name, "--mended")) == []


def test_what_is_not_examined_is_named(stillframe):
    server = serve(stillframe, "misuses", "list", "--mended")
    assert findings(server) == [(2, "note", "not-examined", "display-list")]
    assert "glEnable" in server.get("FD/Advice.xml")


def test_hidden_draws_are_one_note_at_the_end(stillframe):
    server = serve(stillframe, "misuses", "crowd")
    assert [[one.get(name) for name in ("draw", "severity", "cause", "count", "draws")]
            for one in server.xml("FD/Advice.xml")] == [
        ["43", "warning", "culled", None, None], ["3", "note", "depth", "30", "3-32"]]
    assert [int(one.get("draw")) for one in server.xml("FD/Advice.xml?all=1")] == [
        43, *range(3, 33)]
    assert [one.get("cause") for one in server.xml("FD/Advice.xml?draw=20")] == ["depth"]


def test_the_command_groups_and_fails_only_on_an_error(stillframe):
    crowd = stillframe.capture(program("misuses"), "crowd", name="crowd.sfc")
    result = stillframe("advice", crowd)
    assert result.returncode == 0, result.stderr
    assert [line for line in result.stdout.splitlines() if line[:1].strip()] == [
        "warning: wrote-nothing (culled) at draw 43:",
        "note: wrote-nothing (depth) 30 times, at draws 3-32; the first:",
        "0 errors, 1 warning, 30 notes."]
    result = stillframe("advice", "--json", stillframe.capture(program("misuses"), "integer"))
    assert result.returncode == 1
    assert [(one["draw"], one["severity"], one["kind"])
            for one in json.loads(result.stdout)["findings"]] == [(2, "error", "attribute-type")]
    assert stillframe("advice").returncode == 2


@pytest.mark.mesa
def test_a_context_without_queries_is_not_said_to_draw_nothing(stillframe):
    found = findings(serve(stillframe, "scenes", "es1_state"))
    assert (2, "note", "not-examined", "no-queries") in found
    assert "wrote-nothing" not in [kind for _, _, kind, _ in found]
