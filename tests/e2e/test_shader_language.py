"""Each construct of GLSL, traced at one pixel against answers that are worked out by hand."""

import pytest

from tests.e2e.shaders import Script, Trace

FRAME = Script("core")


@pytest.fixture(scope="module")
def server(module_stillframe):
    return FRAME.serve(module_stillframe)


TYPES = FRAME.add("uniform gain 2", "draw 6", fragment="""
    #version 450
    struct Light { vec3 colour; float powers[2]; };
    uniform float gain;
    out vec4 colour;
    void main() {
        int whole = int(gl_FragCoord.x) - 12;
        uint bits = 0xFFFFFFFFu; bool small = whole < 0;
        vec3 v = vec3(1, 2, 3) * gain;
        v.zx = vec2(7, 8);
        mat2x3 m = mat2x3(v, -v);
        m[1][2] = 0.5;
        float list[3] = float[](1.0, 2.0, 3.0);
        list[whole + 3] *= 10.0;
        Light light = Light(v, float[](4.0, 5.0));
        light.powers[1]++;
        double fine = 1.0lf + double(gain) / 1099511627776.0lf;
        vec2 half_set;
        half_set.y = list[1];
        const int three = 3;
        colour = vec4(m[1][2], half_set.y, light.powers[1], v.y - 1.0);
    }""")


def test_scalars_vectors_matrices_arrays_and_structs(server):
    trace = Trace(server, TYPES)
    assert trace.story == [
        (6, {"whole": "-2"}), (7, {"bits": "4294967295"}), (7, {"small": "true"}),
        (8, {"v": "2, 4, 6"}), (9, {"v": "8, 4, 7"}), (10, {"m": "8, 4, 7, -8, -4, -7"}),
        (11, {"m": "8, 4, 7, -8, -4, 0.5"}), (12, {"list": "1, 2, 3"}), (13, {"list[1]": "20"}),
        (14, {"light": "(8, 4, 7), (4, 5)"}), (15, {"light.powers[1]": "6"}),
        (16, {"fine": repr(1 + 2 ** -39)}), (18, {"half_set": "?, 20"}), (19, {"three": "3"}),
        (20, {"colour": "0.5, 20, 6, 3"})]
    assert [trace.type_of(name) for name in ("bits", "m", "list", "light", "fine")] == [
        "uint", "mat2x3", "float[3]", "Light", "double"]
    assert trace.xml.find("Step/Variable/Variable[@name='light.powers']").get("value") == "4, 5"
    assert trace.inputs == {"gl_FragCoord": "10.5, 107.5, 0.75, 1"}
    assert trace.uniforms == {"gain": "2"}
    assert trace.outputs == {"colour": "0.5, 20, 6, 3"}
    assert trace.compared["colour"]["real"] == "0.5, 20, 6, 3"


LOOPS = FRAME.add(fragment="""
    #version 450
    out vec4 colour;
    void main() {
        int sum = 0;
        for (int i = 0; i < 9; ++i) {
            if (i == 1)
                continue;
            else if (i == 2) break;
            sum += 10;
        }
        while (sum < 13) sum += 2;
        do {
            sum--;
        } while (sum > 12);
        switch (sum) {
        case 12:
            sum = 1;
        case 13:
            sum += 1;
            break;
        default:
            sum = 0;
        }
        colour = vec4(sum);
    }""")


def test_loops_branches_and_switches(server):
    trace = Trace(server, LOOPS)
    assert trace.lines == [4, 5, 6, 8, 9, 5, 6, 7, 5, 6, 8, 8, 11, 11, 11, 13, 14, 13, 14,
                           15, 17, 19, 20, 24]
    assert trace.history("i") == ["0", "1", "2"]
    assert trace.history("sum") == ["0", "10", "12", "14", "13", "12", "1", "2"]
    assert trace.each("condition")[12:20] == ["true", "true", "false", None, "true", None,
                                              "false", "12"]
    counter = trace.xml.find("Step/Variable[@name='i']").get("local")
    assert trace.steps[12].get("forgets") == counter


CALLS = FRAME.add(fragment="""
    #version 450
    out vec4 colour;
    float total = 100.0;
    float square(float x) {
        if (x < 0.0)
            return 0.0;
        return x * x;
    }
    void both(float x, out float first, inout float second) {
        first = square(x);
        second += square(-x);
        total += 1.0;
    }
    void main() {
        float x, y = 5.0;
        both(3.0, x, y);
        bool skipped = x < 0.0 && (y = 1.0) > 0.0;
        colour = vec4(x, y, total, skipped);
        if (x > 0.0) return;
        colour = vec4(0);
    }""")


