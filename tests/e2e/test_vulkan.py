"""Capture and replay of Vulkan."""

import csv
import re
import struct

import pytest
from PIL import Image

from tests.e2e import faithful
from tests.e2e.harness import program, wait_until
from tests.e2e.vulkan import (NAMES, OFFSCREEN, PRETENDING, SCENES, SMALL, VALIDATED, color,
                              complaints, opened, serve)


def check_scene(stillframe, command, options):
    command = [*command, *SMALL]
    bare = stillframe.bare(*command, "--frames", 8)
    assert bare.returncode == 0 and bare.stdout, bare.stderr
    hooked = stillframe("capture", "--frame", 4, "--keep-running", *options, "-o", "f.sfc", "--",
                        *command, "--frames", 8)
    assert (hooked.returncode, hooked.stdout) == (0, bare.stdout), hooked.stderr
    own = faithful.own_picture(stillframe, command, 4)
    assert own != faithful.own_picture(stillframe, command, 3)
    faithful.check_same(faithful.check_replays(stillframe, "f.sfc", repeat=3), own)
    assert stillframe("replay", "f.sfc").stderr == ""
    return own


@pytest.mark.parametrize("name", NAMES)
def test_scene(stillframe, name):
    own = check_scene(stillframe, [SCENES, name], OFFSCREEN)
    # With its pass cut after each draw, it must end alike.
    server = serve(stillframe, "open", "f.sfc").push()
    last = int(server.xml("FD/Stats.xml").findtext("TotalDrawCallCount"))
    for draw in range(max(last - 10, 1), last + 1):
        picture = server.image(f"FD/GetFrameBufferImage.png?draw={draw}").convert("RGB")
    # The pass and a command may resolve in different ways.
    if name in ("multisampled", "kept_samples"):
        picture = server.image("FC/Replayed.png").convert("RGB")
    faithful.check_same(picture, own)


@pytest.mark.parametrize("name", NAMES)
def test_first_frames(stillframe, name):
    file = stillframe.capture(SCENES, name, *SMALL, options=["--frames", "1-3", *OFFSCREEN])
    result = stillframe("replay", file, "--repeat", 2)
    assert (result.returncode, result.stdout) == (0, "".join(
        f"frame {frame}: 0 pixels differ\n" for frame in (1, 2, 3))), result.stderr


@pytest.mark.mesa
@pytest.mark.parametrize("name", NAMES)
def test_the_validation_layer_finds_nothing_of_ours(stillframe, name):
    command = [SCENES, name, *SMALL, "--window", "--frames", 6]
    own = complaints(stillframe.bare(*command, env=VALIDATED))
    hooked = stillframe("capture", "--frames", "3-4", "--keep-running", "-o", "f.sfc", "--",
                        *command, env=VALIDATED)
    assert hooked.returncode == 0 and complaints(hooked) <= own, hooked.stdout
    # It does not know of a structure that was built before the capture.
    own.add("VUID-vkCmdBuildAccelerationStructuresKHR-pInfos-03667")
    profiled = stillframe("profile", "f.sfc", "--repeat", 3, "-o", "all.csv", env=VALIDATED)
    assert profiled.returncode == 0, profiled.stderr
    assert complaints(profiled) <= own, profiled.stdout


@pytest.mark.mesa
def test_the_validation_layer_is_heard(stillframe):
    result = stillframe.bare("vulkaninfo", env=VALIDATED | {"VK_LOADER_DEBUG": "layer"})
    assert "Insert instance layer" in result.stderr and "KHRONOS_validation" in result.stderr


@pytest.mark.mesa
@pytest.mark.parametrize("name", ["known", "templates", "addresses"])
def test_32_bits(stillframe, name):
    check_scene(stillframe, [program("i386/vulkan_scenes"), name], OFFSCREEN)


@pytest.mark.mesa
def test_a_window_that_grows(stillframe):
    check_scene(stillframe, [SCENES, "prerecorded", "--window"], [])
    file = stillframe.capture(SCENES, "known", "--window", "--resize", 4,
                              options=["--frames", "3-5"])
    assert stillframe("replay", file, "-o", "last.png").returncode == 0
    assert Image.open(stillframe.folder / "last.png").size == (256, 256)


