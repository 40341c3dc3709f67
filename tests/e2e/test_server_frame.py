"""The debugger's and the profiler's routes, on a saved frame whose areas are known."""

import csv

import pytest

from tests.e2e.harness import program
from tests.e2e.test_server import parts_of

RED, GREEN, YELLOW = (255, 0, 0), (0, 255, 0), (255, 255, 0)


@pytest.fixture(scope="module")
def server(module_stillframe):
    return module_stillframe.open(module_stillframe.capture(program("known_areas"))).push()


def areas(image):
    return {color: count for count, color in image.getcolors(1 << 24)}


def column(table, name):
    return [float(draw.findtext(name)) for draw in table.findall("frame/DrawCall")]


def test_pictures_are_the_same_forwards_and_backwards(server):
    order = [1, 2, 3, 4, 5, 6]
    forwards = [server.image(f"FD?BreakPoint={draw}&GetFrameBufferImage.png") for draw in order]
    assert [[areas(image).get(color, 0) for color in (RED, GREEN, YELLOW)]
            for image in forwards] == [
        [0, 0, 0], [4096, 0, 0], [4096, 0, 0], [4096, 256, 0], [4096, 256, 0], [4096, 256, 100]]
    assert forwards[1].getpixel((0, 127)) == RED, "rows run from the top"
    for draw in reversed(order):
        image = server.image(f"FD/GetFrameBufferImage.png?draw={draw}")
        assert image.tobytes() == forwards[draw - 1].tobytes()
    assert server.get("FD/BreakPoint") == "6"


def test_a_picture_shrinks_but_never_grows(server):
    small = server.image("FD/GetFrameBufferImage.png?draw=2&width=32&height=50")
    assert (small.size, small.mode, areas(small)[RED]) == ((32, 32), "RGB", 256)
    large = server.image("FC/Presented.png?width=999&alpha=true")
    assert (large.size, large.mode) == ((128, 128), "RGBA")


def test_the_draw_list_groups_by_program(server):
    draws = server.xml("FD/DrawCallList.xml").findall("drawcall")
    assert [draw.findtext("index") for draw in draws] == list("123456")
    cheap = draws[1].findtext("hash")
    assert [draw.findtext("hash") == cheap for draw in draws[1:]] == [True, True, True, False, True]
    current = server.xml("FD/CurrentDrawCall.xml?draw=1")
    assert current.findtext("call") == "glClear"
    assert "GL_DEPTH_BUFFER_BIT" in current.findtext("parameters")
    assert server.xml("FD/CurrentDrawCall.xml?draw=0").findtext("call") == ""


def test_samples_are_exact_and_the_costly_draw_stands_out(server):
    table = server.xml("FP/CounterSelect.txt=all&Profiler.xml")
    assert column(table, "SamplesPassed")[1:] == [4096, 0, 256, 8192, 100]
    times = column(table, "GPUTime")
    assert times.pop(4) > 3 * max(times)
    false_timer = "llvmpipe" in server.xml("FP/CounterInfo.xml").findtext("hwinfo/devicedesc")
    assert table.findtext("timing/method") == ("WallClock" if false_timer else "TimerQuery")
    assert int(table.findtext("timing/repeats")) >= 3


def test_counters_and_draws_can_be_chosen(server):
    names = [name.text for name in server.xml("FP/CounterInfo.xml").iter("name")]
    position = names.index("SamplesPassed")
    assert server.get(f"FP/CounterSelect.txt={position},%20samplespassed") == "OK,1"
    assert server.get("FP/CounterSelect.txt") == str(position)
    assert column(server.xml("FP/DrawcallProfiler.xml=4"), "SamplesPassed") == [256]
    assert column(server.xml("FP/ProfileRange.xml=2,3"), "Index") == [2, 3]
    rows = list(csv.reader(server.get("FP/Profiler.csv").splitlines()))
    assert (rows[0], rows[-1], len(rows)) == (["Index", "SamplesPassed"], ["6", "100"], 7)


def test_a_stream_ends_with_the_result(server):
    *progress, result = parts_of(server.bytes("FP/CounterSelect.txt=0&ProfileRange.xml=2,3"
                                              "?Stream=0"))
    assert progress and "<GPUTime>" in result
    capped = parts_of(server.bytes("FP/ProfileRange.xml=2,3?Stream=0.001"))
    assert len(capped) == 2


@pytest.mark.parametrize("route, status, words", [
    ("/Nothing", 404, "Process.xml"),
    ("/1/OpenGL/ShowStack", 404, "no process 1"),
    ("/99999999999999999999/OpenGL/ShowStack", 400, "PID"),
    ("/latest/Glide/ShowStack", 404, "Glide"),
    ("/latest/Kill", 409, "not running"),
    ("FD/Stat.xml", 404, "Stats.xml"),
    ("FD/Stats.xml?drow=1", 404, "draw"),
    ("FD/Stats.xml?Stream=fast", 400, "fast"),
    ("FD?BreakPoint=7", 400, "from 0 to 6"),
    ("FD/GetFrameBufferImage.png?draw=-1&Stream=0", 400, "from 0 to 6"),
    ("FD/GetFrameBufferImage.png?width=0", 400, "width"),
    ("PushLayer=%3Cb%3E%0A%FF", 400, "TimeControl"),
    ("PushLayer", 400, "needs a value"),
    ("TC?Speed=0,5", 400, "point"),
    ("TC?Speed=nan", 400, "Speed"),
    ("TC?RealPause=maybe", 400, "True"),
    ("TC?Speed=%", 400, "%25"),
    ("FP/CounterSelect.txt=999", 400, "CounterInfo.xml"),
    ("FP/DrawcallProfiler.xml=0", 400, "from 1 to 6"),
    ("FP/ProfileRange.xml=4,2", 400, "from 4 to 6"),
    ("StepFrame", 409, "saved capture"),
])
def test_a_wrong_request_says_what_would_be_right(server, route, status, words):
    assert words in server.error(route, status)


def test_a_programs_markers_stay_text(stillframe):
    server = stillframe.open(stillframe.capture(program("markers"))).push()
    texts = [marker.findtext("text") for marker in server.xml("FD/DrawCallList.xml").iter("marker")
             if marker.findtext("kind") != "end"]
    assert texts == ['<b>Shadows</b> & "light"', "it's ]]> nested, café", "<img src='x'> %1 %s",
                     "Counted", r"control \x01 and invalid \xff bytes"]