def test_calls_early_returns_and_the_stack(server):
    trace = Trace(server, CALLS)
    assert trace.story == [
        (3, {"total": "100"}), (15, {"y": "5"}), (16, {"x": "9", "y": "5"}),
        (9, {"x": "3", "second": "5"}), (10, {"first": "9"}),
        (4, {"x": "3"}), (5, {}), (7, {"return": "9"}), (11, {"second": "5"}),
        (4, {"x": "-3"}), (5, {}), (6, {"return": "0"}), (12, {"total": "101"}),
        (17, {"skipped": "false"}), (18, {"colour": "9, 5, 101, 0"}), (19, {}), (19, {})]
    stack, step = [], trace.steps[11]
    while step is not None:
        stack.append((step.get("function"), step.get("line"), step.get("depth")))
        step = trace.steps[int(step.get("caller"))] if step.get("caller") else None
    assert stack == [("square", "6", "2"), ("both", "11", "1"), ("main", "16", "0")]


SUBROUTINES = FRAME.add("subroutines 1 0", "draw 6", fragment="""
    #version 450
    out vec4 colour;
    subroutine float Shade(float x);
    layout(index = 0) subroutine(Shade) float dark(float x) { return x / 4.0; }
    layout(index = 1) subroutine(Shade) float bright(float x) { return x * 4.0; }
    subroutine uniform Shade shades[2];
    void main() {
        colour = vec4(shades[0](1.0), shades[1](2.0), 0, 1);
    }""")


def test_subroutines(server):
    trace = Trace(server, SUBROUTINES)
    assert trace.each("function") == ["main", "bright", "bright", "dark", "dark"]
    assert trace.outputs == {"colour": "4, 0.5, 0, 1"}


DISCARD = FRAME.add(fragment="""
    #version 450
    out vec4 colour;
    void cut(float x) {
        if (x < 32.0)
            discard;
    }
    void main() {
        cut(gl_FragCoord.x);
        colour = vec4(1);
        gl_FragDepth = 0.25;
    }""")


def test_discard(server):
    gone = Trace(server, DISCARD)
    assert (gone.lines, gone.summary["end"], gone.outputs) == ([8, 3, 4, 5], "discarded", {})
    kept = Trace(server, DISCARD, "x=40&y=20")
    assert (kept.lines, kept.summary["end"]) == ([8, 3, 4, 9, 10], "finished")
    assert kept.compared["gl_FragDepth"]["real"] == "0.25"


SAMPLING = FRAME.add(fragment="""
    #version 450
    uniform sampler2D image;
    layout(std140, binding = 0) uniform Block { vec4 first; vec4 second; } block;
    out vec4 colour;
    void main() {
        vec2 place = gl_FragCoord.xy * 3.0;
        vec2 slope = vec2(dFdx(place.x), dFdy(place.y));
        vec4 texel = texture(image, vec2(0.75, 0.25));
        colour = texel + block.second + slope.xyxy;
    }""")


def test_sampling_derivatives_and_blocks_are_the_drivers_own(server):
    trace = Trace(server, SAMPLING)
    assert trace.story[1:] == [(7, {"slope": "3, 3"}), (8, {"texel": "0, 1, 0, 1"}),
                               (9, {"colour": "7, 9, 9, 11"})]
    assert trace.uniforms == {"block.second": "4, 5, 6, 7", "image": "unit 0"}


PREPROCESSED = FRAME.add(fragment=["""
    #version 450
    #define TWICE(x) \\
        ((x) * 2.0)
    /* a comment <with> "markup" &
       two lines */
    #line 500
    float helper(float x);
    out vec4 colour;
    void main() {
    #ifdef GL_NO_SUCH_EXTENSION
        float a = 1.0;
    #else
        float a = TWICE(
            2.0);
    #endif
        colour = vec4(helper(a));
    }""", """
    #version 450
    float helper(float x) { return x + 1.0; }"""])


def test_lines_are_those_that_the_user_sees(server):
    trace = Trace(server, PREPROCESSED)
    sources = [one.text.split("\n") for one in trace.xml.findall("Source")]
    assert [sources[int(step.get("source", 0))][int(step.get("line")) - 1].split()[:2]
            for step in trace.steps] == [["float", "a"], ["colour", "="], ["float", "helper(float"],
                                         ["float", "helper(float"]]
    assert trace.outputs == {"colour": "5, 5, 5, 5"}
    assert any('<with> "markup" &' in line for source in sources for line in source)


