"""Captures a program, replays the file, and judges the result."""

import random
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.error import HTTPError

from tests.sweep.commands import STILLFRAME, STILLFRAME_EXE, Command, run, serving

EXACT = "exact"
EXACT_BUT_WARNED = "exact, with a warning"
WARNED = "differs with a warning"
SILENT = "differs silently"
NO_PICTURE = "no picture, with a warning"
NOT_CAPTURED = "capture failed"
NOT_REPLAYED = "replay failed"


class Verdict(NamedTuple):
    kind: str
    detail: str = ""


def judge_replay(file: Path, repeat: int, seconds: float,
                 environment: Mapping[str, str] | None = None,
                 tool: Command = (STILLFRAME,)) -> Verdict:
    """Every one of the replays is compared."""
    outcome = run([*tool, "replay", file, "--repeat", str(repeat)], environment, seconds)
    count = max(re.finditer(r"(?:frame \d+: )?(\d+) (?:pixels )?differ", outcome.output),
                key=lambda found: int(found[1]), default=None)
    warnings = re.findall(r"warning: (.*)", outcome.errors)
    if not count and "holds no picture" in outcome.errors and warnings:
        return Verdict(NO_PICTURE)
    if not count:
        return Verdict(NOT_REPLAYED, "; ".join([outcome.complaint(), *warnings]))
    if outcome.status == 0:
        return Verdict(EXACT, "; ".join(warnings))
    which = re.findall(r"replay \d+ of \d+", outcome.errors)
    causes = re.findall(r"not exact: .*", outcome.output)
    return Verdict(WARNED if warnings else SILENT,
                   "; ".join([count[0], *causes, *which, *warnings]))


def judge(command: Command, which: Command, folder: Path, environment: Mapping[str, str],
          repeat: int = 1, seconds: float = 300,
          replay_environment: Mapping[str, str] | None = None, within: Command = ()) -> Verdict:
    """`which` holds the options that choose the frame, and `within` a command that runs ours. The
    capture is left in `folder`."""
    file = folder / "frame.sfc"
    outcome = run([*within, STILLFRAME, "capture", *which, "-o", file, "--", *command],
                  environment, seconds, folder)
    if outcome.status != 0:
        return Verdict(NOT_CAPTURED, outcome.complaint())
    return judge_replay(file, repeat, seconds * (4 if repeat > 1 else 1), replay_environment)


def with_jumps(verdict: Verdict, folder: Path, api: str = "OpenGL") -> Verdict:
    """After `judge`. A jump takes short cuts, and must show what going forwards does."""
    if verdict.kind != EXACT:
        return verdict
    # Whether llvmpipe takes its own short cut, which rounds otherwise, depends on when it is read.
    steady = {"LP_PERF": "no_rast_linear"}
    with serving([STILLFRAME, "open", "--port", "0", folder / "frame.sfc"], steady, api) as get:
        count = int(re.findall(rb"Count>(\d+)", get("PushLayer=FD&FD/Stats.xml"))[0])

        def picture(draw: int) -> bytes:
            try:
                return get(f"FD/GetFrameBufferImage.png?draw={draw}&unpacked=1")
            except HTTPError as refusal:
                return refusal.read()

        draws = random.Random(1).sample(range(1, count + 1), min(count, 16))
        forwards = {draw: picture(draw) for draw in sorted(draws)}
        wrong = [draw for draw in 2 * draws if picture(draw) != forwards[draw]]
    return Verdict(SILENT, f"a jump to draw {wrong[0]}") if wrong else verdict


def judge_on_windows(command: Command, which: Command, folder: Path,
                     environment: Mapping[str, str], repeat: int) -> Verdict:
    """Captured by stillframe.exe. The worse of the verdicts there and on Linux counts."""
    file = folder / "frame.sfc"
    # Under Wine, Python dies at its start unless its streams are pipes.
    piped = ["bash", "-o", "pipefail", "-c", 'true | "$@" 2>&1 | cat >&2', "-"]
    outcome = run([*piped, *STILLFRAME_EXE, "capture", *which, "-o", file, "--", *command],
                  environment, 300, folder)
    if outcome.status != 0:
        return Verdict(NOT_CAPTURED, outcome.complaint())
    there, here = (judge_replay(Path(f"Z:{file}"), repeat, 600, environment, STILLFRAME_EXE),
                   judge_replay(file, repeat, 600, environment))
    if there.kind != EXACT:
        return Verdict(there.kind, f"on Windows: {there.detail}")
    return here._replace(detail=here.detail or there.detail)
