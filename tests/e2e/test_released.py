"""Captures that a release has made, which every later one must open whole. Never make them anew.

Direct3D's are tried in test_d3d_scenes.py.
"""

from tests.e2e.harness import ROOT

RELEASED = ROOT / "tests" / "released"


def test_opengl(stillframe):
    server = stillframe.open(RELEASED / "opengl-0.1.0.sfc").push()
    assert server.xml("FC/Fidelity.xml").findtext("DifferingPixels") == "0"
    assert server.image("FD/GetFrameBufferImage.png?draw=6").getpixel((105, 102)) == (255, 255, 0)
    samples = server.xml("FP/Profiler.xml").findall("frame/DrawCall/SamplesPassed")
    assert [int(count.text) for count in samples] == [0, 4096, 0, 256, 8192, 100]
    assert server.get("FC/CaptureLog.txt").count("glDrawArrays(") == 5
    assert "gl_Position" in server.get("FD/Pipeline/VS/Shader.txt?draw=2")


def test_opencl(cl):
    result = cl("cl-check", RELEASED / "opencl-0.1.0.sfc")
    assert result.returncode == 1 and "polynomial, dispatch 1: 64 work-items" in result.stdout
    assert "race" in result.stdout.lower() and "shared[power]" in result.stdout