def test_known_answers(stillframe):
    server = opened(stillframe, "known")
    assert [one.findtext("call") for one in server.xml("FD/DrawCallList.xml").findall("drawcall")] \
        == ["vkCmdBeginRenderPass"] + ["vkCmdDraw"] * 4
    blended = color(server, 5, (40, 40))
    assert blended[0] == 0 and abs(blended[1] - 102) <= 1 and abs(blended[2] - 153) <= 1
    assert [color(server, draw, (40, 40)) for draw in (4, 1, 3, 2)] == [
        (0, 255, 0), (0, 0, 4), (255, 0, 0), (255, 0, 0)]
    assert [float(server.xml(f"FD/Pixel.xml?x=40&y=40&draw={draw}").find("Pixel").get("depth"))
            for draw in range(1, 6)] == [1, 0.5, 0.5, 0.25, 0.125]
    rows = list(csv.DictReader(server.get("FP/Profiler.csv").splitlines()))
    assert [row["SamplesPassed"] for row in rows] == ["0", "4096", "0", "256", "100"]
    assert [row["VerticesSubmitted"] for row in rows] == ["0"] + ["4"] * 4
    assert all(float(row["GPUTime"]) > 0 for row in rows)
    assert server.xml("FC/Fidelity.xml").findtext("CheckedResources") == "2"


def test_draws_are_grouped_and_named(stillframe):
    server = opened(stillframe, "known")

    def paths(node, above=()):
        for child in node:
            if child.tag == "Group":
                yield from paths(child, (*above, re.sub(r":\d+", "", child.get("name"))))
            elif child.tag == "Draw":
                yield above
    shared = ("Submit 1: queue", "commandbuffer")
    in_pass = 'Render pass: image (<the> "target"), image'
    assert list(paths(server.xml("FD/Outline.xml"))) == \
        [(*shared, "world & <sky>", in_pass)] * 3 + [(*shared, in_pass)] * 2
    log = server.get("FC/CaptureLog.txt")
    assert "VK_PIPELINE_STAGE_HOST_BIT | VK_PIPELINE_STAGE_ALL_COMMANDS_BIT" in log
    assert "renderArea = {offset = {x = 0, y = 0}, extent = {width = 128, height = 128}}" in log


def test_what_the_gpu_writes_to_mapped_memory_is_replayed_and_not_copied(stillframe):
    server = opened(stillframe, "compute")
    [name] = re.findall(r"buffer:\d+", next(
        line for line in server.get("FD/Resources.xml").split("<Resource") if "counts" in line))[:1]
    assert [struct.unpack("<64I", server.bytes(f"FD/Buffer.bin?id={name}&draw={draw}"))
            for draw in (0, 1, 2)] == [tuple(steps * n for n in range(1, 65))
                                       for steps in (6, 7, 8)]
    assert color(server, 1, (1, 0))[0] == 14
    assert "writes to mapped memory" not in server.get("FP/Profiler.xml")


def test_several_views_are_counted_together(stillframe):
    rows = list(csv.DictReader(opened(stillframe, "multiview").get("FP/Profiler.csv").splitlines()))
    assert [row["SamplesPassed"] for row in rows[1:3]] == ["2048"] * 2


def test_samples_from_earlier_frames(stillframe):
    server = opened(stillframe, "kept_samples")
    pixels = [server.xml(f"FD/Pixel.xml?x={at}&y={at}&draw=1").find("Pixel")
              for at in (16, 30, 100)]
    assert [(float(one.get("depth")), one.get("stencil")) for one in pixels] == [
        (0.5 - 4 / 1024, "3"), (0.125, "1"), (1, "0")]


def test_contents_that_cannot_be_read_are_said_to_be_missing(stillframe):
    fidelity = opened(stillframe, "kept_samples", "--transient").xml("FC/Fidelity.xml")
    assert fidelity.findtext("Exact") == "FALSE" and "transient" in fidelity.findtext("Warning")


@pytest.mark.gpu
def test_what_rays_hit(stillframe):
    server = opened(stillframe, "moving_rays")
    blue = 255 * 4 // 15
    assert [color(server, 1, at) for at in ((2, 6), (18, 6), (2, 2), (30, 30))] == [
        (255, 0, blue), (0, 255, blue), (0, 0, blue), (0, 0, blue)]
    assert "triangles" not in (log := server.get("FC/CaptureLog.txt"))
    assert "instances = {arrayOfPointers = VK_FALSE" in log


@pytest.mark.gpu
@pytest.mark.parametrize("name", ["rays", "descriptor_buffer"])
def test_a_drivers_own_bytes_are_not_given_to_another(stillframe, name):
    file = stillframe.capture(SCENES, name, options=["--frame", 3, *OFFSCREEN])
    result = stillframe("replay", file, env=PRETENDING | {"PRETEND_NAME": "Other"})
    assert result.returncode == 1 and "the GPU and the driver's release" in result.stderr


@pytest.mark.mesa
def test_another_gpu(stillframe):
    file = stillframe.capture(SCENES, "known", options=["--frame", 3, *OFFSCREEN])
    result = stillframe("replay", file, env=PRETENDING | {"PRETEND_NAME": "Other"})
    assert (result.returncode, result.stdout) == (0, "0 pixels differ\n")
    server = serve(stillframe, "open", file,
                   env=PRETENDING | {"PRETEND_NAME": "Other", "LP_NO_RAST": "1"})
    fidelity = server.push().get("FC/Fidelity.xml")
    assert "Other lacks what the program had enabled: wideLines" in fidelity


