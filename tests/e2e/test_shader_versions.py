"""Every version of GLSL, with the built-ins of its time."""

import pytest

from tests.e2e.shaders import Script, Trace

DESKTOP = Script("compatibility")
EMBEDDED = Script("es3")
ES2 = Script("es2")


@pytest.fixture(scope="module")
def servers(module_stillframe):
    served = {}
    return lambda script: served.get(script) or served.setdefault(
        script, script.serve(module_stillframe))


def add_version(script, version):
    old = int(version.split()[0]) < 130
    precision = "precision highp float;" if version == "100" or "es" in version else ""
    output = "gl_FragColor" if old else "colour"
    return script, output, script.add("uniform gain 3", "draw 6", vertex=f"""
        #version {version}
        {"attribute" if old else "in"} vec4 position;
        {"varying" if old else "out"} float shade;
        void main() {{
            shade = position.z * 8.0;
            gl_Position = position;
        }}""", fragment=f"""
        #version {version}
        {precision} uniform float gain;
        {"varying float shade;" if old else "in float shade; out vec4 colour;"}
        void main() {{
            float v = shade;
            for (int i = 0; i < 2; i++) v *= gain;
            {output} = vec4(v, __VERSION__, 0, 1);
        }}""")


VERSIONS = {str(number): add_version(DESKTOP, str(number))
            for number in (110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450)}
VERSIONS |= {version: add_version(EMBEDDED, version) for version in ("300 es", "310 es", "320 es")}
VERSIONS["100"] = add_version(ES2, "100")
VERSIONS |= {version + " on the desktop": add_version(DESKTOP, version)
             for version in ("100", "300 es", "310 es")}


def check_version(server, version, output, draw):
    fragment = Trace(server, draw)
    assert fragment.history("v") == ["4", "12", "36"]
    assert fragment.lines == [5, 6, 6, 6, 7]
    assert fragment.outputs == {output: f"36, {version.split()[0]}, 0, 1"}
    assert Trace(server, draw, "vertex=1").story == [
        (5, {"shade": "4"}), (6, {"gl_Position": "1, -1, 0.5, 1"})]


@pytest.mark.parametrize("version", VERSIONS)
def test_version(servers, version):
    script, output, draw = VERSIONS[version]
    check_version(servers(script), version, output, draw)


def test_version_460(stillframe):
    # llvmpipe compiles it only when told to; other drivers pay no heed.
    env = {"MESA_GL_VERSION_OVERRIDE": "4.6", "MESA_GLSL_VERSION_OVERRIDE": "460"}
    script, output, draw = add_version(Script("core"), "460")
    check_version(stillframe.open(script.capture(stillframe, env), env=env).push(), "460", output,
                  draw)


BUILT_INS = DESKTOP.add("translate 0 0 0.25", "begin", vertex="""
    #version 110
    void main() {
        vec4 eye = gl_ModelViewMatrix * gl_Vertex;
        gl_FrontColor = gl_Color;
        gl_TexCoord[0] = vec4(0.75, 0.25, 0, 1);
        gl_Position = ftransform();
    }""", fragment="""
    #version 110
    uniform sampler2D image;
    void main() {
        float green = gl_Color.g;
        gl_FragData[0] = texture2D(image, gl_TexCoord[0].st) * green;
    }""")


def test_the_built_ins_of_fixed_function(servers):
    vertex = Trace(servers(DESKTOP), BUILT_INS, "vertex=3")
    assert vertex.history("eye") == ["1, 1, 0.25, 1"]
    assert vertex.inputs == {"gl_Vertex": "1, 1, 0, 1", "gl_Color": "0.75, 0.5, 0, 1"}
    assert vertex.uniforms["gl_ModelViewMatrix"].endswith("0, 0, 0.25, 1")
    assert set(vertex.compared) == {"gl_FrontColor", "gl_TexCoord[0]", "gl_Position"}
    assert Trace(servers(DESKTOP), BUILT_INS).story == [
        (4, {"green": "0.5"}), (5, {"gl_FragData[0]": "0, 0.5, 0, 0.5"})]


FIXED = DESKTOP.add("draw 6")


def test_a_fixed_function_draw_has_its_own_message(servers):
    for place in ("x=1&y=1", "vertex=0"):
        assert "it uses fixed function" in servers(DESKTOP).error(
            f"FD/ShaderTrace.xml?draw={FIXED}&{place}", 400)


