"""Stepping through OpenGL's geometry and tessellation shaders, and those given as SPIR-V."""

import pytest

from tests.e2e.harness import program
from tests.e2e.shaders import Script, Trace

FRAME = Script("core")
VERTICES = """
    #version 450
    out float number;
    void main() { gl_Position = vec4(0, 0, 0, 1); number = gl_VertexID + 100 * gl_InstanceID; }"""
FRAGMENTS = "#version 450\nout vec4 colour;\nvoid main() { colour = vec4(1); }"

EMITTED = FRAME.add("draw 6 3", vertex=VERTICES, fragment=FRAGMENTS, geometry="""
    #version 450
    layout(triangles, invocations = 2) in;
    layout(triangle_strip, max_vertices = 3) out;
    in float number[];
    void main() {
        for (int i = 0; i < 3; ++i) {
            gl_Position = vec4(number[i], gl_InvocationID, 0, 1);
            EmitVertex();
        }
        float share = 1.0 / (number[0] - 3.0);
    }""")

PATCHES = FRAME.add("draw-patches 6", vertex=VERTICES, fragment=FRAGMENTS, control="""
    #version 450
    layout(vertices = 2) out;
    in float number[];
    out float twice[];
    patch out float sum;
    void main() {
        twice[gl_InvocationID] = 2 * number[gl_InvocationID];
        barrier();
        if (gl_InvocationID == 0)
            return;
        sum = twice[0] + twice[1];
        gl_TessLevelOuter = float[](2, 2, 2, 2);
        gl_TessLevelInner[0] = gl_TessLevelInner[1] = 2;
    }""", evaluation="""
    #version 450
    layout(quads) in;
    in float twice[];
    patch in float sum;
    void main() {
        gl_Position = vec4(gl_TessCoord.xy, twice[gl_PrimitiveID], sum);
    }""")


@pytest.fixture(scope="module")
def server(module_stillframe):
    return FRAME.serve(module_stillframe)


def test_a_geometry_shader(server):
    trace = Trace(server, EMITTED, "stage=GS&primitive=1&invocation=1")
    assert trace.history("gl_Position") == ["3, 1, 0, 1", "4, 1, 0, 1", "5, 1, 0, 1"]
    assert [trace.inputs[f"number[{at}]"] for at in range(3)] == ["3", "4", "5"]
    assert "no invocation 2" in server.error(
        f"FD/ShaderTrace.xml?draw={EMITTED}&stage=GS&invocation=2", 400)
    assert "no tessellation control shader" in server.error(
        f"FD/ShaderTrace.xml?draw={EMITTED}&stage=HS", 400)


def test_an_infinity_in_a_geometry_shader_is_found(server):
    found = server.xml(f"FD/ShaderNaN.xml?draw={EMITTED}").findall("NotFinite")
    assert [(one.get("stage"), one.get("line"), one.get("primitive")) for one in found] == [
        ("GS", "10", "1")]


def test_a_control_shader_with_a_barrier(server):
    assert Trace(server, PATCHES, "stage=HS&primitive=1").lines == [7, 8, 9, 10]
    trace = Trace(server, PATCHES, "stage=HS&primitive=1&invocation=1")
    assert (trace.history("twice[1]"), trace.history("sum")) == (["8"], ["14"])
    assert {name for name in trace.inputs if name.startswith("number")} == {
        "number[0]", "number[1]", "number[2]"}


def test_an_evaluation_shader_counts_by_its_coordinates(server):
    assert [Trace(server, PATCHES, f"stage=DS&primitive=1&invocation={at}").outputs["gl_Position"]
            for at in (0, 1, 8)] == ["0, 0, 8, 14", "0.5, 0, 8, 14", "1, 1, 8, 14"]
    assert "from 0 to 8" in server.error(
        f"FD/ShaderTrace.xml?draw={PATCHES}&stage=DS&invocation=9", 400)


def test_shaders_given_as_spirv(stillframe):
    server = stillframe.open(stillframe.capture(program("scenes"), "spirv")).push()
    corner = Trace(server, 2, "vertex=1")
    assert corner.story[0] == (5, {"uv": "1, 0"})  # a line of the source that it carries
    pixel = Trace(server, 2, "x=70&y=64")
    assert pixel.uniforms["tint"] == "0.9, 0.7, 0.1, 1" and not pixel.warnings
    shader = server.xml("FD/Pipeline/PS/Shader.xml?draw=2").find(".//Shader")
    assert "OpSpecConstant" in shader.findtext("Disassembly")
    before = server.image("FD/GetFrameBufferImage.png?draw=2").getpixel((70, 64))
    edited = shader.findtext("Source").replace("color = ", "color = vec4(0, 1, 0, 1) * tint; //")
    assert server.request("FD/Experiments/ReplaceShader=PS?draw=2", "POST",
                          body=edited.encode()).status == 200
    after = server.image("FD/GetFrameBufferImage.png?draw=2").getpixel((70, 64))
    assert before != after and after[0] == 0 and after[1] in (178, 179)


@pytest.mark.parametrize("version", ["150", "150 compatibility", "400", "450 compatibility"])
def test_built_in_inputs_in_each_version(stillframe, version):
    script = Script("compatibility")
    draw = script.add("draw 3", vertex=f"""
        #version {version}
        void main() {{ gl_Position = vec4(gl_VertexID); }}""", geometry=f"""
        #version {version}
        layout(triangles) in;
        layout(points, max_vertices = 3) out;
        void main() {{
            for (int i = 0; i < 3; ++i) {{ gl_Position = gl_in[i].gl_Position; EmitVertex(); }}
        }}""")
    trace = Trace(script.serve(stillframe), draw, "stage=GS")
    assert trace.inputs["gl_in[2].gl_Position"] == trace.history("gl_Position")[2] == "2, 2, 2, 2"
