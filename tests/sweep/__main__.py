"""Captures and replays many programs, and tabulates how faithfully. Results that are already in
the table are kept, so an interrupted sweep goes on where it stopped."""

import argparse
import contextlib
import functools
import queue
import re
import shlex
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from tests.sweep import (applications, direct3d, export, fidelity, flicker, imgui, opencl, piglit,
                         real_programs, shaders, vulkan, wgl)
from tests.sweep.commands import BUILD, x_server
from tests.sweep.table import Table

# Takes a scratch folder and a display.
Case = Callable[[Path, str], fidelity.Verdict]

FAULTS = {fidelity.SILENT, fidelity.NOT_CAPTURED, fidelity.NOT_REPLAYED, piglit.CHANGED,
          export.NOT_BUILT}
FAILURES = (FAULTS | {fidelity.EXACT_BUT_WARNED, fidelity.WARNED, fidelity.NO_PICTURE} |
            shaders.FAILURES | {direct3d.FAILS})


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/sweep", description=__doc__)
    add = parser.add_argument
    add("suite", choices=["programs", "applications", "piglit", "opencl", "shaders", "glsl",
                          "direct3d", "imgui", "frames", "flicker", "vulkan", "zink", "spirv",
                          "wgl", "export"])
    add("--count", type=int, default=3000, help="take only the first N cases (default 3000)")
    add("--filter", default="", help="only the cases whose name has this regex")
    add("--failures", action="store_true", help="run again only the cases that failed")
    add("--again", action="store_true", help="run cases that are already in the table too")
    add("--repeat", type=int, default=100, help="replays to compare, in programs")
    add("--jobs", type=int, default=2, help="cases at a time (default 2)")
    add("--table", type=Path, help="the results (default BUILD/sweep/SUITE.tsv)")
    add("--keep", type=Path, metavar="FOLDER", help="save the captures of failures there")
    add("--list", action="store_true", help="print the cases' names and commands, and stop")
    return parser.parse_args()


def all_cases(options: argparse.Namespace) -> dict[str, tuple[str, Case]]:
    if options.suite == "export":
        return {name: (command, functools.partial(export.judge, case))
                for suite in ("programs", "vulkan") for name, (command, case) in
                all_cases(argparse.Namespace(suite=suite, repeat=1)).items()}
    if options.suite == "applications":
        return {one.name: (one.command, functools.partial(one.judge, repeat=min(options.repeat, 3)))
                for one in applications.ALL}
    if options.suite == "opencl":
        return {one.name: (" ".join(map(str, one.command)), one.judge) for one in opencl.programs()}
    if options.suite == "direct3d":
        return {f"{one.runtime}/{one.file}": (shlex.join(one.command), one.judge)
                for one in direct3d.ALL}
    if options.suite == "imgui":
        return {f"dx{version}-{bits}@{frame}":
                (f"imgui_dx{version}_{bits}.exe",
                 functools.partial(imgui.judge, version, bits, frame, repeat=options.repeat))
                for version, bits, frame in imgui.CASES}
    if options.suite == "wgl":
        return {f"{one.name}@{frame}":
                (one.name, functools.partial(one.judge, frame, repeat=options.repeat))
                for one in wgl.ALL for frame in one.frames}
    if options.suite in ("piglit", "zink"):
        judge = functools.partial(piglit.judge, on_zink=options.suite == "zink")
        return {test.name: (" ".join(test.command), functools.partial(judge, test))
                for test in piglit.spread_tests()}
    if options.suite == "vulkan":
        return {one.name: (one.command, one.judge) for one in vulkan.ALL}
    if options.suite == "spirv":
        return {one.name: (one.command, functools.partial(shaders.judge_vulkan, one))
                for one in vulkan.ALL}
    if options.suite == "glsl":
        return {test.name: (" ".join(test.command), functools.partial(shaders.judge_test, test))
                for test in shaders.execution_tests()}
    if options.suite == "shaders":
        return {f"{program.name}@{frame}":
                (program.command, functools.partial(shaders.judge_program, program, frame))
                for program in shaders.programs() for frame in program.frames}
    if options.suite == "frames":
        return {one.name: (one.command, one.judge_run)
                for one in real_programs.MAIN + real_programs.OTHER_TOOLKITS}
    if options.suite == "flicker":
        return {one.name: (one.command, functools.partial(flicker.watch, one))
                for one in flicker.PROGRAMS}
    programs = real_programs.MAIN + real_programs.glmark2_scenes() + real_programs.OTHER_TOOLKITS
    return {f"{program.name}@{frame}":
            (program.command, functools.partial(program.judge, frame, repeat=options.repeat))
            for program in programs for frame in program.frames}


def run_cases(cases: dict[str, Case], table: Table, jobs: int, keep: Path | None) -> None:
    # Some programs read their window back, which another program's window would cover.
    displays: queue.Queue[str] = queue.Queue()

    def run_case(name: str) -> fidelity.Verdict:
        display = displays.get()
        try:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                verdict = cases[name](Path(folder), display)
                file = Path(folder, "frame.sfc")
                if keep and verdict.kind in FAILURES and file.exists():
                    keep.mkdir(parents=True, exist_ok=True)
                    shutil.move(file, keep / (re.sub(r"[^\w.@-]+", "_", name)[-200:] + ".sfc"))
                return verdict
        finally:
            displays.put(display)

    with contextlib.ExitStack() as stack:
        for _ in range(jobs):
            displays.put(stack.enter_context(x_server()))
        pool = ThreadPoolExecutor(jobs)
        stack.callback(pool.shutdown, cancel_futures=True)
        names = {pool.submit(run_case, name): name for name in cases}
        for done, future in enumerate(as_completed(names), 1):
            table.add(names[future], future.result())
            print(f"{done}/{len(names)}\t{table.line(names[future])}", end="", flush=True)
    table.compact()


def meets_goal(suite: str, counts: Counter[str]) -> bool:
    if suite == "flicker":
        return not counts[fidelity.NOT_CAPTURED]
    if suite == "direct3d":
        return not counts[direct3d.FAILS]
    if suite == "opencl":
        return not counts[piglit.CHANGED]
    if suite in ("shaders", "glsl", "spirv"):
        return shaders.meets_goal(counts, 0.95 if suite == "glsl" else 1)
    captured = counts[fidelity.EXACT] + sum(counts[kind] for kind in FAILURES - {piglit.CHANGED})
    share = counts[fidelity.EXACT] / max(captured, 1)
    print(f"{counts.total():6} in all; {share:.2%} of the {captured} that draw are exact")
    goal = 0.99 if suite in ("piglit", "zink") else 1
    return (share >= goal or not captured) and not any(counts[kind] for kind in FAULTS)


def main() -> int:
    options = parse_arguments()
    cases = all_cases(options)
    names = [name for name in cases if re.search(options.filter, name)][:options.count]
    if not names:
        sys.exit("No case matches that filter. --list shows them all.")
    if options.list:
        print("\n".join(f"{name}\t{cases[name][0]}" for name in names))
        return 0

    table = Table(options.table or BUILD / f"sweep/{options.suite}.tsv")
    if options.failures:
        due = [name for name in names if table.verdicts.get(name, [""])[0] in FAILURES]
    else:
        due = [name for name in names if options.again or name not in table.verdicts]
    run_cases({name: cases[name][1] for name in due}, table, options.jobs, options.keep)

    counts = table.counts(names)
    print(f"\nThe table is {table.path}")
    for kind, count in counts.most_common():
        print(f"{count:6} {kind}")
    return 0 if meets_goal(options.suite, counts) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit("Interrupted. The same command goes on from here.")
