"""Choosing the fragment, vertex or invocation, and what is said where there is no trace."""

import pytest

from tests.e2e.shaders import PIXEL, Script, Trace

FRAME = Script("core")


@pytest.fixture(scope="module")
def server(module_stillframe):
    return FRAME.serve(module_stillframe)


def refusal(server, draw, place=PIXEL):
    return server.error(f"FD/ShaderTrace.xml?draw={draw}&{place}", 400)


DEPTH_SHADER = """
    #version 450
    out vec4 colour;
    void main() { colour = vec4(gl_FragCoord.z, gl_PrimitiveID, 0, 1); }"""
LAYERS = FRAME.add("enable depth", "draw 18", "disable depth", fragment=DEPTH_SHADER)


def test_the_fragment_that_won_is_the_default(server):
    won = Trace(server, LAYERS)
    assert (won.summary["fragment"], won.outputs) == ("1", {"colour": "0.25, 2, 0, 1"})
    assert [(one.get("primitive"), one.get("result")) for one in won.xml.findall("Fragment")] == [
        ("0", "passed"), ("2", "passed"), ("4", "depth")]
    assert Trace(server, LAYERS, PIXEL + "&primitive=4").outputs == {"colour": "0.5, 4, 0, 1"}
    assert Trace(server, LAYERS, PIXEL + "&fragment=0").outputs == {"colour": "0.75, 0, 0, 1"}
    assert "Give one of: 0, 2, 4" in refusal(server, LAYERS, PIXEL + "&primitive=1")


def test_a_sample_can_be_chosen(stillframe):
    script = Script("core 4")
    draw = script.add(fragment="""
        #version 450
        out vec4 colour;
        void main() { colour = vec4(gl_SampleID, 0, 0, 1); }""")
    server = script.serve(stillframe)
    for sample in (0, 3):
        trace = Trace(server, draw, f"{PIXEL}&sample={sample}")
        assert (trace.summary["samples"], trace.outputs) == ("4", {"colour": f"{sample}, 0, 0, 1"})
    assert "no sample 4" in refusal(server, draw, PIXEL + "&sample=4")


INDEXED = FRAME.add("draw 6 3", "elements", vertex="""
    #version 450
    in vec4 position;
    out Data { flat ivec2 ids; } data;
    void main() {
        data.ids = ivec2(gl_VertexID, gl_InstanceID);
        gl_Position = position * 2.0;
    }""", fragment="""
    #version 450
    in Data { flat ivec2 ids; } data;
    out vec4 colour;
    void main() { colour = vec4(data.ids, 0, 1); }""")
INSTANCED = INDEXED - 1


def test_a_vertex_is_a_row_of_the_mesh(server):
    trace = Trace(server, INDEXED, "vertex=1")
    assert trace.story == [(5, {"data.ids": "7, 0"}), (6, {"gl_Position": "2, -2, -1, 2"})]
    assert trace.inputs["position"] == "1, -1, -0.5, 1"
    assert set(trace.compared) == {"data.ids", "gl_Position"}
    for place in ("vertex=16", "vertex=4&instance=2"):
        assert Trace(server, INSTANCED, place).outputs["data.ids"] == "4, 2"
    assert "from 0 to 17" in refusal(server, INSTANCED, "vertex=18")


MIRRORED = FRAME.add("enable cull", "draw 6", "disable cull", "draw 6", geometry="""
    #version 450
    layout(triangles) in;
    layout(triangle_strip, max_vertices = 3) out;
    out float made;
    void main() {
        for (int i = 0; i < 3; ++i) {
            made = 7.0;
            gl_Position = gl_in[i].gl_Position * vec4(-1, 1, 1, 1);
            EmitVertex();
        }
    }""", fragment="""
    #version 450
    in float made;
    out vec4 colour;
    void main() { colour = vec4(made, gl_FrontFacing, 0, 1); }""")


def test_the_stages_on_either_side_of_a_geometry_shader(server):
    assert Trace(server, MIRRORED).outputs == {"colour": "7, 0, 0, 1"}
    assert Trace(server, MIRRORED, "vertex=1").outputs == {"gl_Position": "1, -1, 0.5, 1"}
    assert "it is culled before its shader runs" in refusal(server, MIRRORED - 1)