NOT_FINITE = FRAME.add(fragment="""
    #version 450
    out vec4 colour;
    void main() {
        float column = floor(gl_FragCoord.x);
        float inverse = 1.0 / (column - 10.0);
        float root = sqrt(61.5 - column);
        colour = vec4(inverse * 2.0, root, 0, 1);
    }""")


def test_the_first_line_that_makes_a_nan_or_an_infinity(server):
    assert Trace(server, NOT_FINITE).xml.find("NotFinite").attrib == {
        "line": "5", "step": "1", "name": "inverse"}
    assert Trace(server, NOT_FINITE, "x=62&y=0").history("root") == ["nan"]
    assert Trace(server, NOT_FINITE, "x=11&y=0").xml.find("NotFinite") is None
    found = server.xml(f"FD/ShaderNaN.xml?draw={NOT_FINITE}").findall("NotFinite")
    assert [(one.get("stage"), one.get("line"), one.get("count")) for one in found] == [
        ("PS", "5", "64"), ("PS", "6", "128")]
    assert found[0].get("x") == "10" and 0 <= int(found[0].get("y")) < 64
    assert server.xml(f"FD/ShaderNaN.xml?draw={TYPES}").find("NotFinite") is None


PICTURED = FRAME.add(fragment="""
    #version 450
    out vec4 colour;
    void main() {
        float ramp = floor(gl_FragCoord.x);
        int sum = 0;
        for (int i = 1; i <= 3; ++i)
            sum += i;
        if (ramp < 16.0) {
            vec2 left = vec2(1, 0.2);
            ramp = -left.x;
        }
        colour = vec4(ramp, sum, 0, 1);
    }""")


def test_a_variable_over_the_whole_draw(server):
    def summary(arguments):
        reply = server.xml(f"FD/ShaderValues.xml?draw={PICTURED}&x=21&y=5&{arguments}")
        return [reply.find("Values").get(name) for name in ("pixels", "min", "max")] + [
            reply.find("Pixel").get("value")]

    assert summary("line=4&name=ramp") == ["4096", "0", "63", "21"]
    assert summary("line=12&name=ramp") == ["4096", "-1", "63", "21"]
    assert summary("line=7&name=sum") == ["4096", "6", "6", "6"]
    assert summary("line=7&name=sum&turn=2") == ["4096", "3", "3", "3"]
    assert summary("line=9&name=left.y") == ["1024", "0.2", "0.2", None]
    picture = server.image(f"FD/ShaderValues.png?draw={PICTURED}&line=9&name=left")
    assert [picture.getpixel(at) for at in ((15, 63), (16, 63), (15, 64))] == [
        (255, 51, 0, 255), (0, 0, 0, 0), (0, 0, 0, 0)]
    ramp = server.image(f"FD/ShaderValues.png?draw={PICTURED}&line=4&name=ramp&range=auto")
    assert [ramp.getpixel((x, 0))[0] for x in (0, 21, 63)] == [0, 85, 255]
    for arguments, words in (("line=2&name=ramp", "has no statement"),
                             ("line=12&name=left", "no variable 'left'"),
                             ("line=9&name=left.z", "has no part .z")):
        assert words in server.error(f"FD/ShaderValues.xml?draw={PICTURED}&{arguments}", 400)


def test_tracing_leaves_later_replays_unchanged(server):
    before = server.bytes(f"FD/GetFrameBufferImage.png?draw={DISCARD}")
    Trace(server, LOOPS)
    Trace(server, LOOPS, "vertex=1")
    server.get(f"FD/ShaderValues.xml?draw={LOOPS}&line=4&name=sum")
    assert server.bytes(f"FD/GetFrameBufferImage.png?draw={DISCARD}") == before
    assert server.image("FC/Replayed.png").tobytes() == server.image("FC/Presented.png").tobytes()


SPLAT = FRAME.add(fragment="""
    #version 450
    layout(std140, binding = 0) uniform Numbers { vec4 numbers; int bits; };
    out vec4 colour;
    void main() {
        ivec2 both = ivec2(bits);
        both.x += 1;
        colour = vec4(both, numbers.yz);
    }""")


def test_a_vector_made_from_one_scalar(server):
    four = 0x40800000
    assert Trace(server, SPLAT).history("both")[0] == f"{four}, {four}"
