"""The quicker ways to an answer give what the plain ones do."""

import csv
import io
import random
import re
import shlex

import pytest

from tests.e2e import debugging, vulkan
from tests.e2e.debugging import findings, history, serve
from tests.e2e.harness import STILLFRAME, program
from tests.e2e.shaders import Script, Trace
from tests.sweep.vulkan import ZINK

fates = debugging.fates


def test_every_statement_of_a_long_shader_has_its_value(stillframe):
    server = serve(stillframe, "hard_questions", "--statements", "700")
    trace = Trace(server, 2, "x=40&y=90")
    pair, expected = (2, 2), [(2, 2)]
    for at in range(700):
        pair = tuple(one * -0.75 + at % 5 / 64 for one in reversed(pair))
        expected.append(pair)
    traced = [tuple(map(float, text.split(","))) for text in trace.history("pair")]
    assert len(traced) == len(expected)
    assert all(one == pytest.approx(other, abs=1e-5) for one, other in zip(traced, expected))
    assert trace.lines == list(range(trace.lines[0], trace.lines[0] + 702))


WINDING = """
    #version 450
    layout(std430, binding = 0) buffer Spare { int spare; };
    out vec4 colour;
    mat3 turned(int by, out double wide) { wide = 1.0lf / (by + 3); return mat3(by); }
    void main() {
        int sum = 0; double wide; ivec3 three = ivec3(0);
        for (int turn = 0; turn < 150; ++turn) {
            if (turn %% 7 == 3) continue;
            else sum += turn; three[turn %% 3] = sum;
            switch (turn %% 4) { case 0: sum += 1; sum *= -1; case 1: sum -= 2; break; }
            if (turn %% 2 == 0 && (sum += 5) > 0) sum += int(turned(turn, wide)[1].y);
            if (sum == 123456789) discard;
        }
        %s
        colour = vec4(sum, three);
    }"""


def test_a_trace_in_rows_tells_what_one_by_stores_does(stillframe):
    """A shader that may write to memory cannot be run many times, so its probes store."""
    script = Script("core")
    draws = [script.add(fragment=WINDING % last) for last in
             ("if (sum == 987654321) sum = 0;", "if (sum == 987654321) spare = 0;")]
    script.lines = [line.replace("layout(std430, binding = 0) buffer Spare { int spare; };", "")
                    if "spare = 0" not in line else line for line in script.lines]
    server = script.serve(stillframe)
    in_rows, by_stores = (Trace(server, draw) for draw in draws)
    assert len(in_rows.steps) > 1000
    assert in_rows.story == by_stores.story
    assert in_rows.each("condition") == by_stores.each("condition")


def test_programs_that_share_a_vertex_shader_keep_their_own_pixels(stillframe):
    """Program N, from 0, is draw N + 2, and covers 30 pixels from x = 25 N."""
    server = serve(stillframe, "hard_questions", "--programs", "12")
    assert list(history(server, 127, 470)) == [1, 6, 7]
    assert list(history(server, 140, 470)) == [1, 7]
    assert list(history(server, 400, 470)) == [1]
    assert debugging.differing(server) == 0


def captures_to_compare(stillframe, *scene, **options):
    return [stillframe.capture(program("hard_questions"), *scene, *change,
                               name=f"{len(change)}.sfc", **options)
            for change in ([], ["--changed"])]


# Under another name, a software renderer hashes by a shader as a GPU does.
@pytest.mark.parametrize("scene, variables", [
    ([], {}), (["--wide"], {}), (["--wide"], {"force_gl_renderer": "Another"})])
def test_a_difference_is_found_though_the_next_draw_covers_it(stillframe, scene, variables):
    files = captures_to_compare(stillframe, "--draws", 60, "--covered", *scene, env=variables)
    result = stillframe("diff", *files)
    assert "after draw 53 of A, draw 53 of B" in result.stdout, result.stderr
    assert "Differing pixels: 1600" in result.stdout
    assert "The final pictures are the same" in result.stdout
    assert stillframe("diff", files[0], files[0]).returncode == 0


@pytest.mark.mesa
@pytest.mark.parametrize("scene, variables", [
    ([], {}), (["--wide"], {}), (["--wide"], vulkan.PRETENDING | {"PRETEND_NAME": "Another"})])
def test_and_so_it_is_on_vulkan(stillframe, scene, variables):
    files = captures_to_compare(stillframe, "--draws", 60, "--covered", *scene, env=ZINK, options=(
        "--api", "Vulkan", "--frame", 5, "--frame-end", "vkWaitSemaphores"))
    result = stillframe("diff", *files, env=variables)
    assert "after draw 53 of A, draw 53 of B" in result.stdout, result.stderr
    assert "Differing pixels: 1600" in result.stdout
    assert stillframe("diff", files[0], files[0], env=variables).returncode == 0