COMPUTE = FRAME.add("dispatch 2 2 1", compute="""
    #version 450
    layout(local_size_x = 4) in;
    layout(std430, binding = 0) buffer Numbers { float numbers[]; };
    shared float row[4];
    void main() {
        uint at = gl_GlobalInvocationID.y * 8u + gl_GlobalInvocationID.x;
        row[gl_LocalInvocationIndex] = numbers[at];
        barrier();
        float next = row[(gl_LocalInvocationIndex + 1u) % 4u];
        numbers[at + 32u] += next;
    }""")


def test_an_invocation_sees_its_group_and_changes_no_later_replay(server):
    for _ in range(2):
        trace = Trace(server, COMPUTE, "invocation=7,1")
        # The frame before has added 12 to the 47 that was there.
        assert trace.story == [(6, {"at": "15"}), (7, {"row[3]": "15"}), (8, {}),
                               (9, {"next": "12"}), (10, {"numbers[47]": "71"})]
    assert "from 0,0,0 to 7,1,0" in refusal(server, COMPUTE, "invocation=8")
    assert "Trace it with invocation=" in refusal(server, COMPUTE)


FROM_BINARY = FRAME.add(link="link binary", fragment=DEPTH_SHADER + " // no other has this text")


def test_a_binary_that_the_same_run_made_has_its_source(server):
    assert Trace(server, FROM_BINARY, "x=10&y=20").summary["end"] == "finished"


def test_each_obstacle_has_its_own_message(server):
    assert "does not cover pixel 100,100" in refusal(server, LAYERS, "x=100&y=100")
    assert "there is no pixel 128,0" in refusal(server, LAYERS, "x=128&y=0")
    assert "glClear, which runs no shader" in refusal(server, 1)
    assert "Give either" in refusal(server, LAYERS, PIXEL + "&vertex=0")
    assert "goes only with vertex=" in refusal(server, LAYERS, PIXEL + "&instance=0")


def counting_to(turns, body):
    return FRAME.add("dispatch 1 1 1", compute=f"""
        #version 450
        layout(local_size_x = 1) in;
        layout(std430, binding = 0) buffer Numbers {{ float zero; int result; }};
        void main() {{
            int sum = 0;
            for (int i = int(zero); i < {turns}; ++i) {{
                {body}
            }}
            result = sum;
        }}""")


LONG = counting_to(50_000, "sum++; sum++; sum++; sum++;")
BEYOND_LLVMPIPE = counting_to(70_000, "sum++;")


def test_a_long_trace_is_cut_and_marked(server):
    trace = Trace(server, LONG, "invocation=0")
    assert (trace.summary["end"], len(trace.steps)) == ("cut", 200_000)
    assert "cut after 200000 steps" in trace.warnings
    assert trace.story[-1] == (7, {"sum": "159999"})


@pytest.mark.mesa
def test_a_loop_that_the_driver_cut_short_is_marked(server):
    trace = Trace(server, BEYOND_LLVMPIPE, "invocation=0")
    # Mesa 22 ends the loop early, and Mesa 25 does not.
    cut = trace.story[-1] == (9, {"result": "65535"})
    assert cut or trace.story[-1] == (9, {"result": "70000"})
    assert (trace.each("kind")[-2], trace.lines[-2]) == ("loop-cut" if cut else "test", 6)
    assert ("The driver ended the loop at line 6" in trace.warnings) == cut


@pytest.mark.mesa
def test_an_endless_shader_costs_only_the_player(stillframe):
    script = Script("core")
    draw = script.add("dispatch 60000 1 1", compute="""
        #version 450
        layout(local_size_x = 64) in;
        layout(std430, binding = 0) buffer Numbers { float zero; float result; };
        void main() { result = zero; }""")
    server = stillframe.open(script.capture(stillframe), options=("--player-timeout", 2)).push()
    endless = script.lines[1].split("\n", 1)[1].replace(
        "result = zero;", "float v = 1.0; while (v > zero) v = 2.0 + sin(v); result = v;")
    assert server.request(f"FD/Experiments/ReplaceShader=CS?draw={draw}", "POST",
                          body=endless).status == 200
    reply = server.request(f"FD/ShaderTrace.xml?draw={draw}&invocation=0")
    assert reply.status >= 500 and "player" in reply.text
    server.get("FD/Experiments/Reset")
    assert Trace(server, draw, "invocation=0").story == [(4, {"result": "0"})]
