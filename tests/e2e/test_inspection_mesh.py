"""The mesh before and after the vertex stages, and that asking leaves no trace."""

import math

import pytest

from tests.e2e import inspection
from tests.e2e.harness import program
from tests.e2e.inspection import table, values
from tests.e2e.shaders import Script

modern, fixed = inspection.modern, inspection.fixed


def points(server, draw, stage, name, components="xy"):
    columns = table(server, f"FD/Mesh.csv?draw={draw}&stage={stage}")
    return list(zip(*(columns[f"{name}.{component}"] for component in components)))


def pixels(server, draw):
    """Where the output lies in a window of 128 pixels, from the bottom left."""
    return [(round((x / w + 1) * 64), round((y / w + 1) * 64))
            for x, y, w in points(server, draw, "output", "gl_Position", "xyw")]


def obj(server, query):
    return [line for line in server.get("FD/Mesh.obj?" + query).splitlines() if line[0] != "#"]


def test_indexed_and_instanced_input(modern):
    mesh = table(modern, "FD/Mesh.csv?draw=4")
    assert mesh["index"] == [0, 1, 2, 2, 1, 3] * 2
    assert mesh["instance"] == [0] * 6 + [1] * 6
    assert mesh["position.x"] == [0, 1, 0, 0, 1, 1] * 2
    assert mesh["tint.y"] == [0.2] * 12
    assert mesh["shift"] == [-1] * 6 + [0.5] * 6
    lines = obj(modern, "draw=4")
    assert (lines[5], lines[12:14]) == ("v 1 1 0", ["f 1 2 3", "f 4 5 6"])


def test_output_has_each_varying_and_comes_in_pages(modern):
    page = modern.xml("FD/Mesh.xml?draw=4&stage=output&first=11&count=5")
    assert [page.findtext(name) for name in ("Topology", "Primitives", "TotalRows")] == [
        "GL_TRIANGLES", "4", "12"]
    row, = (values(row) for row in page.findall("Row"))
    assert [float(part) for part in row.pop("shade").split(",")] == pytest.approx([1, 0.2, 0, 1])
    assert row == {"primitive": "3", "gl_Position": "1, 1, 0.5, 1", "number": "-4"}
    assert "from 0 to 11" in modern.error("FD/Mesh.xml?draw=4&first=12", 400)


def test_geometry_and_tessellation(modern):
    lines = points(modern, 8, "output", "gl_Position")
    assert lines == [(x, y + end) for x in (0, 1) for y in range(20) for end in (0, 1)]
    assert obj(modern, "draw=8&stage=output")[79:81] == ["v 0.5 10 0", "l 1 2"]
    patch = pixels(modern, 9)
    assert len(patch) == 8 * 3
    assert set(patch) == {(x, y) for x in (0, 32, 64) for y in (0, 32, 64)}


def test_a_draw_without_a_mesh_says_so(modern):
    assert "no vertices" in modern.error("FD/Mesh.xml?draw=1", 400)
    assert "stage=output" in modern.error("FD/Mesh.obj?draw=6", 400)
    assert "input, output" in modern.error("FD/Mesh.xml?draw=4&stage=middle", 400)


def test_immediate_mode(fixed):
    assert points(fixed, 2, "input", "gl_Vertex", "xyz") == [
        (0, 0, 0), (32, 0, 0), (32, 32, 0.5), (0, 32, 0)]
    assert points(fixed, 2, "input", "gl_Color") == [(1, 1)] + [(1, 0.2)] * 3
    assert points(fixed, 2, "input", "gl_MultiTexCoord0")[1] == (0.5, 0.25)
    assert obj(fixed, "draw=2")[4:] == ["f 1 2 3", "f 1 3 4"]
    assert set(pixels(fixed, 2)) == {(64, 0), (96, 0), (96, 32), (64, 32)}
    assert points(fixed, 7, "input", "gl_Vertex") == [(96, 32), (128, 32), (128, 64), (96, 64)]
    assert set(pixels(fixed, 7)) == {(96, 96), (128, 96), (128, 128), (96, 128)}


