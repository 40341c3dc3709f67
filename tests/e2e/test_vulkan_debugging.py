"""What is asked of Vulkan's draws beyond test_known_answers.py. The answers follow from the scenes
in tests/programs/vulkan/debugged_scenes.cpp, and from their shaders."""

import functools
import math
import re

import pytest

from tests.e2e import faithful
from tests.e2e.debugging import differing, findings, history, numbers
from tests.e2e.harness import ROOT
from tests.e2e.inspection import table
from tests.e2e.vulkan import (NAMES, OFFSCREEN, PRETENDING, SCENES, SMALL, VALIDATED, color,
                              complaints, opened, serve)

SHADERS = ROOT / "tests/programs/vulkan/debugged"


@pytest.fixture(scope="module")
def scene(module_stillframe):
    return functools.cache(lambda *words: opened(module_stillframe, *words))


def values(server, route):
    return {(group.get("name") if group.tag == "Group" else None, one.get("name")): one.text
            for group in server.xml(f"FD/Pipeline/{route}").iter()
            for one in group.findall("Value")}


def traced(server, query):
    trace = server.xml(f"FD/ShaderTrace.xml?{query}")
    assert trace.find("Check").get("result") in ("equal", "close"), server.get(
        f"FD/ShaderTrace.xml?{query}")[:3000]
    return trace


def settings(trace, name):
    return [(int(step.get("line")), one.get("value")) for step in trace.findall("Step")
            for one in step.findall("Variable") if one.get("name") == name]


def faults(server):
    return [(draw, kind) for draw, severity, kind, _ in findings(server) if severity != "note"]


def test_state_descriptors_and_constants(scene):
    server = scene("lit")
    assert values(server, "RS/State.xml?draw=3")[None, "viewport[0].width"] == "128"
    assert values(server, "IA/State.xml?draw=3")[None, "topology"].endswith("TRIANGLE_STRIP")
    constants = values(server, "PS/Constants.xml?draw=6")
    assert (constants["light", "centre"], constants["light", "reach"]) == ("96.5, 96.5", "64")
    assert constants["specialization", "turns"] == "4"
    assert values(server, "VS/Constants.xml?draw=6")["quad", "rect"] == "64, 64, 64, 60"
    textures = values(server, "PS/Textures.xml?draw=3")
    assert textures["image", "imageLayout"] == "VK_IMAGE_LAYOUT_GENERAL"
    assert textures["image", "resource"] == \
        values(server, "CS/Textures.xml?draw=1")["image", "resource"]


def test_a_shader_is_its_source_or_else_decompiled(scene):
    server = scene("lit")
    for draw, name in (3, "lit.frag"), (4, "lit.frag"), (5, "lit.hlsl"):
        assert server.get(f"FD/Pipeline/PS/Shader.txt?draw={draw}") == (SHADERS / name).read_text()
    shader = server.xml("FD/Pipeline/VS/Shader.xml?draw=3").find(".//Shader")
    assert "gl_Position = vec4(" in shader.findtext("Source")
    assert "OpEntryPoint Vertex" in shader.findtext("Disassembly")


def test_an_address_is_followed(scene):
    server = scene("addresses")
    link = values(server, "PS/Constants.xml?draw=2")["Link", "shade"]
    reached = values(server, "PS/Buffers.xml?draw=2")
    assert link.startswith(reached["Link.shade", "resource"] + " + ")
    shade = [round(float(one) * 255) for one in reached["Link.shade", "value"].split(",")]
    assert any(color(server, 2, (at, at)) == pytest.approx(shade[:3], abs=1) for at in (10, 40))


@pytest.mark.gpu
def test_the_descriptors_that_a_bindless_draw_uses(scene):
    server = scene("bindless")
    assert values(server, "PS/Constants.xml?draw=2")["quad", "index"] == "777"
    assert {group for group, _ in values(server, "PS/Textures.xml?draw=2")} == {"images[777]"}


@pytest.mark.gpu
def test_the_images_of_a_descriptor_buffer(scene):
    """The scene copies a third set over the second between its passes."""
    server = scene("descriptor_buffer")
    replies = [server.get(f"FD/Pipeline/PS/Textures.xml?draw={draw}") for draw in (2, 3, 4, 5)]
    images = [re.findall(r">(image:\d+)<", reply)[0] for reply in replies]
    assert images[0] == images[2] and len(set(images)) == 3


