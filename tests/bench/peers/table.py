"""Runs the rounds, and prints each workload's table in Markdown."""

import math
import os
import statistics
import sys
import tempfile
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from tests.bench.peers.questions import LONGEST_COUNTING_MS
from tests.bench.peers.tools import STAGES
from tests.bench.peers.workloads import TENFOLD, WORKLOADS, Refused, Workload
from tests.sweep.commands import x_server

# By tool and measure, a value for each round.
Results = dict[tuple[str, str], list[float]]


@dataclass(frozen=True)
class Row:
    measure: str
    title: str
    against: str
    goal: float
    floor: int = 0  # the native frames that the driver must draw for it
    theirs: str = ""  # their measure, if it has another name


ROWS = [Row("tracing", "Traced frame, ms", "apitrace", 1, 1),
        Row("hitch", "Captured frame, ms", "RenderDoc", 0.35, 1),
        Row("open", "Open to a picture, ms", "RenderDoc", 0.35),
        Row("next", "Next draw, ms", "RenderDoc", 0.25),
        Row("random", "Random draw, ms", "RenderDoc", 0.25),
        Row("history", "A pixel's history, ms", "RenderDoc", 0.5),
        Row("stepping", "A shader's trace, ms", "RenderDoc", 0.5),
        Row("first times", "First figures, ms", "RenderDoc", 0.5, 1, "counters"),
        # One to warm up, five that are timed, and one that is counted.
        Row("counters", "All counters, ms", "RenderDoc", math.inf, 7),
        Row("file", "File, MB", "RenderDoc", 0.5),
        Row("memory", "Player's peak, MB", "RenderDoc", 1)]
TENFOLD_GOAL = 12


def measure(workload: Workload, rounds: int, stages: list[str]) -> Results:
    results: Results = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MESA_SHADER_CACHE_DIR"] = folder
        for turn in range(rounds):
            for stage in stages:
                for tool, take in STAGES[stage][::-1 if turn % 2 else 1]:
                    try:
                        for name, value in take(workload, Path(folder)).items():
                            results[tool, name].append(value)
                    except Refused as refusal:
                        print(f"{workload.name}: {tool} fails to {stage}: {refusal}",
                              file=sys.stderr, flush=True)
    return results


def short(value: float) -> str:
    digits = 2 - math.floor(math.log10(value)) if value > 0 else 0
    return f"{value:,.{max(digits, 0)}f}"


def spread(values: list[float]) -> str:
    if not values:
        return "fails"
    if statistics.median(values) == LONGEST_COUNTING_MS:
        return "over " + short(LONGEST_COUNTING_MS)
    low, high = short(min(values)), short(max(values))
    return short(statistics.median(values)) + (f" ({low}–{high})" if low != high else "")


def report(workload: Workload, results: Results) -> bool:
    """Whether every row meets its goal."""
    print(f"\n| {workload.name} | Stillframe | Against | | Ratio | Goal | To the floor |"
          f"\n|{'---|' * 7}")
    all_met = True
    for row in ROWS:
        against, goal = row.against, row.goal if workload.binding else max(row.goal, 1)
        ours = results["Stillframe", row.measure]
        theirs = results[against, row.theirs or row.measure]
        if not ours and not theirs:
            continue
        ratio = statistics.median(ours) / statistics.median(theirs) if ours and theirs else None
        met = bool(ours) and (ratio is None or ratio <= goal)
        all_met &= met
        native = results["native", "frame"]
        floor = (f"{statistics.median(ours) / statistics.median(native) / row.floor:.1f}"
                 if row.floor and ours and native else "")
        print(f"| {row.title} | {spread(ours)} | {against} | {spread(theirs)} | "
              f"{f'{ratio:.2g}' if ratio and ratio < 0.9 else f'{ratio:.2f}' if ratio else ''} | "
              f"{'' if math.isinf(goal) else f'{goal:g}'}"
              f"{'' if met else ', **missed**'} | {floor} |")
    for tool in ("native", "RenderDoc"):
        if idle := results[tool, "frame"]:
            print(f"\nAn idle frame, {tool}: {spread(idle)} ms.")
    sys.stdout.flush()
    return all_met


def report_tenfold(results: dict[str, Results]) -> bool:
    pairs = [pair for pair in TENFOLD if set(pair) <= set(results)]
    rows = [row for row in ROWS if pairs and all(
        results[name]["Stillframe", row.measure] for pair in pairs for name in pair)]
    if not rows:
        return True
    print(f"\n| Tenfold | {' | '.join(row.title.split(',')[0] for row in rows)} |"
          f"\n|{'---|' * (len(rows) + 1)}")
    all_met = True
    for small, large in pairs:
        ratios = [statistics.median(results[large]["Stillframe", row.measure])
                  / statistics.median(results[small]["Stillframe", row.measure]) for row in rows]
        all_met &= max(ratios) <= TENFOLD_GOAL
        print(f"| {large} to {small} | {' | '.join(f'{ratio:.1f}' for ratio in ratios)} |")
    return all_met


def compare(names: list[str], stages: list[str], rounds: int, headless: bool) -> bool:
    with ExitStack() as cleanup:
        if not headless:
            os.environ["DISPLAY"] = cleanup.enter_context(x_server())
        results = {}
        all_met = True
        for workload in WORKLOADS:
            if (not names or workload.name in names) and not (headless and workload.windowed):
                results[workload.name] = measure(workload, rounds, stages or list(STAGES))
                all_met &= report(workload, results[workload.name])
    return report_tenfold(results) and all_met