def test_client_arrays_and_array_elements(fixed):
    assert points(fixed, 3, "input", "gl_Vertex") == pixels(fixed, 3) == [
        (32, 32), (32, 0), (0, 32)]
    assert table(fixed, "FD/Mesh.csv?draw=4")["index"] == [3, 2, 1, 0]
    assert points(fixed, 4, "input", "gl_Vertex") == [(32, 32), (0, 32), (32, 0), (0, 0)]
    assert obj(fixed, "draw=4")[4:] == ["f 1 2 3", "f 3 2 4"]
    assert len(pixels(fixed, 4)) == 6


def test_display_lists(fixed):
    corners = [(0, 0), (64, 0), (32, 32), (32, 0), (0, 32)]
    assert points(fixed, 5, "input", "gl_Vertex") == corners
    assert pixels(fixed, 5) == [(x, y + 64) for x, y in corners]
    assert obj(fixed, "draw=5&stage=output")[5:] == ["l 1 2", "f 3 4 5"]


def test_an_assembly_program_gives_clipped_positions(fixed):
    assert set(pixels(fixed, 6)) == {(64, 64), (96, 64), (64, 96)}
    assert "after clipping" in fixed.xml("FD/Mesh.xml?draw=6&stage=output").findtext("Note")


def test_packed_formats_give_numbers(stillframe):
    server = stillframe.open(stillframe.capture(program("scenes"), "vertex_formats")).push()
    last = int(server.xml("FD/Stats.xml").findtext("TotalDrawCallCount"))
    for draw in range(2, last + 1):
        before = table(server, f"FD/Mesh.csv?draw={draw}")
        after = table(server, f"FD/Mesh.csv?draw={draw}&stage=output")
        assert not any(math.isnan(value) for column in before.values() for value in column)
        # Its shader passes the colour through, so the driver decodes what we do.
        for component in (name[-1] for name in before if name.startswith("tint.")):
            assert before["tint." + component] == pytest.approx(
                after["shade." + component], abs=1e-5)


@pytest.mark.parametrize("command", [
    ("known_state",), ("known_state", "--es"), ("known_fixed_state",),
    *(("scenes", scene) for scene in (
        "display_lists", "lighting", "transform_feedback", "separable_programs", "subroutines",
        "es2_client_arrays"))], ids=" ".join)
def test_asking_never_alters_a_later_replay(stillframe, command):
    server = stillframe.open(stillframe.capture(program(command[0]), *command[1:])).push()
    last = int(server.xml("FD/Stats.xml").findtext("TotalDrawCallCount"))
    picture = f"FD/GetFrameBufferImage.png?draw={last}"
    expected = server.bytes(picture)
    for draw in range(1, last + 1):
        for route in ("Pipeline/Pipeline.xml?", "Resources.xml?used=1&", "Pixel.xml?x=0&y=0&",
                      "Mesh.xml?", "Mesh.xml?stage=output&"):
            assert server.request(f"FD/{route}draw={draw}").status in (200, 400), route
            assert server.bytes(picture) == expected, f"after {route}draw={draw}"
    server.get("FD/Resources.xml")
    assert server.bytes("FC/Replayed.png") == server.bytes("FC/Presented.png")
    assert server.xml("FC/Fidelity.xml").findtext("DifferingPixels") == "0"


def test_an_output_that_is_never_written_costs_no_other(stillframe):
    script = Script("compatibility")
    unwritten = script.add(vertex="""
        #version 120
        attribute vec4 position;
        varying float absent, depth;
        void main() { depth = position.z; gl_Position = gl_TexCoord[2] = position; }""",
                           fragment="""
        #version 120
        varying float depth;
        void main() { gl_FragColor = vec4(depth); }""")
    placeless = script.add(vertex="""
        #version 330
        in vec4 position;
        out float depth;
        void main() { depth = position.z; }""")
    server = script.serve(stillframe)
    for draw in (unwritten, placeless):
        columns = table(server, f"FD/Mesh.csv?draw={draw}&stage=output")
        assert columns["depth"] == [0.5] * 6
        for name in ("gl_Position.z", "gl_TexCoord[2].z"):
            assert columns.get(name) == ([0.5] * 6 if draw == unwritten else None)
    assert "no gl_Position" in server.error(f"FD/Mesh.obj?draw={placeless}&stage=output", 400)