@pytest.mark.parametrize("draw, x", [(3, 32), (4, 96)])
def test_steps_are_the_lines_of_the_source(scene, draw, x):
    trace = traced(scene("lit"), f"draw={draw}&x={x + 16}&y=32")
    assert settings(trace, "sum") == [(17, "0"), *((19, str(one)) for one in (1, 3, 6, 10))]
    assert settings(trace, "away")[0] == (16, "16")
    [(line, bright)] = settings(trace, "bright")
    assert (line, float(bright)) == (20, pytest.approx(math.sqrt(0.75)))
    assert {step.get("depth") for step in trace.findall("Step[@function='falloff']")} == {"1"}


def test_steps_through_hlsl(scene):
    assert settings(traced(scene("lit"), "draw=5&x=32&y=112"), "away") == [(7, "16")]


def test_steps_through_the_disassembly(scene):
    trace = traced(scene("lit"), "draw=6&vertex=3")
    lines = trace.findtext("Source").splitlines()
    [(line, place)] = settings(trace, "%place")
    assert place == "1, 1" and "OpStore %place" in lines[line - 1]


def test_shared_memory(scene):
    server = scene("lit")
    assert settings(traced(server, "draw=1&invocation=2,1"), "next") == [(11, "44")]
    assert "no invocation 8,0,0" in server.error("FD/ShaderTrace.xml?draw=1&invocation=8", 400)


def test_geometry_and_tessellation(scene):
    server = scene("stages")
    assert settings(traced(server, "draw=2&stage=HS&invocation=3"), "corner") == [
        (5, "-0.5, -0.5, 0, 1")]
    assert settings(traced(server, "draw=2&stage=DS&invocation=4"), "gl_Position") == [
        (7, "-0.75, -0.75, 0, 1")]
    assert "from 0 to 8" in server.error("FD/ShaderTrace.xml?draw=2&stage=ds&invocation=9", 400)
    assert settings(traced(server, "draw=3&stage=GS&invocation=1"), "gl_Position") == [
        (8, f"{x}, {y}, 0, 1") for x, y in [(-0.5, -0.5), (0, -0.5), (-0.5, 0)]]
    mesh = table(server, "FD/Mesh.csv?draw=3&stage=output")
    assert mesh["gl_Position.x"][:6] == [-1, -0.5, -1, -0.5, 0, -0.5]
    assert len(mesh["primitive"]) == 12
    patch = table(server, "FD/Mesh.csv?draw=2&stage=output")
    assert len(patch["primitive"]) == 8 * 3
    assert set(zip(patch["gl_Position.x"], patch["gl_Position.y"])) == {
        (x, y) for x in (-1, -0.75, -0.5) for y in (-1, -0.75, -0.5)}


def test_a_variable_over_the_draw(scene):
    picture = scene("lit").image("FD/ShaderValues.png?draw=6&line=16&name=away&range=0,51")
    assert [picture.getpixel(at) for at in ((96, 96), (96, 106))] == [
        (0, 0, 0, 255), (50, 50, 50, 255)]
    assert picture.getpixel((10, 10))[3] == 0


def test_experiments(scene):
    server = scene("lit")
    for route, at, wanted in [
            ("SetUniform?draw=3&name=turns&value=10", (32, 32), 55),
            ("SetUniform?draw=3&name=quad.rect&value=0,0,8,8", (32, 32), 0),
            ("SetState?draw=3&name=colorWriteMask&value=r", (32, 32), 0)]:
        server.get(f"FD/Experiments/{route}")
        assert (color(server, 6, at)[2], color(server, 6, (96, 96))[2]) == (wanted, 10), route
        server.get("FD/Experiments/Reset")
    assert differing(server) == 0


@pytest.mark.parametrize("draw, old, new, at", [
    (3, "sum / 255", "1", (32, 32)), (5, "bright, 0, 0, 1", "bright, 0, 1, 1", (32, 96))])
def test_a_replaced_shader(scene, draw, old, new, at):
    server = scene("lit")
    source = server.get(f"FD/Pipeline/PS/Shader.txt?draw={draw}")
    replace = f"FD/Experiments/ReplaceShader=PS?draw={draw}"
    assert server.request(replace, "POST", body=source.replace(old, new).encode()).status == 200
    assert color(server, 6, at)[2] == 255
    traced(server, f"draw={draw}&x={at[0]}&y={at[1]}")
    server.get("FD/Experiments/Reset")
    for wrong, said in [(source.replace(old, "nothing"), "nothing"),
                        (source.replace("binding = 1", "binding = 5").replace("b1", "b5"),
                         "layout")]:
        refusal = server.request(replace, "POST", body=wrong.encode())
        assert refusal.status == 400 and said in refusal.body.decode()