def test_a_lost_device_is_traced_to_its_draw(stillframe):
    file = stillframe.capture(SCENES, "known", options=["--frame", 3, *OFFSCREEN])
    losing = PRETENDING | {"PRETEND_LOST_AT": "32"}
    result = stillframe("replay", file, env=losing)
    assert result.returncode == 1 and "lost in submit 1. It is lost by draw 4," in result.stderr
    assert stillframe("replay", file, "--draw", 3, "-o", "three.png", env=losing).returncode == 0


def test_an_unknown_structure_is_passed_on_and_named(stillframe):
    file = stillframe.capture(SCENES, "prerecorded", options=["--frame", 3, *OFFSCREEN],
                              env={"SCENE_FROM_THE_FUTURE": "1"})
    result = stillframe("replay", file)
    assert result.returncode == 0 and "a structure of type 1000999000" in result.stderr


def test_a_frame_that_writes_only_buffers(stillframe):
    file = stillframe.capture(SCENES, "aliased", "--no-picture", options=["--frame", 4, *OFFSCREEN])
    result = stillframe("replay", file)
    assert (result.returncode, result.stdout) == (
        0, "no picture; of 1 resource that it writes, 0 differ\n"), result.stderr


@pytest.mark.mesa
def test_a_driver_that_draws_nothing_is_found_out(stillframe):
    file = stillframe.capture(SCENES, "known", options=["--frame", 3, *OFFSCREEN])
    result = stillframe("replay", file, env={"LP_NO_RAST": "1"})
    assert result.returncode == 1 and int(result.stdout.split()[0]) > 1000


def test_the_requests_of_a_perfstudio_client(stillframe):
    server = serve(stillframe, "run", *OFFSCREEN, "--", SCENES, "known")
    for request in ("PushLayer=TimeControl", "TC/Settings.xml", "PushLayer=FrameCapture",
                    "TC?realpause=True", "TC?Speed=0", "FC?HandleMapsOnCPU=False",
                    "FC/Capture?Stream=0", "TC?PausedWithFrameCapture=True", "CommandTree.xml",
                    "PushLayer=FrameDebugger"):
        server.get(request)
    assert server.xml("FD/Stats.xml").findtext("TotalDrawCallCount") == "5"
    assert server.get("PopLayer") == "<HTML>FrameDebugger</HTML>"
    server.get("PushLayer=FrameProfiler")
    assert server.get("FP/CounterSelect.txt=0") == "OK,1"
    assert server.xml("FP/CounterInfo.xml").findtext("counterset/counter/name") == "GPUTime"
    assert len(server.xml("FP/Profiler.xml").findall("frame/DrawCall/GPUTime")) == 5


def test_the_trace_decodes_structures_and_chains(stillframe):
    log = serve(stillframe, "run", *OFFSCREEN, "--", SCENES, "recreated").push().get("LOG/Log.txt")
    assert re.search(r'vkCreateGraphicsPipelines\(device:1, .*stage = VK_SHADER_STAGE_VERTEX_BIT, '
                     r'module = shadermodule:\d+, pName = "main".*\[pipeline:\d+\]\) = VK_SUCCESS',
                     log)
    assert re.search(r"vkDestroyPipeline\(device:1, pipeline:\d+", log)
    assert re.search(r"vkCmdDraw\(commandbuffer:\d+, 4, 1, 0, 0\)", log)


def test_a_program_that_never_presents_is_told_what_to_give(stillframe):
    result = stillframe("capture", "--frame", 2, "-o", "f.sfc", "--", SCENES, "known",
                        "--frames", 3)
    assert result.returncode == 1 and "--frame-end vkQueueSubmit" in result.stderr


def test_looking_back(stillframe):
    def catch(when, *fault, status=0):
        result = stillframe("capture", *when, *OFFSCREEN, "-o", "f.sfc", "--", SCENES,
                            "prerecorded", "--frames", 400, *fault)
        assert (result.returncode, result.stdout) == (status, "frame 333\n"), result.stderr
        assert "frame 332: 0 pixels differ" in stillframe("replay", "f.sfc").stdout
    catch(["--on-flicker"], "--flicker", 333)
    catch(["--last", 3], "--kill", 333, status=1)
    catch(["--slower-than", 500, "--call-stacks"], "--slow", 333)
    assert re.search(r"went:\n.*compiling and linking shaders: vkCreateGraphicsPipelines",
                     stillframe("frames", "f.sfc").stdout)