def test_and_so_it_is_where_a_shader_chooses_the_viewport(stillframe):
    result = stillframe("diff", *captures_to_compare(stillframe, "--second-viewport"))
    assert "after draw 12 of A, draw 12 of B" in result.stdout, result.stderr
    assert "Differing pixels: 100," in result.stdout


JUMPS = (81, 3, 70, 20, 50, 49, 81, 33, 17, 64)


def test_jumps_find_a_buffer_as_the_frame_did(stillframe):
    server = stillframe.open(stillframe.capture(program("hard_questions"), "--rewritten")).push()
    for draw in JUMPS:
        picture = server.image(f"FD/GetFrameBufferImage.png?draw={draw}").convert("RGB")
        assert [picture.getpixel((8 * at + 4, 476)) for at in range(80)] == \
            [(3, 255, 0)] * (draw - 1) + [(0, 0, 0)] * (81 - draw), draw
    assert debugging.differing(server) == 0


@pytest.mark.parametrize("frames", ["3-3", "3-4"])
def test_jumps_find_each_target_as_the_frame_did(stillframe, frames):
    file = stillframe.capture(program("hard_questions"), "--adding", options=("--frames", frames))
    server = stillframe.open(file).push()
    count = int(server.xml("FD/Stats.xml").findtext("TotalDrawCallCount"))
    # Back over the first draw to a target, and then on to it again with no checkpoint between.
    across = [100, 70, 85, 135, 118, 122, 110, 101, 121, 60, 35, 41, 20, 2]
    for draw in across + random.Random(1).sample(range(1, count + 1), 40):
        picture = server.image(f"FD/GetFrameBufferImage.png?draw={draw}").convert("RGB")
        frame, done = 3 + (draw - 1) // 160, (draw - 1) % 40 + 1
        assert [picture.getpixel((2 * at, picture.height - 1))[0] for at in range(40)] == \
            [frame] * done + [frame - 1] * (40 - done), draw
    assert debugging.differing(server) == 0


@pytest.mark.mesa
def test_jumps_on_vulkan_show_just_the_draws_so_far(stillframe):
    """Draw N + 2 lights half of 4 by 4 pixels, from x = 7 N % 124, y = 13 N % 123."""
    server = vulkan.opened(stillframe, "call_bound", "--draws", 80, env=vulkan.VALIDATED)
    for draw in JUMPS:
        picture = server.image(f"FD/GetFrameBufferImage.png?draw={draw}").convert("RGB")
        lit = {(x, y) for x in range(128) for y in range(128) if picture.getpixel((x, y))[2] != 0}
        corners = {(at * 7 % 124, at * 13 % 123) for at in range(draw - 1)}
        assert corners <= lit <= {(x + right, y + down) for x, y in corners
                                  for right in range(4) for down in range(4)}, draw
    assert debugging.differing(server) == 0
    assert vulkan.complaints(server) == set()


@pytest.mark.mesa
def test_a_slow_command_tells_its_progress_to_a_person_alone(stillframe):
    file = stillframe.capture(program("hard_questions"), "--programs", 40)
    command = shlex.join(["env", "MESA_SHADER_CACHE_DISABLE=true", str(STILLFRAME), "advice",
                          str(file)])
    at_terminal = stillframe.bare("script", "--quiet", "--command", command, "/dev/null")
    assert re.search(r"stillframe: Looking at each draw: \d+%", at_terminal.stdout)
    assert "%" not in stillframe.bare("sh", "-c", command).stderr


def test_the_first_findings_are_those_that_need_no_second_run(fates):
    first = {(int(one.get("draw")), one.get("kind"))
             for one in fates.xml("FD/Advice.xml?all=1&quick=1").findall("Finding")}
    rest = {(draw, kind) for draw, _, kind, _ in findings(fates)} - first
    assert {(11, "wrote-nothing"), (15, "api-error"), (15, "stall")} <= first
    assert rest == {(9, "nan-output"), *((draw, "wrote-nothing") for draw in (5, 6, 7, 10, 12))}


def test_first_figures_claim_no_spread(stillframe):
    server = serve(stillframe, "known_areas")
    rows = list(csv.DictReader(io.StringIO(server.get("FP/Profiler.csv?quick=1"))))
    assert max(rows, key=lambda row: float(row["GPUTime"]))["Index"] == "5"
    assert {(row["GPUTimeMin"], row["GPUTimeMax"]) for row in rows} == {("", "")}
    table = server.xml("FP/Profiler.xml?quick=1")
    assert table.findtext("timing/repeats") == "1"
    assert "spread is not known" in table.findtext("Warning")


def test_an_unpacked_picture_has_the_same_pixels(fates):
    route = "FD/GetFrameBufferImage.png?draw=4"
    assert fates.image(route + "&unpacked=1").tobytes() == fates.image(route).tobytes()
    assert len(fates.bytes(route + "&unpacked=1")) > 128 * 128 * 3 > len(fates.bytes(route))
