"""Captures a program, replays the file, and judges the result."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from tests.sweep.commands import STILLFRAME, Command, run

EXACT = "exact"
WARNED = "differs with a warning"
SILENT = "differs silently"
NOT_CAPTURED = "capture failed"
NOT_REPLAYED = "replay failed"


class Verdict(NamedTuple):
    kind: str
    detail: str = ""


def judge_replay(file: Path, repeat: int = 1, seconds: float = 300) -> Verdict:
    outcome = run([STILLFRAME, "replay", file, "--repeat", str(repeat)], seconds=seconds)
    counts = [int(count) for count in re.findall(r"(\d+) pixels differ", outcome.output)]
    warnings = re.findall(r"Warning: (.*)", outcome.output + outcome.errors)
    if not counts or (outcome.status != 0 and not any(counts)):
        return Verdict(NOT_REPLAYED, "; ".join([outcome.complaint(), *warnings]))
    if not any(counts):
        return Verdict(EXACT, "; ".join(warnings))
    return Verdict(WARNED if warnings else SILENT, "; ".join([f"{max(counts)} pixels", *warnings]))


def judge(command: Command, which: Command, folder: Path, environment: Mapping[str, str],
          repeat: int = 1, seconds: float = 300) -> Verdict:
    """`which` holds the options that choose the frame. The capture is left in `folder`."""
    file = folder / "frame.sfc"
    outcome = run([STILLFRAME, "capture", *which, "-o", file, "--", *command], environment,
                  seconds, folder)
    if outcome.status != 0:
        return Verdict(NOT_CAPTURED, outcome.complaint())
    first = judge_replay(file, 1, seconds)
    if first.kind != EXACT or repeat == 1:
        return first
    last = judge_replay(file, repeat, seconds * 4)
    return last if last.kind == EXACT else Verdict(last.kind, f"replay {repeat}: {last.detail}")