def test_a_decompiled_shader_and_its_assembly_can_be_given_back(scene):
    server = scene("lit")
    shader = server.xml("FD/Pipeline/VS/Shader.xml?draw=3").find(".//Shader")
    for text in shader.findtext("Source"), shader.findtext("Disassembly"):
        assert server.request("FD/Experiments/ReplaceShader=VS?draw=3", "POST",
                              body=text.encode()).status == 200
        assert differing(server) == 0
    server.get("FD/Experiments/Reset")


@pytest.mark.parametrize("bug, found", [
    (None, []), ("--no-barrier", [(draw, "missing-barrier") for draw in (3, 4, 6)]),
    ("--nan", [(6, "nan-output")]), ("--undefined", [(2, "undefined-contents")])])
def test_advice_finds_a_planted_bug(scene, bug, found):
    assert faults(scene("lit", *filter(None, [bug]))) == found


def test_a_hazard_is_told_in_plain_words(scene):
    assert not scene("lit", "--no-barrier").xml("FD/Messages.xml").findall("Call")  # and once
    assert "(shades) while an earlier vkCmdDispatch may still be writing it" in scene(
        "lit", "--no-barrier").get("FD/Advice.xml?draw=3")


def test_a_target_that_is_never_read(scene):
    assert [one[2] for one in findings(scene("known"))].count("unread-target") == 1


def test_the_line_that_makes_a_nan(scene):
    server = scene("lit", "--nan")
    [found] = server.xml("FD/ShaderNaN.xml?draw=6").findall("NotFinite")
    outside = sum(math.hypot(x, y) > 16 for x in range(-32, 32) for y in range(-32, 28))
    assert (found.get("stage"), found.get("line")) == ("PS", "12")
    assert abs(int(found.get("count")) - outside) <= 4  # those at just that distance
    trace = server.xml(f"FD/ShaderTrace.xml?draw=6&x={found.get('x')}&y={found.get('y')}")
    assert trace.find("NotFinite").get("line") == "12"


def test_a_pixel_leads_to_the_dispatch_that_missed_it(scene):
    server = scene("lit", "--off-by-one")
    assert numbers(history(server, 62, 32, "&draw=3")[3].find("Output"), "g") == [0]
    assert [list(history(server, x, 0, "&draw=1")) for x in (6, 7)] in ([[1], []], [[], []])
    assert traced(server, "draw=1&invocation=7").findall("Step")[-1].get("condition") == "false"


@pytest.mark.mesa
def test_the_draw_that_is_slow_is_bound_by_its_shader(scene):
    server = scene("lit", "--slow")
    rows = table(server, "FP/Profiler.csv")
    assert rows["Index"][rows["GPUTime"].index(max(rows["GPUTime"]))] == 6
    assert "fragment" in server.get("FP/Bounds.xml=6").lower()


@pytest.mark.parametrize("bug, draw, cause", [
    ("--wrong-descriptor", 6, "image"), ("--nan", 6, "reach"), ("--off-by-one", 1, "last")])
def test_diff(stillframe, bug, draw, cause):
    files = [stillframe.capture(SCENES, "lit", *more, name=f"{len(more)}.sfc",
                                options=["--frame", 3, *OFFSCREEN]) for more in ([], [bug])]
    result = stillframe("diff", *files)
    assert result.returncode == 1, result.stderr
    assert f"draw {draw}" in result.stdout.lower() and cause in result.stdout, result.stdout
    assert stillframe("diff", files[0], files[0]).returncode == 0


