"""A running OpenCL program under /PID/OpenCL/."""

import json
import sys

import pytest

from tests.e2e.harness import wait_until
from tests.e2e.opencl import UNPROBED, scene


def test_a_held_program_shows_its_programs_buffers_and_images(cl):
    server = cl.serve("run", UNPROBED, "--kernel", "add", "--dispatch", 3, "--", *scene("endless"))
    assert server.xml("FD/Kernel.xml").findtext("Dispatch") == "3"
    assert server.xml("/Process.xml").findtext("Process/State") == "held"

    broken, good = server.xml("LOG/Programs.xml").iter("Program")
    assert "a < b && c;" in broken.findtext("Source") and "error" in broken.findtext("Build/Log")
    assert broken.findtext("Build/Options").strip() == "-DA=1"
    assert [one.find("Build").get("status") for one in (broken, good)] == [
        "CL_BUILD_ERROR", "CL_BUILD_SUCCESS"]
    objects = {one.get("id"): one.text for one in server.xml("LOG/Objects.xml").iter("Object")}
    assert objects["image:1"] == "CL_MEM_OBJECT_IMAGE2D 4x2x1 CL_BGRA CL_UNORM_INT8"

    def values(arguments):
        return [one.text for one in server.xml("LOG/Buffer.xml?" + arguments).iter("Value")]

    assert values("id=buffer:1&format=int&first=10&count=2") == ["13", "14"]
    assert values("id=Buffer:2&format=int4") == ["0, 1, 2, 3", "4, 5, 6, 7"]
    assert server.image("LOG/Image.png?id=image:1").getpixel((1, 1))[:3] == (22, 21, 20)
    pixel = server.xml("LOG/Pixel.xml?id=image:1&x=0&y=0").find("Pixel")
    assert float(pixel.get("a")) == pytest.approx(3 / 255)
    assert "Objects.xml lists" in server.error("LOG/Buffer.xml?id=buffer:9", 400)

    assert server.get("FP/Profiler.csv").count("\nadd,") == 3
    assert server.xml("FP/Profiler.xml?first=2").findtext("Command/Dispatch") == "3"
    assert server.xml("FP/Kernels.xml").findtext("Method/Count") == "3"
    events = json.loads(server.get("FP/Timeline.json?last=2"))["traceEvents"]
    assert [one["args"]["Dispatch"] for one in events if one.get("cat") == "kernel"] == ["2", "3"]
    assert "clBuildProgram(program=program:1" in server.get("LOG/Log.txt?first=5&count=1")

    assert "3 times already" in server.error("FC/Capture?Kernel=add&Dispatch=2", 400)
    server.get("FC/Capture?Kernel=add&Dispatch=7")
    assert values("id=buffer:1&format=int&count=1") == ["7"]
    server.get("FC?Release=1")
    wait_until(lambda: int(server.xml("FP/Kernels.xml").findtext("Method/Count")) > 9, "more rows")
    assert server.xml("FD/Memory.xml?name=data").findtext("Row/Value") == "6"


def test_a_trace_can_stay_after_its_program(cl):
    server = cl.serve("run", UNPROBED, "--stay", "--", *scene("transfers"))
    server.wait_for_message("Its trace is still open")
    objects = server.xml("LOG/Objects.xml")
    assert objects.findtext("Leaked") == "TRUE" and "leaked at exit: 1 buffer" in server.stderr
    assert [(one.get("id"), one.get("createdBy")) for one in objects.iter("Object")] == [
        ("buffer:2", "clCreateBuffer")]
    assert "has ended" in server.error("LOG/Buffer.xml?id=buffer:2", 409)
    assert server.get("LOG/Log.txt").count("\n") == server.get("LOG/TimingLog.txt").count("\n") > 20


BOTH_APIS = """import ctypes, time, pyopencl as cl
egl = ctypes.CDLL("libEGL.so.1")
egl.eglGetPlatformDisplay.restype = egl.eglCreateContext.restype = ctypes.c_void_p
display = ctypes.c_void_p(egl.eglGetPlatformDisplay(0x31DD, None, None))
egl.eglInitialize(display, None, None)
egl.eglBindAPI(0x30A2)
context = ctypes.c_void_p(egl.eglCreateContext(display, None, None, None))
egl.eglMakeCurrent(display, None, None, context)
queue = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()[:1]))
while True:
    cl.enqueue_copy(queue, cl.Buffer(queue.context, 0, 8), bytes(8))
    ctypes.CDLL("libOpenGL.so.0").glFinish()
    time.sleep(0.01)"""


def test_opengl_and_opencl_in_one_process(cl):
    server = cl.serve("run", UNPROBED, "--frame-end", "glFinish", "--", sys.executable, "-c",
                      BOTH_APIS)
    assert "glFinish()" in server.get("/latest/OpenGL/PushLayer=LOG&LOG/Log.txt")
    assert "clEnqueueWriteBuffer(command_queue=queue:1" in server.get("LOG/Log.txt")
    (process,) = server.xml("/Process.xml")
    assert sorted(api.text for api in process.iter("API")) == ["OpenCL", "OpenGL"]
