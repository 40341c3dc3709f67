"""Frame times, and captures of several frames. tests/programs/README.md describes one_fault."""

import csv
import re

import pytest
from PIL import Image

from tests.e2e.direct3d import scene
from tests.e2e.harness import program, wait_until

BLUE_SQUARE, TRAIL = (32, 48), (8, 8)
BLUE, MAGENTA = (0, 0, 255), (255, 0, 255)


def steady(*options):
    return [program("one_fault"), *options]


def exact_frames(stillframe, file):
    result = stillframe("replay", file)
    assert (result.returncode, result.stderr) == (0, ""), result.stdout + result.stderr
    return [int(n) for n in re.findall(r"^frame (\d+): 0 pixels differ$", result.stdout, re.M)]


def checkpoint_players(stillframe):
    return [pid for pid, name in stillframe.processes().items()
            if name.startswith("stillframe-play")
            and b"STILLFRAME_CHECKPOINT=0" not in open(f"/proc/{pid}/environ", "rb").read()]


def test_every_frame_of_a_run_is_timed(stillframe):
    result = stillframe("frames", "-o", "times.csv", "--",
                        *steady("--frames", 300, "--fault", "own-code", "--at", 137))
    assert result.returncode == 0, result.stderr
    header, *rows = csv.reader((stillframe.folder / "times.csv").read_text().splitlines())
    assert header[:2] == ["Frame", "Time"]
    assert [int(row[0]) for row in rows] == list(range(1, 301))
    assert float(rows[136][1]) >= 700
    times = sorted(float(row[1]) for row in rows)
    for title, time in [("median", times[149]), ("99th percentile", times[296]),
                        ("worst", times[-1])]:
        assert re.search(rf"{title} +{time:.3f} ms", result.stdout), result.stdout
    assert re.search(rf"frame 137 +{rows[136][1]} ms", result.stdout)


def test_the_times_up_to_a_crash_are_kept(stillframe):
    result = stillframe("frames", "-o", "times.csv", "--", *steady("--fault", "kill", "--at", 20))
    assert result.returncode == 128 + 9
    assert (stillframe.folder / "times.csv").read_text().splitlines()[-1].startswith("19,")


def test_times_and_the_live_picture_need_no_layer(stillframe):
    server = stillframe.run(*steady("--sleep", 10))
    frames = wait_until(lambda: server.xml("FrameTimes.xml?since=5").findall("Frame"), "frames")
    assert [int(one.get("index")) for one in frames] == list(range(6, 6 + len(frames)))
    assert all(float(one.get("time")) >= 10 for one in frames)
    assert server.image("Live.png").convert("RGB").getpixel(BLUE_SQUARE) == BLUE


def test_a_pause_is_no_part_of_any_frame(stillframe):
    server = stillframe.run(*steady(), options=["--capture-frame", 5]).push("FC")
    server.get("FC/Info.xml")
    assert server.image("Live.png").size == (128, 128)
    stillframe.bare("sleep", 3)
    server.get("FC/Release=1")
    wait_until(lambda: server.frames() > 8, "more frames")
    assert float(server.xml("FrameTimes.xml?since=1").find("Summary").get("worst")) < 3000


@pytest.fixture(scope="module", params=[0, 100], ids=["one snapshot", "checkpoints"])
def film(request, module_stillframe):
    """Frames 10 to 21, of 7 draws each. Frame 19 has the wrong colour."""
    file = module_stillframe.capture(
        *steady("--trail", "--fault", "uniform", "--at", 19, "--sleep", request.param),
        options=("--frames", "10-21"), name=f"film{request.param}.sfc")
    server = module_stillframe.open(file).push()
    server.file, server.has_checkpoints = file, request.param != 0
    return server