def ask_everything(server, draw):
    """Returns how many shaders were traced."""
    server.get(f"FD/Pipeline/Pipeline.xml?draw={draw}")
    for overlay in "wireframe", "depth", "overdraw", "nan":
        assert server.request(
            f"FD/GetFrameBufferImage.png?draw={draw}&overlay={overlay}").status < 500
    marks = server.request(f"FD/GetFrameBufferImage.png?draw={draw}&overlay=draw")
    queries = ["vertex=0", "invocation=0"]
    if marks.status == 200:
        picture = server.image(f"FD/GetFrameBufferImage.png?draw={draw}&overlay=draw").convert(
            "RGB")
        covered = [at for at, one in enumerate(picture.getdata()) if one == (255, 0, 255)]
        for at in covered[len(covered) // 3:][:1]:
            y, x = divmod(at, picture.width)
            queries.append(f"x={x}&y={y}")
            told = [one.text
                    for one in history(server, x, y, f"&draw={draw}")[draw].iter("Warning")]
            assert all("multisampled" in one for one in told), told
    statuses = {query: server.request(f"FD/ShaderTrace.xml?draw={draw}&{query}").status
                for query in queries}
    assert set(statuses.values()) <= {200, 400}, statuses
    return len([traced(server, f"draw={draw}&{query}") for query, status in statuses.items()
                if status == 200])


@pytest.mark.parametrize("name", NAMES)
def test_every_scene_answers_and_is_left_as_it_was(stillframe, name):
    file = stillframe.capture(SCENES, name, *SMALL, options=["--frame", 4, *OFFSCREEN])
    server = serve(stillframe, "open", file).push()
    last = int(server.xml("FD/Stats.xml").findtext("TotalDrawCallCount"))
    count = sum(ask_everything(server, draw) for draw in range(max(last - 5, 1), last + 1))
    assert count > 0 or "rays" in name
    assert [one for one in faults(server) if one[1] not in ("wrote-nothing", "stall")] == [], \
        server.get("FD/Advice.xml")
    server.get("FD/Resources.xml")
    faithful.check_same(server.image("FC/Replayed.png").convert("RGB"),
                        faithful.own_picture(stillframe, [SCENES, name, *SMALL], 4))


@pytest.mark.mesa
@pytest.mark.parametrize("name", ["lit", "stages", "multiview", "libraries", "subpasses"])
def test_the_validation_layer_finds_nothing_in_the_probes(stillframe, name):
    own = complaints(stillframe.bare(SCENES, name, "--frames", 3, env=VALIDATED))
    # Its own optimizer spoils a module that has extended debug information.
    own.add("VUID-VkPipelineShaderStageCreateInfo-pSpecializationInfo-06719")
    server = opened(stillframe, name, env=VALIDATED)
    last = int(server.xml("FD/Stats.xml").findtext("TotalDrawCallCount"))
    for draw in range(1, last + 1):
        ask_everything(server, draw)
        server.request(f"FD/ShaderNaN.xml?draw={draw}")
    server.get("/Shutdown")
    server.wait()
    assert complaints(server) <= own, [line for line in server.stderr.splitlines()
                                       if "VUID" in line]


@pytest.mark.mesa
def test_a_drivers_own_counters(stillframe):
    file = stillframe.capture(SCENES, "known", options=["--frame", 3, *OFFSCREEN])
    server = serve(stillframe, "open", file, env=PRETENDING | {"PRETEND_COUNTERS": "1"}).push()
    names = [one.findtext("name") for one in server.xml("FP/CounterInfo.xml").iter("counter")]
    assert names[-2].startswith("Drawn") and names[-1] == "Half"
    server.get(f"FP/CounterSelect.txt={len(names) - 2},{len(names) - 1}")
    rows = server.xml("FP/Profiler.xml").findall("frame/DrawCall")
    assert [(float(row.findtext(names[-2])), float(row.findtext("Half"))) for row in rows[:2]] == [
        (0, 0), (4, 2)]


def test_a_copy_of_memory_is_a_step(scene):
    """vkd3d writes its outputs so."""
    server = scene("lit")
    assembly = """OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main "main" %color
        OpExecutionMode %main OriginUpperLeft
        OpName %color "color"
        OpDecorate %color Location 0
        %void = OpTypeVoid
        %type = OpTypeFunction %void
        %float = OpTypeFloat 32
        %vec4 = OpTypeVector %float 4
        %half = OpConstant %float 0.5
        %grey = OpConstantComposite %vec4 %half %half %half %half
        %out = OpTypePointer Output %vec4
        %own = OpTypePointer Private %vec4
        %color = OpVariable %out Output
        %kept = OpVariable %own Private %grey
        %main = OpFunction %void None %type
        %start = OpLabel
        OpCopyMemory %color %kept
        OpReturn
        OpFunctionEnd"""
    assert server.request("FD/Experiments/ReplaceShader=PS?draw=3", "POST",
                          body=assembly.encode()).status == 200
    assert [value for _, value in settings(traced(server, "draw=3&x=32&y=32"), "%color")] == [
        "0.5, 0.5, 0.5, 0.5"]
    server.get("FD/Experiments/Reset")
