"""32-bit programs are hooked with no flag, and their captures replay in the 64-bit players."""

import shutil
import subprocess

import pytest
from PIL import Image

from tests.e2e import faithful
from tests.e2e.harness import BUILD, program
from tests.e2e.opencl import KERNELS


def test_the_programs_are_32_bit_ones():
    for name in ("scenes", "via_libgl", "via_dlsym", "plugin_host", "cl_scenes", "cl_dispatch"):
        assert program(f"i386/{name}").read_bytes()[:5] == b"\x7fELF\x01"


@pytest.mark.parametrize("way", ["via_libgl", "via_dlsym --egl --get-proc-address",
                                 "plugin_host librenderer_linked.so --deepbind"])
def test_as_the_child_of_a_64_bit_script(stillframe, way):
    name, *arguments = way.split()
    command = ["sh", "-c", '"$@"; /bin/true', "sh", program(f"i386/{name}"), *arguments]
    assert faithful.draws_in(stillframe, faithful.check_faithful(stillframe, command)) \
        == faithful.TRIANGLE_DRAWS
    hooked = stillframe.run(*command, "--frames", 2)
    assert hooked.wait() == 0 and hooked.stderr == f"Starting web server on port {hooked.port}\n"


# Those whose calls hold arrays of pointers or sizes, doubles, or 64-bit numbers.
@pytest.mark.parametrize("name", [
    "client_arrays", "coherent_map", "direct_state_access", "display_lists",
    "evaluators", "indirect_draws", "large_buffers", "shader_objects", "uniform_buffers",
    "uniform_types", "vertex_formats"])
def test_scene(stillframe, name):
    command = [program("i386/scenes"), name]
    file = stillframe.capture(*command, options=["--frame", 1])
    faithful.check_replays(stillframe, file, repeat=2)


@pytest.mark.mesa
def test_only_the_drivers_own_rounding_differs_and_is_explained(stillframe):
    file = stillframe.capture(program("i386/scenes"), "draw_variants", options=["--frame", 1])
    result = stillframe("replay", file, "-o", "replayed.png")
    assert result.returncode == 0 or "32-bit build" in result.stdout + result.stderr
    stillframe.bare(program("scenes"), "draw_variants", "--frames", 1, "--save", "bare.ppm")
    replayed, bare = (Image.open(stillframe.folder / name) for name in ("replayed.png", "bare.ppm"))
    assert replayed.tobytes() == bare.tobytes()


@pytest.fixture
def cl(cl):
    """With the 32-bit PoCL that scripts/test unpacks."""
    libraries = BUILD / "fetched/pocl-i386/usr/lib/i386-linux-gnu"
    assert libraries.exists(), "run scripts/test, which fetches it"
    cl.env["LD_LIBRARY_PATH"] = str(libraries)
    return cl


def test_kernels_are_traced_and_timed(cl):
    def trace(name):
        result, rows = cl.profile([program(name), "transfers"], "--log", "calls.txt")
        calls = (cl.folder / "calls.txt").read_text()
        assert all(row["Time"] for row in rows) and "ld.so" not in result.stderr
        assert "global_work_size={64, 2}, local_work_size={8, 1}" in calls
        assert "arg_value={buffer:1}" in calls
        return result.stdout, [(row["Method"], row["GlobalWorkSize"], row["DataTransferSize"])
                               for row in rows]
    assert trace("i386/cl_scenes") == trace("cl_scenes")


def test_a_kernel_is_simulated(cl):
    result = cl.check("polynomial", [
        program("i386/cl_dispatch"), KERNELS / "polynomial.cl", "polynomial", "64", "16",
        "floats:64", "floats:4", "local:16", "int:1", "unset:64", "options:-D MENDED"])
    assert result.returncode == 0 and "all 64 simulated elements equal" in result.stdout
    assert "size_t" in result.stdout + result.stderr


def test_a_build_without_the_wrapper_says_how_to_get_it(stillframe):
    tree = stillframe.folder / "tree"
    (tree / "bin").mkdir(parents=True)
    shutil.copy(BUILD / "bin" / "stillframe", tree / "bin")
    subprocess.run(["cp", "-rs", BUILD / "lib", tree], check=True)
    for wrapper in tree.glob("lib/stillframe/libstillframe-?l-i686.so"):
        wrapper.unlink()
        wrapper.symlink_to("libstillframe-no-i386.so")
    command = [program("i386/via_libgl"), "--frames", 2]
    result = stillframe.bare(tree / "bin" / "stillframe", "run", "--port", 0, "--", *command)
    assert (result.returncode, result.stdout) == (0, stillframe.bare(*command).stdout)
    (message,) = result.stderr.splitlines()[1:]
    assert "32-bit" in message and "Install g++-multilib" in message