def test_each_frame_is_listed_and_checked(module_stillframe, film):
    assert exact_frames(module_stillframe, film.file) == list(range(10, 22))
    assert [(one.get("index"), one.get("draws"), one.get("after"))
            for one in film.xml("FC/Frames.xml")] == [(str(10 + n), "7", str(7 * n))
                                                      for n in range(12)]
    assert [int(one.findtext("frame")) for one in film.xml("FD/DrawCallList.xml")] == \
        [10 + n // 7 for n in range(84)]
    assert [one.get("name") for one in film.xml("FD/Outline.xml")][:2] == ["Frame 10", "Frame 11"]
    for frame in range(10, 22):
        for route in "Presented", "Replayed":
            picture = film.image(f"FC/{route}.png?frame={frame}").convert("RGB")
            assert picture.getpixel(TRAIL) == (frame, 0, 0)
            assert picture.getpixel(BLUE_SQUARE) == (MAGENTA if frame == 19 else BLUE)
    assert film.xml("FC/Fidelity.xml?frame=19").findtext("TotalPixels") == str(128 * 128)
    assert "from 10 to 21" in film.error("FC/Presented.png?frame=1", 400)


def test_views_work_on_any_draw(module_stillframe, film):
    for frame in 20, 11, 19, 10:
        before = 7 * (frame - 10)
        pixel = film.xml(f"FD/Pixel.xml?x=8&y=120&draw={before + 6}").find("Pixel")
        assert round(float(pixel.get("r")) * 255) == frame
        picture = film.image(f"FD/GetFrameBufferImage.png?draw={before + 7}").convert("RGB")
        assert picture.getpixel(TRAIL) == (frame, 0, 0)
        trace = film.xml(f"FD/ShaderTrace.xml?x=32&y=48&draw={before + 4}")
        step = trace.findall(".//Variable")[-1]
        assert step.get("value").startswith("1" if frame == 19 else "0")
        assert f"draw {before + 1} has no mesh" in film.error(f"FD/Mesh.xml?draw={before + 1}", 400)
    assert bool(checkpoint_players(module_stillframe)) == film.has_checkpoints


def test_history_and_uses_reach_across_frames(film):
    events = film.xml("FD/PixelHistory.xml?x=8&y=120&draw=83").findall("Event")
    assert [(int(one.get("draw")), round(float(one.find("After").get("r")) * 255))
            for one in events] == [(7 * n + 6, 10 + n) for n in range(12)]
    assert " ".join(str(7 * n + 6) for n in range(12)) in film.get("FD/Resources.xml?draw=83")


def test_an_experiment_reaches_later_frames(module_stillframe, film):
    server = module_stillframe.open(film.file).push()
    server.get("FD/Experiments/SwitchOff?draw=6")
    assert server.image("FC/Replayed.png?frame=21").convert("RGB").getpixel(TRAIL) == (20, 0, 0)
    assert server.image("FD/GetFrameBufferImage.png?draw=84").getpixel(TRAIL)[0] == 20


def test_commands_take_a_frame(module_stillframe, film):
    folder = module_stillframe.folder
    result = module_stillframe("replay", film.file, "--frame", 19, "-o", "19.png")
    assert (result.returncode, result.stdout) == (0, "0 pixels differ\n")
    assert Image.open(folder / "19.png").convert("RGB").getpixel(BLUE_SQUARE) == MAGENTA
    module_stillframe("replay", film.file, "-o", "last.png")
    assert Image.open(folder / "last.png").getpixel(TRAIL)[0] == 21

    result = module_stillframe("profile", film.file, "--frame", 19, "-o", "19.csv")
    assert result.returncode == 0, result.stderr
    rows = list(csv.DictReader((folder / "19.csv").read_text().splitlines()))
    assert [int(next(iter(row.values()))) for row in rows] == list(range(64, 71))
    assert [row["SamplesPassed"] for row in rows[1:6]] == ["256"] * 5

    listed = module_stillframe("frames", film.file).stdout
    assert re.findall(r"^ +(\d+) +[\d.]+ +\d+ +7 ", listed, re.M) == [str(n) for n in range(10, 22)]
    for words in ["replay", "--frame", 9], ["diff", "--frames", "21,22"], ["diff"]:
        assert module_stillframe(words[0], film.file, *words[1:]).returncode == 2


@pytest.mark.parametrize("frames", ["18,19", "19,20", "19,18"])
def test_diff_tells_the_fault_from_the_motion(module_stillframe, film, frames):
    result = module_stillframe("diff", film.file, "--frames", frames)
    assert result.returncode == 1
    assert re.findall(r"What sets .*\n(?:  .*\n)*", result.stdout) == [
        "What sets frame 19 apart from frames 18 and 20:\n"
        "  draw 67, glDrawArrays: PS tint is 1, 0, 1, 1, where they have 0, 0, 1, 1\n"]


def test_a_checkpoint_stores_only_what_changed(stillframe):
    command = steady("--ballast", 1024, "--sleep", 150)
    one, many = (stillframe.capture(*command, options=which, name=f"{which[1]}.sfc")
                 for which in (("--frame", 2), ("--frames", "2-21")))
    assert many.stat().st_size < 1.1 * one.stat().st_size
    stillframe.open(many).push().image("FD/GetFrameBufferImage.png?draw=100")
    assert checkpoint_players(stillframe)


def test_several_frames_over_http(stillframe):
    server = stillframe.run(*steady("--trail")).push()
    server.get("FC/Capture?frames=3")
    numbers = [int(one.get("index")) for one in server.xml("FC/Frames.xml")]
    assert numbers == [server.frames() - 2 + n for n in range(3)]
    assert server.xml("FC/Fidelity.xml").findtext("Exact") == "TRUE"


def test_a_program_that_ends_early_leaves_its_whole_frames(stillframe):
    result = stillframe("capture", "--frames", "3-9", "-o", "f.sfc", "--", *steady("--frames", 5))
    assert result.returncode == 1 and "saved frames 3 to 5" in result.stderr
    assert exact_frames(stillframe, "f.sfc") == [3, 4, 5]


@pytest.mark.parametrize("version", [9, pytest.param(10, marks=pytest.mark.sweep), 11])
def test_direct3d(wine, version):
    file = wine.capture(*scene(version, "one_fault"), "--uniform", 10, "--sleep", 150,
                        options=("--frames", "4-12"))
    assert exact_frames(wine, file) == list(range(4, 13))
    server = wine.serve_file(version, file)
    frames = server.xml("FC/Frames.xml")
    last = int(frames[6].get("after")) + int(frames[6].get("draws"))
    picture = server.image(f"FD/GetFrameBufferImage.png?draw={last}")
    assert picture.getpixel(BLUE_SQUARE)[:3] == MAGENTA
    history = server.xml(f"FD/PixelHistory.xml?x=32&y=48&draw={last}")
    assert [float(one.find("After").get("r")) for one in history.findall("Event")
            if one.get("call").startswith("Draw")] == [0] * 6 + [1, 0, 0]