def test_checkpoints(stillframe):
    server = opened(stillframe, "known", "--sleep", 100, frames=("--frames", "10-21"))
    assert server.xml("FC/Fidelity.xml").findtext("Exact") == "TRUE"
    assert [color(server, 5 * (frame - 10) + 3, (100, 100)) for frame in (20, 11, 16)] == \
        [(0, 0, 20), (0, 0, 11), (0, 0, 16)]
    assert any(b"STILLFRAME_CHECKPOINT=0" not in open(f"/proc/{pid}/environ", "rb").read()
               for pid, name in stillframe.processes().items()
               if name.startswith("stillframe-play"))


def test_call_stacks(stillframe):
    file = stillframe.capture(SCENES, "prerecorded",
                              options=["--frame", 3, "--call-stacks", *OFFSCREEN])
    assert "Tinted::draw" in serve(stillframe, "open", file).push().get("FD/CallStack.xml?draw=2")


@pytest.mark.mesa
@pytest.mark.parametrize("command", [["vkcube"], ["vkd3d-gears"]])
def test_real_programs(stillframe, command):
    result = stillframe("replay", stillframe.capture(*command, options=["--frames", "20-22"]))
    assert (result.returncode, result.stderr, result.stdout.count(": 0 pixels")) == (0, "", 3)


@pytest.mark.mesa
def test_no_extension_is_hidden(stillframe):
    bare = stillframe.bare("vulkaninfo")
    hooked = stillframe.run("vulkaninfo")
    assert hooked.wait() == bare.returncode == 0
    devices = [re.sub(r"(usage|budget) += .*", "", one.stdout.partition("Device Properties and")[2])
               for one in (bare, hooked)]
    assert "VK_KHR_swapchain" in devices[0]
    assert devices[0] == devices[1]


@pytest.mark.mesa
@pytest.mark.parametrize("options, call", [([], "glCallList"), (["--api", "Vulkan"], "vkCmdDraw")])
def test_the_level_of_opengl_on_zink(stillframe, options, call):
    file = stillframe.capture("glxgears", options=["--frame", 10, *options],
                              env={"MESA_LOADER_DRIVER_OVERRIDE": "zink"})
    server = stillframe.open(file)
    pid = server.xml("/Process.xml").findtext("Process/PID")
    root = f"/{pid}/{'Vulkan' if options else 'OpenGL'}/"
    server.get(root + "PushLayer=FC")
    assert call in server.get(root + "FC/CaptureLog.txt")
    assert not options or server.xml(root + "FC/Fidelity.xml").findtext("Exact") == "TRUE"


@pytest.mark.mesa
def test_the_live_picture_and_the_key(stillframe):
    server = serve(stillframe, "run", "--", SCENES, "known", "--window").push()
    wait_until(lambda: server.frames() > 3, "frames")
    assert server.image("Live.png").convert("RGB").getpixel((4, 4)) == (255, 0, 0)
    window = stillframe.bare("xdotool", "search", "--sync", "--name",
                             "vulkan_scenes").stdout.split()[-1]

    def press():
        stillframe.bare("xdotool", "windowfocus", "--sync", window, "key", "F12")
        return len(server.xml("FC/Captures.xml"))
    wait_until(press, "a capture")


def test_a_question_to_egl_does_not_make_it_an_opengl_program(stillframe):
    server = serve(stillframe, "run", *OFFSCREEN, "--", SCENES, "known", "--ask-egl").push()
    assert [one.text for one in server.xml("/Process.xml").iter("API")] == ["Vulkan"]


DRIVER_WITH_A_CONTEXT = r"""
    #include <EGL/egl.h>
    #include <dlfcn.h>
    #include <stdio.h>
    #define CALL(name) ((__typeof__(name)*)dlsym(dlopen("libEGL.so.1", RTLD_NOW), #name))
    int vkCreateInstance(void* info, void* allocator, void* made) {
        EGLDisplay display = CALL(eglGetPlatformDisplay)(0x31DD, 0, 0);
        CALL(eglInitialize)(display, 0, 0);
        const EGLint wanted[] = {EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE};
        if (CALL(eglCreateContext)(display, 0, 0, wanted))
            fputs("a context\n", stderr);
        int (*next)(void*, void*, void*) = dlsym(RTLD_NEXT, "vkCreateInstance");
        return next(info, allocator, made);
    }"""


@pytest.mark.mesa
def test_nor_does_the_context_that_nvidias_vulkan_driver_makes(stillframe, tmp_path):
    source, driver = tmp_path / "driver.c", tmp_path / "libGLX_nvidia.so.0"
    source.write_text(DRIVER_WITH_A_CONTEXT)
    assert stillframe.bare("cc", "-shared", "-fPIC", "-o", driver, source).returncode == 0
    server = serve(stillframe, "run", *OFFSCREEN, "--", "sh", "-c",
                   'LD_PRELOAD="$LD_PRELOAD:$0" exec "$@"', driver, SCENES, "known").push()
    server.wait_for_message("a context")
    assert [one.text for one in server.xml("/Process.xml").iter("API")] == ["Vulkan"]
