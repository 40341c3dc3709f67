"""The parts of the stress that need a build of their own, or none but the unit tests'."""

import os
import re
import shutil
import subprocess

from tests.e2e.harness import BUILD, ROOT, program
from tests.stress import chaos

FUZZ = BUILD / "fuzz"
THREADS = BUILD / "threads"
# These sanitizers cannot place their shadow memory under the widest address randomisation.
FIXED_ADDRESSES = ["setarch", "-R"]
URLS = ["/Process.xml", "/latest/OpenGL/PushLayer=FC&FC/Capture?Stream=0", "/1/Kill",
        "/latest/OpenGL/FD/GetFrameBufferImage.png?draw=2&width=0x10", "/CommandTree.xml?details=1",
        "/latest/OpenCL/FD/Kernel.xml", "/inject?app=a&args='b c'%20\"d\\\"\"",
        "/7/OpenGL/TC?Speed=0.5&realpause=True", "/x=bytes=0-5&y=[::1]:80&z=1,2-3"]


def build(source, folder, targets, *options):
    for command in (["cmake", "-S", source, "-B", folder, "-G", "Ninja", *options],
                    ["cmake", "--build", folder, "--parallel", str(os.cpu_count()), "--target",
                     *targets]):
        result = subprocess.run(command, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout[-4000:] + result.stderr[-4000:]


def fuzz(stillframe, options, name, short_runs, *more):
    build(ROOT / "tests/stress/fuzz", FUZZ, [f"{name}_fuzzer"], "-DCMAKE_CXX_COMPILER=clang++",
          f"-DSTILLFRAME_BUILD={BUILD}")
    length = f"-runs={short_runs}" if options.short else "-max_total_time=1200"
    (stillframe.folder / "corpus").mkdir(exist_ok=True)
    result = stillframe.bare(
        *FIXED_ADDRESSES, FUZZ / f"{name}_fuzzer", "corpus", length, f"-seed={options.seed}",
        "-timeout=60", "-rss_limit_mb=4096", f"-artifact_prefix={FUZZ}/", *more, timeout=1500)
    assert result.returncode == 0, result.stderr[-6000:]
    runs, seconds = re.search(r"Done (\d+) runs in (\d+)", result.stderr).groups()
    edges = re.findall(r"cov: (\d+)", result.stderr)[-1]
    return f"{int(runs):,} inputs in {seconds} s, {edges} edges covered, no finding"


def fuzz_capture(stillframe, options):
    (stillframe.folder / "corpus").mkdir()
    scenes = stillframe.bare(program("scenes"), "--list").stdout.split()
    for scene in ["client_arrays", "draw_variants"] if options.short else scenes:
        stillframe.capture(program("scenes"), scene, name=f"corpus/{scene}.sfc")
    return fuzz(stillframe, options, "capture", 400, "-max_len=200000")


def fuzz_vulkan(stillframe, options):
    (stillframe.folder / "corpus").mkdir()
    listed = stillframe.bare(program("vulkan_scenes"), "--list").stdout.splitlines()
    scenes = {name for name, extensions in map(str.split, listed) if extensions == "0"}
    for scene in scenes - {"big_images", "call_bound"}:
        stillframe.capture(program("vulkan_scenes"), scene, name=f"corpus/{scene}.sfc",
                           options=["--frame", 3, "--frame-end", "vkDeviceWaitIdle"])
    return fuzz(stillframe, options, "vulkan", 5000, "-max_len=200000")


def fuzz_wire(stillframe, options):
    return fuzz(stillframe, options, "wire", 30_000)


def fuzz_url(stillframe, options):
    (stillframe.folder / "corpus").mkdir()
    for number, url in enumerate(URLS):
        (stillframe.folder / "corpus" / str(number)).write_text(url)
    return fuzz(stillframe, options, "url", 10_000)


def round_trips(stillframe, options):
    cases = 100 if options.short else 20_000
    result = stillframe.bare(BUILD / "tests/server/round_trip_test", timeout=3000,
                             env={"RC_PARAMS": f"seed={options.seed} max_success={cases}"})
    assert result.returncode == 0, result.stdout + result.stderr
    return f"{result.stdout.count('[       OK ]')} properties hold in {cases:,} cases each"


def threads(stillframe, options):
    """The server's unit tests, and then the chaos, under ThreadSanitizer."""
    build(ROOT, THREADS, ["server_test", "stillframe"], "-DCMAKE_CXX_FLAGS=-fsanitize=thread",
          *(f"-DSTILLFRAME_{part}=OFF" for part in "CLIENT OPENGL OPENCL DIRECT3D I386".split()))
    shutil.rmtree(THREADS / "lib", ignore_errors=True)
    shutil.copytree(BUILD / "lib", THREADS / "lib", copy_function=os.symlink)
    reports = stillframe.folder / "reports"
    reports.mkdir()
    stillframe.env["TSAN_OPTIONS"] = f"log_path={reports}/race"
    result = stillframe.bare(*FIXED_ADDRESSES, THREADS / "tests/server/server_test")
    outcome = chaos.run(stillframe, options, [*FIXED_ADDRESSES, THREADS / "bin/stillframe"],
                        5 if options.short else 120)
    races = [report.read_text() for report in reports.iterdir()]
    assert not races, races[0][:8000]
    assert result.returncode == 0, result.stdout
    return f"no race in {result.stdout.count('[       OK ]')} unit tests, nor in {outcome}"
