"""History, overlays and `diff` where it is hard to tell what made a pixel. The scenes' comments
give the answers."""

import re

import pytest

from tests.e2e.debugging import colors, differing, numbers, serve
from tests.e2e.harness import program
from tests.e2e.shaders import Trace

BLUE, RED, GREEN, WHITE = [0, 0, 1, 1], [1, 0, 0, 1], [0, 1, 0, 1], [1, 1, 1, 1]


def scene(stillframe, name, *more):
    return serve(stillframe, "hard_pixels", "--scene", name, *more)


def events(server, place, warned=False):
    """Also holds them to follow from each other."""
    found = server.xml(f"FD/PixelHistory.xml?{place}").findall("Event")
    warnings = [one.text for event in found for one in event.findall("Warning")]
    assert bool(warnings) == warned, warnings
    for earlier, later in zip(found, found[1:]):
        assert all(earlier.find("After").get(name) == later.find("Before").get(name)
                   for name in "rgba")
    return found


def story(found):
    return [(int(event.get("draw")), event.get("result")) for event in found]


def test_rows_may_count_from_the_top(stillframe):
    server = scene(stillframe, "from_top")
    assert numbers(events(server, "x=5&y=31")[1].find("Output"), "r") == [31.5 / 128]
    assert story(events(server, "x=5&y=100")) == [(1, "passed"), (2, "discarded")]


@pytest.mark.mesa
def test_a_shader_that_reads_its_target_finds_what_each_fragment_left(stillframe):
    server = scene(stillframe, "fetch")
    first, second = events(server, "x=5&y=9")[1].findall("Fragment/Output")
    assert numbers(first) == [0.25, 0, 0.5, 1]
    assert numbers(second) == [0.375, 0, 0.25, 1]
    assert Trace(server, 2, "x=5&y=9").outputs["color"].startswith("0.37")


def test_atomics_are_not_counted_twice(stillframe):
    server = scene(stillframe, "atomics")
    found = events(server, "x=5&y=9")
    assert [float(event.find("Output").get("r")) for event in found[1:]] == [0.25, 0.5]
    assert Trace(server, 3, "x=5&y=9").outputs["color"] == "0.5, 0.5, 0.5, 0.5"
    assert differing(server) == 0


def test_an_output_that_the_draw_does_not_bear_out_is_not_shown(stillframe):
    server = scene(stillframe, "counter")
    trace = Trace(server, 2, "x=77&y=41", check="differs")
    assert "would be 0, 0, 0, 0, but is 1, 1, 1, 1" in trace.warnings
    event = events(server, "x=77&y=41", warned=True)[1]
    assert numbers(event.find("After")) == WHITE
    assert event.get("result") == "passed" and "r" not in event.find("Output").attrib


def test_a_clear_that_is_discarded_has_not_passed(stillframe):
    found = events(scene(stillframe, "discarded_clear"), "x=5&y=9")
    assert story(found) == [(1, "passed"), (2, "discarded")]


def test_a_discard_after_early_tests_leaves_only_the_depth(stillframe):
    server = scene(stillframe, "late_discard")
    event = events(server, "x=5&y=9")[1]
    assert event.get("result") == "discarded" and "r" not in event.find("Output").attrib
    assert numbers(event.find("After"), "r g b a depth") == BLUE + [0.5]
    assert Trace(server, 2, "x=5&y=9").summary["end"] == "discarded"


@pytest.mark.parametrize("more, cause", [((), "cull distances"), (("--other",), "near plane")])
def test_what_cuts_a_draw_away_is_named(stillframe, more, cause):
    server = scene(stillframe, "cut_away", *more)
    assert story(events(server, "x=5&y=9")) == [(1, "passed"), (2, "clipped")]
    assert cause in server.get("FD/Advice.xml?draw=2")


@pytest.mark.parametrize("more, rows", [((), 64), (("--other",), 192)])
def test_targets_of_two_sizes_meet_at_the_bottom(stillframe, more, rows):
    server = scene(stillframe, "uneven_targets", *more)
    for above, value in [(10, RED + [0.25]), (40, BLUE + [1])]:
        place = f"draw=2&x=5&y={rows - above}"
        assert numbers(server.xml("FD/Pixel.xml?" + place).find("Pixel"), "r g b a depth") == value
        assert numbers(events(server, place)[-1].find("After"), "r g b a depth") == value
    if rows > 128:
        assert "depth" not in server.xml("FD/Pixel.xml?draw=2&x=5&y=9").find("Pixel").attrib
        assert "depth=" not in server.get("FD/PixelHistory.xml?draw=2&x=5&y=9")


def test_a_smooth_lines_coverage_is_not_the_shaders_alpha(stillframe):
    server = scene(stillframe, "smooth_line")
    event = events(server, "x=40&y=64")[1]
    coverage = float(event.find("Fragment").get("coverage"))
    assert 0 < coverage < 1
    assert numbers(event.find("Output")) == [1, 0, 0, 0.75]
    assert numbers(event.find("After"), "r") == [0.75 * coverage]
    Trace(server, 2, "x=40&y=64")


