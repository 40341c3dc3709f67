"""Fixtures shared by the end-to-end tests. STILLFRAME_BUILD names the build folder."""

import os
import subprocess

import pytest

from tests.e2e.direct3d import module_wine, on_dxvk, wine, wine_variables  # noqa: F401
from tests.e2e.harness import BUILD, STILLFRAME_EXE, WINDOWS, Stillframe
from tests.e2e.opencl import OpenCl


def pytest_addoption(parser):
    parser.addoption("--no-display", action="store_true",
                     help="start no X server, as on a machine that has only a GPU")
    parser.addoption("--dxvk", action="store_true",
                     help="give Wine DXVK in place of its own Direct3D")


def pytest_itemcollected(item):
    if item.get_closest_marker("wined3d_in_nine") and "DX9" in item.name:
        item.add_marker(pytest.mark.wined3d)


def pytest_sessionstart(session):
    if not (BUILD / "bin" / "stillframe").exists():
        raise pytest.UsageError(f"There is no build in {BUILD}. Build, or set STILLFRAME_BUILD.")


@pytest.fixture(scope="session")
def display(request):
    """The name of an X server that only this run of the tests uses."""
    if request.config.getoption("--no-display", False):
        yield ""
        return
    reader, writer = os.pipe()
    xvfb = subprocess.Popen(
        ["Xvfb", "-displayfd", str(writer), "-screen", "0", "1280x1024x24", "-nolisten", "tcp",
         "-noreset"],
        pass_fds=[writer], stderr=subprocess.DEVNULL)
    os.close(writer)
    with os.fdopen(reader) as pipe:
        number = pipe.readline().strip()
    assert number, "Xvfb did not start"
    yield f":{number}"
    xvfb.terminate()
    xvfb.wait()


def for_system(runner, request):
    return runner.on_wine(request.getfixturevalue("wine_variables")) if WINDOWS else runner


@pytest.fixture
def stillframe(display, tmp_path, request):
    """Runs commands in the test's own folder, and ends whatever they leave behind."""
    with Stillframe(tmp_path, display) as runner:
        yield for_system(runner, request)


@pytest.fixture(scope="module")
def module_stillframe(display, tmp_path_factory, request):
    """The same, for a capture or a server that a whole file of tests shares."""
    with Stillframe(tmp_path_factory.mktemp("module"), display) as runner:
        yield for_system(runner, request)


@pytest.fixture
def cl(tmp_path, request):
    """The same for OpenCL, with no display."""
    with OpenCl(tmp_path) as runner:
        yield for_system(runner, request)


@pytest.fixture
def exe(display, tmp_path, wine_variables):  # noqa: F811
    """Runs stillframe.exe, whichever system the other tests are for."""
    with Stillframe(tmp_path, display) as runner:
        runner.command = STILLFRAME_EXE
        yield runner.on_wine(wine_variables)
