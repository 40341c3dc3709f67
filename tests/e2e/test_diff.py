"""`stillframe diff`, on versions of a program that differ in one known thing."""

import re

import pytest

from tests.e2e.harness import program

SECTIONS = ("Only in A", "Only in B", "Shaders", "Uniforms", "State", "Resources", "Vertices")


@pytest.fixture(scope="module")
def plain(module_stillframe):
    return module_stillframe.capture(program("versions"))


def sections_of(output):
    found = dict(re.findall(r"^([\w ]+):\n((?:  .*\n)+)", output, re.MULTILINE))
    return {title: found[title] for title in SECTIONS if title in found}


def against(stillframe, plain, *options):
    return stillframe("diff", plain, stillframe.capture(program("versions"), *options))


@pytest.mark.parametrize("options", [[], ["--renumbered"]])
def test_the_same_pictures_pass_whatever_the_objects_numbers(stillframe, plain, options):
    result = against(stillframe, plain, *options)
    assert (result.returncode, sections_of(result.stdout)) == (0, {}), result.stderr
    assert "The final pictures are the same" in result.stdout


@pytest.mark.parametrize("option, expected", [
    ("--uniform", {"Uniforms": r"PS tint: 1, 1, 1, 1 -> 1, 0.25, 1, 1"}),
    ("--shader", {"Shaders": r"PS line 7 of A: color = tint \* .*\n.*7 of B: color = tint - "}),
    ("--state", {"State": r"OM GL_COLOR_WRITEMASK: .*TRUE.* -> .*FALSE"}),
    ("--texture", {"Resources": r"PS image: .*contents differ"}),
    ("--vertex", {"Resources": r"IA corner: .*contents differ",
                  "Vertices": r"corner differs in 1 of 4 rows, first in row 3: 1, 1 -> 0.5, 1"})])
def test_it_names_the_draw_and_only_what_differs_there(stillframe, plain, option, expected):
    result = against(stillframe, plain, option, "--renumbered")
    assert result.returncode == 1, result.stderr
    assert "after draw 4 of A, draw 4 of B" in result.stdout
    sections = sections_of(result.stdout)
    assert sections.keys() == expected.keys(), result.stdout
    assert all(re.search(expected[title], sections[title]) for title in expected), result.stdout


def test_an_added_draw_is_found_among_its_likes(stillframe, plain):
    added = stillframe.capture(program("versions"), "--extra")
    for files, side, other in [((plain, added), "B", "A"), ((added, plain), "A", "B")]:
        result = stillframe("diff", *files)
        assert result.returncode == 1
        assert f"after draw 3 of {side}, which {other} lacks" in result.stdout
        assert "Differing pixels: 1600, the first at x=85 y=3" in result.stdout
        assert list(sections_of(result.stdout)) == [f"Only in {side}"]


def test_an_added_draw_that_changes_nothing_is_passed_over(stillframe, plain):
    result = against(stillframe, plain, "--unseen", "--uniform")
    assert "after draw 4 of A, draw 5 of B" in result.stdout
    assert list(sections_of(result.stdout)) == ["Only in B", "Uniforms"]
    result = against(stillframe, plain, "--unseen")
    assert result.returncode == 1 and "No draw makes the pictures differ" in result.stdout


def test_what_an_earlier_frame_left_is_blamed_on_no_draw(stillframe):
    files = [stillframe.capture(program("versions"), "--late-clear", options=("--frame", frame),
                                name=f"{frame}.sfc") for frame in (3, 4)]
    starts = [stillframe.open(file).push().bytes("FD/GetFrameBufferImage.png?draw=1")
              for file in files]
    assert starts[0] != starts[1]
    assert stillframe("diff", *files).returncode == 0


def test_a_file_that_is_no_capture_is_named(stillframe, plain):
    (stillframe.folder / "notes.txt").write_text("no capture")
    for name in ("notes.txt", "missing.sfc"):
        result = stillframe("diff", plain, name)
        assert result.returncode == 1 and name in result.stderr and not result.stdout
    assert stillframe("diff", plain).returncode == 2
