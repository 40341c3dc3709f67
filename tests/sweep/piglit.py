"""Chooses piglit's GL tests, and runs one bare, hooked and captured."""

import ast
import gzip
import hashlib
import itertools
import re
import sysconfig
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from tests.sweep import fidelity
from tests.sweep.commands import STILLFRAME, Outcome, hooked, run
from tests.sweep.fidelity import Verdict
from tests.sweep.vulkan import ZINK

ROOT = Path("/usr/lib") / str(sysconfig.get_config_var("MULTIARCH")) / "piglit"
PLATFORM = "mixed_glx_egl"  # piglit's default: GLX for OpenGL, and EGL for ES
BARE_SECONDS = 15
HOOKED_SECONDS = 90

CHANGED = "verdict changed"
NO_DRAWS = "draws nothing"
SKIPPED = "skips bare"
UNSTEADY = "unsteady bare"
UNFINISHED = "slow or crashes bare"


@dataclass(frozen=True)
class Test:
    name: str
    command: list[str]
    environment: dict[str, str]

    @property
    def group(self) -> str:
        """The version or extension under test, or else the top of the name."""
        parts = self.name.split("@")
        return parts[1] if parts[0] == "spec" else parts[0]


def read_test(element: ElementTree.Element) -> Test | None:
    options = {option.attrib["name"]: option.attrib["value"] for option in element.iter("option")}
    if (PLATFORM not in options.get("require_platforms", PLATFORM)
            or PLATFORM in options.get("exclude_platforms", "")):
        return None
    program, *arguments = ast.literal_eval(options["command"])
    if not (ROOT / "bin" / program).exists():  # the profiles also name tests that Debian leaves out
        return None
    base = {"shader": ROOT, "gl_builtin": ROOT / "tests"}.get(element.attrib["type"])
    if base:
        arguments[0] = str(base / arguments[0])
    arguments += ["-auto", "-fbo"] if options["run_concurrent"] == "True" else ["-auto"]
    return Test(element.attrib["name"], [str(ROOT / "bin" / program), *arguments],
                {entry.attrib["name"]: entry.attrib["value"] for entry in element.iter("env")})


def spread_tests() -> list[Test]:
    """Every test, taking one from each group in turn: any first part covers the groups evenly."""
    groups = defaultdict(list)
    for profile in ("quick_gl", "shader"):
        with gzip.open(ROOT / f"tests/{profile}.xml.gz") as file:
            for test in map(read_test, ElementTree.parse(file).getroot()):
                if test:
                    groups[profile, test.group].append(test)
    for tests in groups.values():  # neighbours by name are much alike
        tests.sort(key=lambda test: hashlib.sha256(test.name.encode()).digest())
    return [test for turn in itertools.zip_longest(*groups.values()) for test in turn if test]


def verdict_of(outcome: Outcome) -> str:
    """The result, the exit status and each subtest's result."""
    if outcome.status is None:
        return "out of time"
    lines = re.findall(r'^PIGLIT: (\{"(?:result|subtest)".*)', outcome.output, re.MULTILINE)
    results = re.findall(r'"result": *"(\w+)"', "".join(lines))
    subtests = re.findall(r'" *: *"(\w+)" *\}\}', "".join(lines))
    status = outcome.status if outcome.status >= 0 else 128 - outcome.status
    tally = "".join(result[0] for result in subtests)
    return f"{results[-1] if results else 'no result'}, status {status} {tally}".strip()


def judge(test: Test, folder: Path, display: str, on_zink: bool = False) -> Verdict:
    """On zink, what is captured is the Vulkan that it makes of the test."""
    environment = {"DISPLAY": display, "HOME": str(folder), "PIGLIT_SOURCE_DIR": str(ROOT),
                   "PIGLIT_PLATFORM": PLATFORM, **test.environment, **(ZINK if on_zink else {})}
    level = ["--api", "Vulkan"] if on_zink else []

    def run_bare() -> str:
        return verdict_of(run(test.command, environment, BARE_SECONDS, folder))

    bare = run_bare()
    if bare == "out of time":
        return Verdict(UNFINISHED, bare)
    watched = verdict_of(run(hooked(test.command, level), environment, HOOKED_SECONDS, folder))
    if watched != bare:
        steady = all(run_bare() == bare for _ in range(3))
        return Verdict(CHANGED if steady else UNSTEADY, f"bare: {bare}; hooked: {watched}")
    if bare.startswith(("skip", "no result")):
        return Verdict(SKIPPED if bare.startswith("skip") else UNFINISHED, bare)
    if re.search(r"status 1[3-9]\d", bare):
        return Verdict(UNFINISHED, bare)

    # A range that never begins records nothing, and its failure tells how many draws there were.
    counting = run([STILLFRAME, "capture", "--draws", f"{2**40}-{2**40}", *level,
                    "-o", "none.sfc", "--", *test.command], environment, HOOKED_SECONDS, folder)
    count = re.search(r"after (\d+) draws?:", counting.complaint())
    if on_zink and "before any Vulkan call" in counting.complaint():
        return Verdict(NO_DRAWS)
    if not count:
        return Verdict(fidelity.NOT_CAPTURED, counting.complaint())
    if count[1] == "0":
        return Verdict(NO_DRAWS)
    kind, detail = fidelity.judge(test.command, ["--draws", f"1-{count[1]}", *level], folder,
                                  environment, seconds=HOOKED_SECONDS)
    return Verdict(kind, f"draws 1-{count[1]}; {detail}".strip("; "))
