"""The frame debugger and the profiler on the scene `known`, whose draws
tests/programs/d3d/nine/known.cpp lists."""

import csv

import pytest

from tests.e2e.debugging import colors, differing, findings, history, numbers
from tests.e2e.direct3d import VERSIONS, scene
from tests.e2e.inspection import groups, resources, stage, table, values

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)


@pytest.fixture(scope="module", params=VERSIONS)
def known(module_wine, request):
    version = request.param
    server = module_wine.serve_file(
        version, module_wine.capture(*scene(version, "known"), name=f"known{version}.sfc"))
    server.version = version
    return server


def test_shaders_cannot_be_stepped(known):
    assert "cannot be stepped" in known.error("FD/ShaderTrace.xml?draw=3&x=64&y=64", 404)


def test_draws_markers_and_pictures(known):
    listed = known.xml("FD/DrawCallList.xml")
    calls = [call.text for call in listed.findall("drawcall/call")]
    assert calls == (["Clear"] * 2 + ["DrawPrimitiveUP"] * 6 + ["DrawPrimitive"]
                     if known.version == 9
                     else ["ClearRenderTargetView", "ClearDepthStencilView"] + ["Draw"] * 7)
    group = known.xml("FD/Outline.xml").find("Group")
    assert [group.get(name) for name in ("name", "first", "last")] == ["<Fates> & é", "3", "8"]
    assert len(known.xml("FD/Passes.xml").findall("Pass")) == 1
    assert colors(known, "FD/GetFrameBufferImage.png?draw=8")[BLUE] == 256
    assert colors(known, "FD/GetFrameBufferImage.png?draw=3") == {RED: 4096, (0, 0, 0): 12288}
    pixel = known.xml("FD/Pixel.xml?draw=8&x=40&y=40").find("Pixel")
    assert numbers(pixel, "r g b a depth stencil") == [0, 0, 1, 1, 0.25, 0]


def test_state_constants_and_disassembly(known):
    name = "D3DRS_SCISSORTESTENABLE" if known.version == 9 else "ScissorEnable"
    changed = [(value.get("name"), value.text, value.get("previous"), value.get("default"))
               for value in stage(known, "RS/State.xml?draw=6").findall("Value[@previous]")]
    assert changed == [(name, "1", "0", "0") if known.version == 9
                       else (name, "TRUE", "FALSE", "FALSE")]
    constants = (values(stage(known, "PS/Constants.xml?draw=4")) if known.version == 9
                 else groups(stage(known, "VS/Constants.xml?draw=4"))["Placing"])
    assert constants["tint"] == "0, 1, 0, 1"
    code = known.get("FD/Pipeline/PS/Shader.txt?draw=4")
    assert ("ps_2_0" in code and "oC0" in code) if known.version == 9 else "sample" in code


def test_doubles_and_constants_of_minimum_precision(wine):
    server = wine.serve_file(11, wine.capture(*scene(11, "constant_types")))
    shown = {value.get("name"): (value.get("type"), value.text)
             for value in server.xml("FD/Pipeline/GS/Constants.xml?draw=1").iter("Value")}
    assert shown == {
        "third": ("double", repr(1 / 3)), "small": ("min16float", "0.5"),
        "negative": ("min16int", "-3"), "triple": ("double3", "1, -2, 1e+300"),
        "wide": ("double2x3", "1, 2, 3, 4, 5, 6"), "each[0]": ("double", "7"),
        "each[1]": ("double", "8"), "pair": ("min10float2", "1.5, -2"),
        "twelve": ("min12int", "-12"), "count": ("min16uint", "65535")}


def test_textures_and_buffers(known):
    bound = groups(stage(known, "PS/Textures.xml?draw=9"))
    texture = bound["s0" if known.version == 9 else "image"]["resource"]
    assert list(known.image(f"FD/Texture.png?draw=9&id={texture}").convert("RGB").getdata()) == [
        RED, GREEN, BLUE, WHITE]
    listed = resources(known)[texture]
    assert [listed.findtext(name) for name in ("Width", "Bytes", "ReadBy")] == ["2", "16", "9"]
    assert "from 0 to 0" in known.error(f"FD/Texture.png?id={texture}&mip=1", 400)
    vertices = groups(stage(known, "IA/Buffers.xml?draw=9"))["vertices0"]
    contents = known.bytes("FD/Buffer.bin?id=" + vertices["resource"])
    assert len(contents) == 4 * int(vertices["stride"])
    assert "Resources.xml" in known.error("FD/Buffer.bin?id=buffer:99", 400)


def test_the_input_mesh(known):
    for draw in (3, 9):
        mesh = table(known, f"FD/Mesh.csv?draw={draw}")
        corner = "TEXCOORD0" if known.version == 9 else "POSITION0"
        assert [mesh[name] for name in mesh if name.startswith(corner)] == [
            [0, 1, 0, 1], [0, 0, 1, 1]]
    assert known.get("FD/Mesh.obj?draw=9").count("\nf ") == 2
    assert "no mesh" in known.error("FD/Mesh.xml?draw=1", 400)


