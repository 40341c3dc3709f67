"""Debian's OpenCL programs, which must give the same results bare, traced and profiled."""

import re
from dataclasses import dataclass
from pathlib import Path

from tests.sweep import piglit
from tests.sweep.commands import STILLFRAME, Command, Outcome, hooked, run
from tests.sweep.fidelity import Verdict

SAME = "same results"
PIGLIT = Path("/usr/lib/x86_64-linux-gnu/piglit")

PYOPENCL = """import numpy, pyopencl, pyopencl.array
queue = pyopencl.CommandQueue(pyopencl.create_some_context(interactive=False))
values = pyopencl.array.to_device(queue, numpy.arange(100000, dtype=numpy.int64))
print("total", pyopencl.array.sum(values * 3 + 1).get())"""


@dataclass(frozen=True)
class Program:
    name: str
    command: Command
    results: str  # a pattern for the parts of its output that do not vary from run to run

    def summary(self, outcome: Outcome) -> tuple[int | None, list[str]]:
        return outcome.status, re.findall(self.results, outcome.output)

    def judge(self, folder: Path, _display: str) -> Verdict:
        bare = self.summary(run(self.command, folder=folder))
        if bare[0] is None:
            return Verdict("out of time bare")
        profiled: Command = [STILLFRAME, "cl-profile", "--all-drivers", "-o", "rows.csv", "--",
                             *self.command]
        for command in (hooked(self.command), profiled):
            status, results = self.summary(run(command, folder=folder))
            # A shell's status for a signal is 128 and its number.
            if (status, results) != (128 - bare[0] if bare[0] < 0 else bare[0], bare[1]):
                if self.summary(run(self.command, folder=folder)) != bare:
                    return Verdict("unsteady bare")
                return Verdict(piglit.CHANGED, f"{command[1]}: {status} {results}, bare {bare}")
        rows = (folder / "rows.csv").read_text().count("\n") - 1
        return Verdict(SAME, f"status {bare[0]}, {len(bare[1])} results, {rows} rows")


def programs() -> list[Program]:
    verdicts = r"PIGLIT: .*"
    tester = PIGLIT / "bin/cl-program-tester"
    return [
        Program("clpeak", ["clpeak", "--kernel-latency"], r"Device: .*|Kernel launch latency"),
        Program("clfft", ["clFFT-client", "-c", "-x", "1024", "-p", "1"], r"PASS|FAIL"),
        Program("clblast", ["clblast_test_xaxpy", "-q"], r"\d+ test\(s\) \w+"),
        Program("pyopencl", ["/usr/bin/python3", "-c", PYOPENCL], r"total \d+"),
        *(Program(f"piglit:{test.name}", [test], verdicts)
          for test in sorted(PIGLIT.glob("bin/cl-*")) if test != tester),
        *(Program(f"piglit:{test.name}", [tester, test], verdicts)
          for test in sorted(PIGLIT.glob("tests/cl/program/execute/*.cl"))),
    ]