def test_the_second_blend_source_is_given(stillframe):
    event = events(scene(stillframe, "two_sources"), "x=5&y=9")[1]
    assert numbers(event.find("SecondOutput")) == [0.25, 0.5, 0.75, 1]
    assert numbers(event.find("After")) == [0.25, 0, 0.25, 1]


def test_the_winner_among_hundreds_is_found(stillframe):
    server = scene(stillframe, "deep")
    event = events(server, "x=5&y=9", warned=True)[1]
    assert [one.get("result") for one in event.findall("Fragment")] == ["depth"] * 255 + ["passed"]
    assert numbers(event.find("Output"), "r depth") == [350 / 400, 0.25]
    assert len(event.findall("Warning")) == 1
    assert Trace(server, 2, "x=5&y=9").inputs["number"] == "350"


def test_a_depth_pass_that_hides_the_pixel_is_listed(stillframe):
    server = scene(stillframe, "depth_first")
    found = events(server, "draw=3&x=5&y=9")
    assert story(found) == [(1, "passed"), (2, "passed"), (3, "depth")]
    assert numbers(found[1].find("After"), "r g b a depth") == BLUE + [0.25]
    assert story(events(server, "draw=2&x=5&y=9")) == story(found)
    assert colors(server, "FD/GetFrameBufferImage.png?draw=3&overlay=depth") == {
        (255, 0, 0): 128 * 128}


def test_layered_clears_and_draws_reach_their_layers(stillframe):
    server = scene(stillframe, "layers")
    for place in ("draw=3", "draw=2&layer=3"):
        found = events(server, place + "&x=5&y=9")
        assert [numbers(event.find("After")) for event in found] == [BLUE, RED, [1, 1, 0, 1]]
    assert story(events(server, "draw=2&x=5&y=9")) == [(1, "passed")]
    assert "from 0 to 5" in server.error("FD/PixelHistory.xml?draw=2&x=5&y=9&layer=6", 400)


def test_mips_views_and_copies_are_writers(stillframe):
    server = scene(stillframe, "indirect")
    for draw in (1, 2):
        found = events(server, f"draw={draw}&x=5&y=9")
        assert [(event.get("call"), event.get("draw"), event.get("when")) for event in found] == [
            ("glClear", "1", None), ("glGenerateMipmap", "2", "before"),
            ("glDrawArrays", "2", None), ("glCopyImageSubData", "3", "before")]
        assert [numbers(event.find("After")) for event in found] == [BLUE, RED, GREEN, WHITE]


def test_overlays_work_on_any_output(stillframe):
    server = scene(stillframe, "second_target")

    def marked(more):
        return colors(server, "FD/GetFrameBufferImage.png?draw=2&overlay=nan" + more).get(
            (255, 0, 0), 0)
    assert [marked(more) for more in ("", "&output=0", "&output=1")] == [64 * 128, 0, 64 * 128]
    assert server.image("FD/GetFrameBufferImage.png?draw=2&output=1").getpixel((127, 0))[1] == 0
    server.error("FD/GetFrameBufferImage.png?draw=2&overlay=draw&output=2", 400)


def compare(stillframe, name):
    return [stillframe.capture(program("hard_pixels"), "--scene", name, *more, name=file)
            for file, more in (("a.sfc", []), ("b.sfc", ["--other"]))]


@pytest.mark.parametrize("name, draw, output, cause", [
    ("post_process", 3, r"pixels: 16384, .* in OM color0 \(window", "PS exposure: "),
    ("second_target", 2, r"pixels: 16384, .* in OM color1 \(texture", "PS bend: "),
    ("depth_first", 2, r"pixels: 16384, .* in OM depth", "VS depth: "),
    ("layers", 2, r"pixels: 16384, .* layer 3\)", "GS face: "),
    ("one_sample", 2, r"pixels: 16384, the first at x=0 y=0 sample=1,", "GL_SAMPLE_MASK_VALUE"),
    ("storage", 1, r"bytes: 4, the first at offset 8, in CS Results", "CS value: "),
    ("vanishing", 1, r"pixels: 8192, ", "VS depth: ")])
def test_diff_names_the_draw_whatever_it_writes(stillframe, name, draw, output, cause):
    files = compare(stillframe, name)
    for pair in (files, files[::-1]):
        result = stillframe("diff", *pair)
        assert result.returncode == 1, result.stderr
        assert f"after draw {draw} of A, draw {draw} of B" in result.stdout
        assert re.search("Differing " + output, result.stdout), result.stdout
        assert cause in result.stdout and "OM color0: " not in result.stdout
    assert stillframe("diff", files[0], files[0]).returncode == 0


def test_diff_blames_no_draw_for_a_copy(stillframe):
    result = stillframe("diff", *compare(stillframe, "indirect"))
    assert result.returncode == 1 and "The cause is no draw" in result.stdout
    assert "mip 1, layer 1" in result.stdout