def test_pixel_history_and_advice(known):
    events = history(known, 40, 40)
    assert {draw: event.get("result") for draw, event in events.items()} == {
        1: "passed", 3: "passed", 4: "depth", 5: "culled", 6: "scissor", 7: "stencil", 8: "passed"}
    assert numbers(events[4].find("Output")) == [0, 1, 0, 1]
    assert numbers(events[8].find("Before")) == [1, 0, 0, 1]
    assert numbers(events[8].find("After")) == [0, 0, 1, 1]
    assert not any(event.findall("Warning") for event in events.values())
    assert [(draw, cause) for draw, _, _, cause in findings(known)] == [
        (4, "depth"), (5, "culled"), (7, "stencil")]
    assert "no pixel" in known.error("FD/PixelHistory.xml?x=128&y=0", 400)


def test_overlays(known):
    def overlay(name, draw):
        return colors(known, f"FD/GetFrameBufferImage.png?overlay={name}&draw={draw}")

    assert overlay("draw", 5)[255, 0, 255] == 4096
    assert overlay("draw", 1) == {(255, 0, 255): 128 * 128}
    assert 250 < overlay("wireframe", 3)[255, 255, 0] < 400
    assert overlay("depth", 4)[RED] == overlay("depth", 3)[GREEN] == 4096
    assert overlay("stencil", 7)[RED] == 4096
    # Draws 3, 4 and 7 overlap, and 6 and 8 each add one to a part of them.
    assert overlay("overdraw", 8) == {(0, 0, 0): 12288, GREEN: 4096 - 320, (255, 255, 0): 320}
    assert RED not in overlay("nan", 3)
    assert numbers(known.xml("FD/Pixel.xml?draw=8&x=40&y=40").find("Pixel")) == [0, 0, 1, 1]


def test_experiments(known):
    def replace(source):
        return known.request("FD/Experiments/ReplaceShader=PS?draw=3", "POST", body=source)

    refused = replace("float4 main() : SV_Target { return absent; }")
    assert refused.status == 400 and "absent" in refused.text
    green = ("ps_2_0\ndef c1, 0, 1, 0, 1\nmov oC0, c1\n" if known.version == 9
             else "float4 main() : SV_Target { return float4(0, 1, 0, 1); }")
    assert replace(green).status == 200
    assert known.get("FD/Pipeline/PS/Shader.txt?draw=8").strip() == green.strip()
    assert colors(known, "FD/GetFrameBufferImage.png?draw=8")[GREEN] == 4096
    known.get("FD/Experiments/Reset")
    known.get("FD/Experiments/SwitchOff?draw=8")
    assert BLUE not in colors(known, "FD/GetFrameBufferImage.png?draw=8")
    known.get("FD/Experiments/Reset")
    assert differing(known) == 0


def test_the_profiler(known):
    rows = list(csv.DictReader(known.get("FP/Profiler.csv").splitlines()))
    assert [int(row["SamplesPassed"]) for row in rows] == [0, 0, 4096, 0, 0, 64, 0, 256, 1024]
    assert all(float(row["GPUTime"]) > 0 for row in rows)
    assert rows[2].get("VerticesSubmitted") == (None if known.version == 9 else "4")
    timing = known.xml("FP/DrawcallProfiler.xml=3").find("timing")
    assert timing.findtext("method") == "WallClock" and "llvmpipe" in timing.findtext("reason")
    assert [trial.get("samples") for trial in known.xml("FP/Bounds.xml=3").findall("Trial")] == [
        "4096", None, "4096", "0"]


def test_the_profile_and_diff_commands(known, module_wine):
    first = f"known{known.version}.sfc"
    module_wine.capture(*scene(known.version, "known"), "--cyan", name="cyan.sfc")
    result = module_wine("diff", first, "cyan.sfc")
    assert result.returncode == 1
    assert "tint: 0, 0, 1, 1 -> 0, 1, 1, 1" in result.stdout, result.stderr
    result = module_wine("profile", first)
    assert result.returncode == 0 and "<Fates> & é" in result.stdout, result.stderr


def test_profiles_tell_of_experiments(known):
    known.get("FD/Experiments/SwitchOff?draw=8")
    told = [known.xml(route).findtext("Experiments")
            for route in ("FP/Profiler.xml", "FP/FrameTime.xml", "FC/Fidelity.xml")]
    known.get("FD/Experiments/Reset")
    assert told == ["1"] * 3


def test_calls_that_are_no_draws_are_timed(module_wine):
    file = module_wine.capture(*scene(11, "transfers"), name="transfers.sfc")
    server = module_wine.serve_file(11, file)
    calls = {call.text.split("(")[0]: call for call in server.xml("FP/Profiler.xml").iter("call")
             if call.get("kind")}
    assert [(calls[name].get("kind"), calls[name].get("replayed"))
            for name in ("UpdateSubresource", "CopyResource", "Map", "CreateTexture2D")] == [
        ("upload", None), ("copy", None), ("read-back", None), ("creation", "FALSE")]
    frame = server.xml("FP/FrameTime.xml").find("FrameTime")
    assert float(frame.get("min")) > float(calls["CreateTexture2D"].get("inProgram")) > 0
    result = module_wine("replay", file, "--device", "Voodoo")
    assert result.returncode == 2 and "llvmpipe" in result.stderr
