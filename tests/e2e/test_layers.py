"""cmake/layers.cmake, which decides who may include whom."""

import subprocess

import pytest

from tests.e2e.harness import ROOT


def check(tree, file, header):
    (tree / file).parent.mkdir(parents=True)
    (tree / file).write_text(f'#include "{header}"\n')
    return subprocess.run(["cmake", f"-DROOT={tree}", "-P", ROOT / "cmake/layers.cmake"],
                          capture_output=True, text=True)


@pytest.mark.parametrize("file, header", [
    ("base/os/file.h", "protocol/link/message.h"),
    ("player/player_loop.cpp", "wrappers/inject/clock.h"),
    ("wrappers/d3d/replay/devices.cpp", "wrappers/inject/clock.h"),
    ("wrappers/cl/simulator/machine.cpp", "wrappers/inject/clock.h"),
    ("wrappers/gl/backend/view.cpp", "wrappers/gl/capture/recording.h"),
    ("wrappers/gl/capture/recording.cpp", "wrappers/d3d/calls/api.h"),
    ("server/replay/capture.h", "wrappers/cl/protocol/kernel_messages.h"),
    ("server/debuggee/debuggee.h", "server/opencl/opencl.h"),
    ("client/window.cpp", "../server/runtime.h")])
def test_a_forbidden_include_is_refused(tmp_path, file, header):
    result = check(tmp_path, file, header)
    assert result.returncode == 1
    assert f'{file} may not have #include "{header}"' in " ".join(result.stderr.split())


@pytest.mark.parametrize("file, header", [
    ("wrappers/gl/capture/hooks/frames.cpp", "wrappers/gl/capture/recording.h"),
    ("wrappers/cl/layer/capture/link.h", "wrappers/inject/server_link.h"),
    ("server/opencl/journal/reader.h", "wrappers/cl/protocol/journal.h"),
    ("server/main.cpp", "server/opencl/opencl.h")])
def test_an_allowed_include_passes(tmp_path, file, header):
    result = check(tmp_path, file, header)
    assert (result.returncode, result.stderr) == (0, "")
