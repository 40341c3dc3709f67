"""Measures what Stillframe costs a program. Each figure compares runs that are interleaved, so
that a busy machine slows both sides alike."""

import argparse
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from tests.bench import answers, client, direct3d, frames, idle, opencl, reports
from tests.bench.history import history
from tests.bench.peers import table
from tests.bench.peers.tools import STAGES
from tests.bench.peers.workloads import WORKLOADS
from tests.bench.shader_trace import shader_trace
from tests.sweep.commands import PROGRAMS, STILLFRAME, Command, hooked, run, serving


def printed(label: str, command: Command) -> float:
    """The number that a test program prints after that label."""
    outcome = run(command, seconds=600)
    found = re.search(label + r" ([\d.]+)", outcome.output)
    if outcome.status != 0 or not found:
        sys.exit(f"{' '.join(map(str, command))} failed: {outcome.complaint()}")
    return float(found[1])


def compare(rounds: int, base: Callable[[], float], other: Callable[[], float], unit: str) -> float:
    """The median ratio of neighbouring runs, which take turns to go first."""
    pairs = [(base(), other()) if turn % 2 else (other(), base())[::-1] for turn in range(rounds)]
    ratios = [second / first for first, second in pairs]
    first, second = (statistics.median(side) for side in zip(*pairs))
    print(f"  {second:.1f} against {first:.1f} {unit}; "
          f"the {rounds} rounds ran from {min(ratios):.3f}x to {max(ratios):.3f}x")
    return statistics.median(ratios)


def recording(rounds: int) -> float:
    command: Command = [PROGRAMS / "vulkan_scenes", "call_bound", "--frames", "40", "--time"]
    return compare(rounds, lambda: printed("median recording ms", command),
                   lambda: printed("median recording ms", hooked(command)), "ms to record")


def memory(program: Command, *options: str) -> float:
    command: Command = [*program, "--megabytes", "1024", "--frames", "4", "--peak-rss"]
    bare = printed("peak RSS MB", command)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "big.sfc")
        captured = printed("peak RSS MB", [STILLFRAME, "capture", "--frame", "2", "--keep-running",
                                           *options, "-o", file, "--", *command])
        size = file.stat().st_size >> 20
    print(f"  peak {captured:.0f} against {bare:.0f} MB; the file has {size} MB")
    if size < 1024:
        sys.exit("The capture is smaller than its incompressible textures, so it is not whole.")
    return captured - bare


def capture_milliseconds(draws: int) -> float:
    with serving(hooked([PROGRAMS / "call_bound", "--draws", str(draws)])) as get:
        get("PushLayer=FrameCapture")
        get("FC/Capture")  # holds the program at a frame's end, so the next has nothing to wait for
        start = time.perf_counter()
        get("FC/Capture")
        return (time.perf_counter() - start) * 1000


def scaling(rounds: int) -> float:
    return compare(rounds, lambda: capture_milliseconds(5_000),
                   lambda: capture_milliseconds(50_000), "ms a capture")