OLD_EXTENSIONS = DESKTOP.add(fragment="""
    #version 120
    #extension GL_EXT_gpu_shader4 : require
    #extension GL_EXT_texture_array : require
    uniform sampler2D texture;
    varying out vec4 colour;
    unsigned int twice(unsigned int number) { return number << 1; }
    void main() {
        ivec2 size = textureSize2D(texture, 0);
        vec4 texel = texelFetch2D(texture, size - 1, 0) + texture2D(texture, vec2(0.25));
        unsigned int count = twice(unsigned int(size.x));
        colour = texel * truncate(float(count) + 0.5);
    }""")
ARRAY_LOOKUP = DESKTOP.add(fragment="""
    #version 110
    #extension GL_EXT_texture_array : require
    uniform sampler2DArray layers;
    void main() {
        gl_FragColor = texture2DArray(layers, vec3(0.5));
    }""")


def test_extensions_of_old_versions(servers):
    trace = Trace(servers(DESKTOP), OLD_EXTENSIONS)
    assert [trace.history(name) for name in ("size", "texel", "count")] == [
        ["2, 2"], ["2, 1, 1, 1"], ["4"]]
    assert trace.outputs == {"colour": "8, 4, 4, 4"}
    assert Trace(servers(DESKTOP), ARRAY_LOOKUP).story == [(5, {"gl_FragColor": "0, 0, 0, 1"})]


@pytest.mark.mesa
def test_what_cannot_be_traced_is_named_with_its_line(stillframe):
    script = Script("compatibility")
    draw = script.add(fragment="""
        #version 120
        #extension GL_EXT_shader_framebuffer_fetch : require
        void main() { gl_FragColor = gl_LastFragData[0]; }""")
    message = script.serve(stillframe).error(f"FD/ShaderTrace.xml?draw={draw}&x=1&y=1", 400)
    assert "line 3 cannot be traced" in message and "gl_LastFragData" in message


LATER_KEYWORDS = ES2.add("uniform round 0.5", "draw 6", fragment="""
    #version 100
    precision highp float;
    uniform sampler2D texture;
    uniform float round;
    void main() {
        vec4 smooth = texture2D(texture, vec2(0.25));
        gl_FragColor = smooth * round;
    }""")


def test_es_100_may_use_names_that_later_versions_took(servers):
    trace = Trace(servers(ES2), LATER_KEYWORDS)
    assert trace.story == [(6, {"smooth": "1, 0, 0, 1"}), (7, {"gl_FragColor": "0.5, 0, 0, 0.5"})]
    assert trace.uniforms == {"texture": "unit 0", "round": "0.5"}
    reply = servers(ES2).xml(
        f"FD/ShaderValues.xml?draw={LATER_KEYWORDS}&line=6&name=smooth&x=1&y=1")
    assert reply.find("Pixel").get("value") == "1, 0, 0, 1"


ES_CUT_OUT = ES2.add("draw 18", fragment="""
    #version 100
    precision highp float;
    struct Pair { mat2 m; float list[2]; };
    bool isNear(float depth) { return depth < 0.3; }
    void main() {
        Pair pair;
        pair.m = mat2(2.0);
        pair.list[1] = gl_FragCoord.z;
        if (isNear(pair.list[1])) discard;
        gl_FragColor = vec4(pair.m[1], pair.list[1], 1);
    }""")
ES_COMPUTE = EMBEDDED.add("dispatch 2 1 1", compute="""
    #version 310 es
    layout(local_size_x = 2) in;
    layout(std430, binding = 0) buffer Numbers { float numbers[]; };
    void main() { numbers[gl_GlobalInvocationID.x + 8u] = numbers[gl_GlobalInvocationID.x]; }""")


def test_es_fragments_and_invocations_can_be_chosen(servers):
    assert Trace(servers(ES2), ES_CUT_OUT).outputs == {"gl_FragColor": "0, 2, 0.5, 1"}
    gone = Trace(servers(ES2), ES_CUT_OUT, "x=10&y=20&primitive=2")
    assert gone.story == [(7, {"pair.m": "2, 0, 0, 2"}), (8, {"pair.list[1]": "0.25"}), (9, {}),
                          (4, {"depth": "0.25"}), (4, {"return": "true"}), (9, {})]
    assert gone.summary["end"] == "discarded"
    assert Trace(servers(EMBEDDED), ES_COMPUTE, "invocation=3").story == [(4, {"numbers[11]": "3"})]
