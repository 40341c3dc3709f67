"""Traces each vertex, fragment and compute shader of a capture, and judges the traces."""

import io
import re
import urllib.error
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy
from PIL import Image

from tests.sweep import fidelity, piglit, real_programs, vulkan
from tests.sweep.commands import STILLFRAME, Get, run, serving
from tests.sweep.fidelity import Verdict

# From best to worst. A capture has the verdict of its worst shader.
NO_SHADER = "runs no shader"
EQUAL = "equal"
CLOSE = "close"
UNCHECKED = "unchecked"
REFUSED = "refused with a message"
DIFFERS = "differs"
BROKEN = "trace failed"
ORDER = [NO_SHADER, EQUAL, CLOSE, UNCHECKED, REFUSED, DIFFERS, BROKEN]
FAILURES = {UNCHECKED, REFUSED, DIFFERS, BROKEN}
NOT_RUN = "does not cover|has no vertices|raised an error|conditional rendering"


def ask(get: Get, route: str) -> tuple[int, bytes]:
    try:
        return 200, get(route)
    except urllib.error.HTTPError as error:
        return error.code, error.read()


def covered_pixels(get: Get, draw: str) -> Iterator[str]:
    """A few, and first those that an unculled fragment reaches."""
    def marked(overlay: str, *colours: tuple[int, int, int]) -> Any:
        status, body = ask(get, f"FD/GetFrameBufferImage.png?draw={draw}&overlay={overlay}")
        if status != 200:  # a target with no images, where the first pixel is as good as any
            return numpy.ones((1, 1), bool)
        picture = numpy.asarray(Image.open(io.BytesIO(body)).convert("RGB"))
        return numpy.array([(picture == colour).all(axis=2) for colour in colours]).any(axis=0)

    reached = marked("draw", (255, 0, 255))
    tested = reached & marked("depth", (0, 255, 0), (255, 0, 0))
    places = numpy.argwhere(tested if tested.any() else reached)
    for share in (0.51, 0.27, 0.83) if len(places) else ():
        y, x = places[int(len(places) * share)]
        yield f"x={x}&y={y}"


def judge_stage(get: Get, draw: str, stage: str) -> Verdict | None:
    """None if the draw does not run that shader."""
    places = {"VS": ["vertex=0"], "CS": ["invocation=0"]}.get(stage) or covered_pixels(get, draw)
    for place in places:
        status, body = ask(get, f"FD/ShaderTrace.xml?draw={draw}&{place}")
        where = f"draw={draw}&{place}: "
        if status == 200:
            trace = ElementTree.fromstring(body)
            odd = [str(one.attrib) for one in trace.iter("Output") if one.get("result") == CLOSE]
            return Verdict(trace.findall("Check")[0].attrib["result"], where + " ".join(
                odd + [one.text or "" for one in trace.findall("Warning")]))
        if not re.search(NOT_RUN, body.decode()):
            refused = status == 400 or re.search("hung .* in compiling", body.decode())
            return Verdict(REFUSED if refused else BROKEN, where + body.decode())
    return None


def judge_capture(file: Path, api: str = "OpenGL") -> Verdict:
    """Each distinct source is traced once, in the first draw that runs it."""
    verdicts: dict[tuple[str, bytes], Verdict] = {}
    bound = set()
    with serving([STILLFRAME, "open", "--port", "0", file], api=api) as get:
        get("PushLayer=FrameDebugger")
        for draw in ElementTree.fromstring(get("FD/DrawCallList.xml")).iter("drawcall"):
            index, call = draw.findtext("index", ""), draw.findtext("call", "")
            if re.match("(gl|vkCmd)(Clear|Blit|Copy|DrawPixels|Bitmap|Begin|Resolve)", call):
                continue
            for stage in ["CS"] if "Dispatch" in call else ["VS", "PS"]:
                status, source = ask(get, f"FD/Pipeline/{stage}/Shader.txt?draw={index}")
                if status == 200 and b"main" in source and (stage, source) not in verdicts:
                    bound.add((stage, source))
                    if verdict := judge_stage(get, index, stage):
                        verdicts[stage, source] = verdict
    worst = max(verdicts.values(), key=lambda one: ORDER.index(one.kind),
                default=Verdict(NO_SHADER))
    return Verdict(worst.kind, f"{len(verdicts)} of {len(bound)} shaders ran"
                   + (f"; {worst.detail}" if worst.kind not in (NO_SHADER, EQUAL) else ""))


def programs() -> list[real_programs.Program]:
    return [program for program in real_programs.MAIN + real_programs.glmark2_scenes()
            if program.name.startswith(("glmark2", "openarena-gl2"))]


def judge_program(program: real_programs.Program, frame: int, folder: Path,
                  display: str) -> Verdict:
    return judge_capture(program.capture(frame, folder, display).rename(folder / "frame.sfc"))


def judge_vulkan(program: vulkan.Program, folder: Path, display: str) -> Verdict:
    verdict = program.judge(folder, display)
    return (judge_capture(folder / "frame.sfc", "Vulkan") if verdict.kind == fidelity.EXACT
            else Verdict(BROKEN, verdict.detail))


def execution_tests() -> list[piglit.Test]:
    """Those of the language itself, from each of its versions in turn."""
    return [test for test in piglit.spread_tests()
            if re.match(r"spec@glsl-[^@]*@execution@", test.name)
            and "shader_runner" in test.command[0]]


def judge_test(test: piglit.Test, folder: Path, display: str) -> Verdict:
    environment = {"DISPLAY": display, "HOME": str(folder), "PIGLIT_SOURCE_DIR": str(piglit.ROOT),
                   "PIGLIT_PLATFORM": piglit.PLATFORM, **test.environment}

    def capture(draws: str) -> str | None:
        outcome = run([STILLFRAME, "capture", "--draws", draws, "-o", "frame.sfc", "--",
                       *test.command], environment, piglit.HOOKED_SECONDS, folder)
        return None if outcome.status == 0 else outcome.complaint()

    # A range that never begins records nothing, and its failure tells how many draws there were.
    count = re.search(r"after (\d+) draws?:", capture(f"{2**40}-{2**40}") or "")
    if not count or count[1] == "0":
        return Verdict(NO_SHADER)
    if complaint := capture(f"1-{count[1]}"):
        return Verdict(fidelity.NOT_CAPTURED, complaint)
    return judge_capture(folder / "frame.sfc")


def meets_goal(counts: Counter[str], goal: float) -> bool:
    shaded = counts.total() - counts[NO_SHADER]
    share = (counts[EQUAL] + counts[CLOSE]) / max(shaded, 1)
    print(f"{counts.total():6} in all; {share:.2%} of the {shaded} that run shaders are equal "
          "or close")
    return share >= goal and not counts[BROKEN] and not counts[fidelity.NOT_CAPTURED]