BENCHMARKS: dict[str, tuple[str, Callable[[int], float], float, str]] = {
    "memory": ("Memory added to a program by capturing 1 GB of textures",
               lambda _: memory([PROGRAMS / "big_textures"]), 256, " MB"),
    "vk-record": ("Recording 5,000 Vulkan draws, hooked and idle against native", recording, 1.3,
                  "x"),
    "vk-memory": ("Memory added to a Vulkan program by capturing 1 GB of images",
                  lambda _: memory([PROGRAMS / "vulkan_scenes", "big_images"], "--frame-end",
                                   "vkDeviceWaitIdle"), 128, " MB"),
    "scaling": ("Capturing 50,000 draws against 5,000", scaling, 12, "x"),
    "history": ("The slowest pixel's history against a plain replay", history, 10, "x"),
    "look-back": ("OpenArena's median frame, looking back against native",
                  lambda rounds: frames.looking_back(compare, rounds), 1.3, "x"),
    "frames-size": ("100 frames of OpenArena, against a snapshot with their calls and pictures",
                    frames.size, 2, "x"),
    "frames-time": ("How far their median time there is from that of the bare program",
                    frames.recorded_times, 1.3, "x"),
    "frames-draw": ("The slowest draw's picture there, against a capture of one frame",
                    frames.slowest_draw, 3, "x"),
    "reduce": ("Reducing OpenArena to a pixel of a wall, against `stillframe replay`",
               reports.reduction, 200, "x"),
    "baseline": ("Wrong verdicts of `profile --baseline`", reports.wrong_verdicts, 0, ""),
    "shader": ("The slowest shader trace, beyond its draw's picture", shader_trace, 1, " s"),
    "cl-enqueue": ("An OpenCL enqueue, profiled against native",
                   lambda rounds: opencl.call_cost(printed, compare, "enqueue", rounds), 1.2, "x"),
    "cl-floor": ("The same, against a program that reads each command's times itself",
                 lambda rounds: opencl.beyond_own_timing(printed, compare, rounds), 1.2, "x"),
    "cl-argument": ("clSetKernelArg, profiled against native",
                    lambda rounds: opencl.call_cost(printed, compare, "argument", rounds), 3, "x"),
    "cl-memory": ("Memory added to a program by profiling a million commands",
                  lambda _: opencl.added_memory(printed), 64, " MB"),
    "d3d-idle": ("A call-bound frame of Direct3D, hooked and idle against bare Wine",
                 lambda rounds: direct3d.idle(printed, compare, rounds), 1.05, "x"),
    "wgl-idle": ("A call-bound frame of OpenGL for Windows, hooked and idle against bare Wine",
                 lambda rounds: direct3d.idle(printed, compare, rounds, direct3d.WGL), 1.05, "x"),
    "d3d-memory": ("Memory added to a Direct3D program by capturing 256 MB of textures",
                   lambda _: direct3d.memory(printed), 256 + 64, " MB"),
    "listing": ("The client: from opening 50,000 draws to their list", client.listing, 1000, " ms"),
    "stall": ("The client: the longest stall of its UI thread there", client.stall, 100, " ms"),
    "footprint": ("The client: its peak memory there", client.memory, 300, " MB"),
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--only", choices=["peers", "idle", "answers", *BENCHMARKS],
                        action="append", help="run just this one")
    parser.add_argument("--rounds", type=int,
                        help="turns of each side (11; peers 5; idle 30; answers 3)")
    parser.add_argument("--workload", choices=[one.name for one in WORKLOADS], action="append",
                        default=[], help="compare with the peers on just this one")
    parser.add_argument("--stage", choices=STAGES, action="append", default=[],
                        help="compare with the peers in just this; replay needs capture")
    parser.add_argument("--headless", action="store_true", help="start no X server for the peers")
    answers.add_options(parser)
    options = parser.parse_args()
    narrowed = {"peers": options.workload or options.stage,
                "idle": options.workload and not options.stage,
                "answers": options.answer or options.api or options.frame}
    names = (options.only or [name for name in narrowed if narrowed[name]]
             or [*narrowed, *BENCHMARKS])
    all_met = "peers" not in names or table.compare(
        options.workload, options.stage, max(options.rounds or 5, 1), options.headless)
    if "idle" in names:
        all_met &= idle.compare(options.workload, options.rounds or 30, options.headless)
    if "answers" in names:
        all_met &= answers.compare(options, max(options.rounds or 3, 1))
    for name in filter(BENCHMARKS.__contains__, names):
        title, measure, goal, unit = BENCHMARKS[name]
        print(title, flush=True)
        value = measure(max(options.rounds or 11, 1))
        all_met &= value <= goal
        print(f"  {value:.4g}{unit}: {'meets' if value <= goal else 'MISSES'} "
              f"the goal of {goal}{unit}", flush=True)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
