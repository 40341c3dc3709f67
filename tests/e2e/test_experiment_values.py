"""SetUniform and SetState take values as people type them, and change none in silence."""

from urllib.parse import quote

import pytest

from tests.e2e.shaders import Script

SCRIPT = Script("core")
DRAW = SCRIPT.add(fragment="""
    #version 330
    uniform float gain;
    uniform vec4 tint;
    uniform mat2x3 shape;
    uniform int count;
    uniform uint bits;
    uniform bool flag;
    out vec4 color;
    void main() { color = tint * gain + vec4(shape[0] + shape[1], count) + bits + float(flag); }
    """)


@pytest.fixture(scope="module")
def opened(module_stillframe):
    return SCRIPT.serve(module_stillframe)


@pytest.fixture
def server(opened):
    opened.get("FD/Experiments/Reset")
    return opened


def route(name, value):
    setter = "SetState" if name.startswith("GL_") else "SetUniform"
    return f"FD/Experiments/{setter}?draw={DRAW}&name={name}&value={quote(value, safe='+')}"


def held(server, name):
    """What the driver gives back."""
    pages = ("OM/State", "RS/State") if name.startswith("GL_") else ("PS/Constants",)
    return next(value.text for page in pages
                for value in server.xml(f"FD/Pipeline/{page}.xml?draw={DRAW}").iter("Value")
                if value.get("name") == name)


@pytest.mark.parametrize("name, typed, expected", [
    ("gain", "0.1f", "0.1"), ("gain", "+0.1", "0.1"), ("gain", " -.5F; ", "-0.5"),
    ("gain", "2.5e+1lf", "25"), ("gain", "1.f", "1"), ("gain", "float(3)", "3"),
    ("gain", "-INF", "-inf"),
    ("tint", "vec4(1, 0.5f, +2, 0)", "1, 0.5, 2, 0"), ("tint", "vec4 (0.5)", "0.5, 0.5, 0.5, 0.5"),
    ("tint", "vec4(vec3(2), 1.0)", "2, 2, 2, 1"), ("tint", "[1 2 3 4]", "1, 2, 3, 4"),
    ("tint", "{1.0f, 2.0f, 3.0f, 4.0f}", "1, 2, 3, 4"), ("shape", "mat2x3(7)", "7, 0, 0, 0, 7, 0"),
    ("count", "-0X1f", "-31"), ("count", "2.0", "2"), ("bits", "4294967295u", "4294967295"),
    ("flag", "True", "true"),
    ("GL_STENCIL_REF", "+0x10", "16"), ("GL_STENCIL_WRITEMASK", "~0xF0", "0xffffff0f"),
    ("GL_DEPTH_FUNC", "gequal", "GL_GEQUAL"), ("GL_POLYGON_OFFSET_UNITS", "1.5f", "1.5"),
    ("GL_SCISSOR_BOX", "ivec4(1, 2, 3, 4)", "1, 2, 3, 4")])
def test_a_value_arrives_as_it_was_meant(server, name, typed, expected):
    server.get(route(name, typed))
    assert held(server, name) == expected


@pytest.mark.parametrize("name, typed, complaint", [
    ("GL_STENCIL_REF", "1.5", "cannot hold 1.5"), ("GL_STENCIL_REF", "4294967297", "whole number"),
    ("GL_STENCIL_REF", "nan", "whole number"), ("GL_VIEWPORT", "0, 0, 10.5, 10", "whole number"),
    ("GL_DEPTH_FUNC", "513.5", "whole number"), ("GL_BLEND", "0.5", "true or false"),
    ("GL_DEPTH_WRITEMASK", "256", "true or false"), ("GL_LINE_WIDTH", "GL_BACK", "an enum"),
    ("GL_TEXTURE_MAX_LEVEL", "1.5", "whole number"), ("GL_DEPTH_RANGE", "0, 2", "into 0, 1"),
    ("count", "2147483648", "to 2147483647"), ("bits", "-1", "from 0"),
    ("flag", "0.5", "true or false"), ("gain", "1e39", "at most"), ("gain", "1e99999", "range"),
    ("gain", "red", "an enum"), ("gain", "0,5", "with a point"), ("gain", "1/3", "'1/3'"),
    ("gain", "sqrt(2)", "nothing is computed"), ("gain", "", "not 0"),
    ("tint", "vec3(1)", "4 values, not 3"), ("tint", "vec4(1, 2)", "not 2"),
    ("tint", "vec4(1, 2, 3, 4", "brackets"), ("tint", "(" * 5000, "too long")],
    ids=lambda text: text[:20])
def test_a_value_that_would_be_changed_is_refused(server, name, typed, complaint):
    assert complaint in server.error(route(name, typed), 400)
    assert not server.xml("FD/Experiments/List.xml").findall("Experiment")


def test_every_state_takes_the_value_that_it_shows(server):
    for page in ("IA", "VS", "RS", "PS", "OM"):
        for value in server.xml(f"FD/Pipeline/{page}/State.xml?draw={DRAW}").findall("Value"):
            if value.get("name").startswith("GL_"):
                reply = server.request(route(value.get("name"), value.text) + "&Reset")
                assert reply.status == 200 or "has no state" in reply.text, reply.text
