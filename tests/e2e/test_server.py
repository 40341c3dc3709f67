"""The main job on running programs: pause, capture, trace and resume."""

import email
import json
import re
from xml.etree import ElementTree

import pytest

from tests.e2e.harness import WINDOWS, program, wait_until

HTML_OK = "<HTML>OK</HTML>"


def parts_of(body):
    header = b"Content-Type: multipart/x-mixed-replace; boundary=BoundaryString\r\n\r\n"
    message = email.message_from_bytes(header + body)
    assert not message.defects
    return [part.get_payload(decode=True).decode() for part in message.get_payload()]


def captured_frame(server):
    return int(server.xml("FC/Info.xml").findtext("Frame"))


def state(server):
    return server.xml("/Process.xml").findtext("Process/State")


def sixteen_requests(stillframe, server, calls):
    """Of a program whose frames have those draws."""
    headers = [f"-H{name}: {value}" for name, value in server.owners_headers.items()]
    root = f"http://127.0.0.1:{server.port}/{server.target_pid()}/OpenGL/"

    def curl(request):
        result = stillframe.bare("curl", "-sS", "--fail-with-body", "--noproxy", "*", *headers,
                                 root + request)
        assert result.returncode == 0, result.stdout
        return result.stdout

    assert curl("PushLayer=TimeControl") == HTML_OK
    assert curl("TC/Settings.xml") == (
        "<XML src='settings.xml'><speed name='Speed' url='/TC'>1.000000</speed>"
        "<realpause name='RealPause' url='/TC'>FALSE</realpause>"
        "<PausedWithFrameCapture name='PausedWithFrameCapture' url='/TC'>FALSE"
        "</PausedWithFrameCapture></XML>")
    assert curl("PushLayer=FrameCapture") == HTML_OK
    assert curl("TC?realpause=True") == HTML_OK
    assert curl("TC?Speed=0") == HTML_OK
    assert curl("FC?HandleMapsOnCPU=False") == "OK"
    *progress, result = parts_of(curl("FC/Capture?Stream=0").encode())
    assert progress and all("<Progress>" in part for part in progress) and result == "OK"
    assert curl("TC?PausedWithFrameCapture=True") == HTML_OK
    tree = ElementTree.fromstring(curl("CommandTree.xml")).find("CommandTree")
    assert [node.tag for node in tree if len(node)] == ["TimeControl", "FrameCapture"]
    assert tree.find("TimeControl").attrib == {"name": "Time Control", "url": "/TC"}
    assert tree.find("TimeControl/speed").attrib == {
        "name": "Speed", "url": "/TC/Speed", "editable": "TRUE"}
    assert curl("PushLayer=FrameDebugger") == HTML_OK
    assert curl("FD/Stats.xml") == (f"<XML src='Stats.xml'><TotalDrawCallCount>{len(calls)}"
                                    "</TotalDrawCallCount><BreakPoint>0</BreakPoint></XML>")
    assert curl("PopLayer") == "<HTML>FrameDebugger</HTML>"
    assert curl("PushLayer=FrameProfiler") == HTML_OK
    assert curl("FP/CounterSelect.txt=0") == "OK,1"
    info = ElementTree.fromstring(curl("FP/CounterInfo.xml"))
    counter = info.find("counterset/counter")
    assert [field.tag for field in counter] == ["name", "description", "datatype", "usage"]
    assert counter.findtext("name") == "GPUTime"
    assert "llvmpipe" in info.findtext("hwinfo/devicedesc")
    table = ElementTree.fromstring(curl("FP/Profiler.xml"))
    draws = table.findall("frame/DrawCall")
    assert [[field.tag for field in draw] for draw in draws] == [["Index", "GPUTime"]] * len(calls)
    assert all(float(draw.findtext("GPUTime")) > 0 for draw in draws[1:])
    assert [call.text for call in table.findall("drawcalllist/drawcall/call")] == calls

    held_at = server.frames()
    assert held_at == captured_frame(server)
    curl("FC?Release=1")
    curl("TC?Speed=1")
    assert curl("TC/PausedWithFrameCapture") == "FALSE"
    wait_until(lambda: server.frames() > held_at + 10, "the program to resume")
    assert "/OpenGL/FP/CounterSelect.txt=0 200\n" in server.stderr


@pytest.mark.linux
def test_perfstudios_sixteen_requests(stillframe):
    server = stillframe.run("glxgears")
    sixteen_requests(stillframe, server, ["glClear", "glCallList", "glCallList", "glCallList"])
    paused_picture = server.bytes("FC/Presented.png")
    assert server.bytes("FC/Capture&Presented.png") != paused_picture, "the gears stand still"


@pytest.mark.parametrize("name", [pytest.param("glxgears", marks=pytest.mark.linux),
                                  pytest.param("es2gears_x11", marks=pytest.mark.linux),
                                  "known_areas"])
def test_the_replay_equals_what_was_presented(stillframe, name):
    server = stillframe.run(name if "gears" in name else program(name)).push()
    server.get("StepFrame?FrameCount=3")
    fidelity = server.xml("FC/Fidelity.xml")
    assert (fidelity.findtext("DifferingPixels"), fidelity.findall("Warning")) == ("0", [])
    presented = server.image("FC/Presented.png")
    assert len(presented.getcolors(1 << 24)) > 3
    assert int(fidelity.findtext("TotalPixels")) == presented.width * presented.height
    assert server.image("FC/Replayed.png").tobytes() == presented.tobytes()


def test_stepping_counts_frames_and_starts_a_new_break_point(stillframe):
    server = stillframe.run(program("known_areas"), options=["--capture-frame", 5]).push()
    server.get("FD?BreakPoint=2")
    assert (captured_frame(server), state(server)) == (5, "held")
    server.get("StepFrame")
    assert (captured_frame(server), server.get("FD/BreakPoint")) == (6, "0")
    server.get("StepFrame?FrameCount=10")
    assert (captured_frame(server), server.frames()) == (16, 16)


def test_the_debugger_takes_a_capture_if_there_is_none(stillframe):
    server = stillframe.run(program("known_areas")).push()
    assert "FC/Capture" in server.error("FC/Fidelity.xml", 409)
    assert server.xml("FD/Stats.xml").findtext("TotalDrawCallCount") == "6"
    assert state(server) == "held"


def test_popped_layers_let_the_program_go(stillframe):
    server = stillframe.run(program("known_areas")).push("TC", "FC", "tc")
    assert [layer.text for layer in server.xml("ShowStack").iter("Layer")] == [
        "TimeControl", "FrameCapture"]
    server.get("TC?Speed=0&FC/Capture&PopLayer&PopLayer")
    assert state(server) == "running"
    assert "PushLayer=TimeControl" in server.error("TC/Speed", 409)
    assert "empty" in server.error("PopLayer", 409)
    assert server.push().get("TC/Speed") == "1.000000"


@pytest.mark.linux
def test_the_log_is_one_frame_whether_running_or_held(stillframe):
    server = stillframe.run("glxgears").push()

    def functions(log):
        return [re.fullmatch(r"\d+ (\w+)\(.*\) = .+", line)[1] for line in log.splitlines()]

    running = server.get("LOG/Log.txt")
    assert "GL_COLOR_BUFFER_BIT" in running and functions(running)[-1] == "glXSwapBuffers"
    assert functions(running).count("glCallList") == 3
    times = [int(time) for line in server.get("LOG/TimingLog.txt").splitlines()
             for time in line.split()[1:]]
    assert times == sorted(times) and 0 < times[0] < times[-1]
    events = json.loads(server.get("LOG/Log.json"))["traceEvents"]
    assert [event["name"] for event in events] == functions(running)
    assert len(times) == 2 * len(events) and state(server) == "running"

    server.get("FC/Capture")
    assert server.get("LOG/Log.txt") == server.get("FC/CaptureLog.txt")
    assert functions(server.get("LOG/Log.txt")) == functions(running)


def test_the_process_list_keeps_odd_arguments_as_text(stillframe):
    folder = stillframe.folder / ("a folder & 'é'" if WINDOWS else "a <folder> & 'é'")
    drive = "Z:" if WINDOWS else ""
    folder.mkdir()
    server = stillframe.run(program("known_areas"), "<script>", "--", "a&b",
                            options=["--cwd", folder])
    pid = server.target_pid()
    entry = server.xml("/Process.xml").find("Process")
    assert {field.tag: field.text for field in entry} == {
        "Name": program("known_areas").name, "PID": str(pid),
        "Path": f"{drive}{program('known_areas')}", "Args": "<script> -- a&b",
        "WDir": f"{drive}{folder}", "State": "running", "API": "OpenGL"}
    assert entry.find("API").attrib == {"attached": "TRUE"}
    assert "OpenGL" in [api.text for api in server.xml("/Wrappers.xml").iter("API")]


def test_every_link_of_the_front_page_works_or_says_what_it_needs(stillframe):
    server = stillframe.run(program("known_areas")).push()
    server.get("FC/Capture&FP/CounterSelect.txt=SamplesPassed")
    links = re.findall(r"href='([^']*)'", server.get("/"))
    assert any(link.endswith("/FD/Stats.xml") for link in links)
    wants = (r"needs \w+\. Write|Give either x=|Give draw=|Choose (a|another) draw|add draw=N"
             "|--serve-output|--allow-launch|Release it first|has not been reduced")
    for link in links:
        reply = server.request(link)
        assert reply.status == 200 or re.search(wants, reply.text), f"{link}: {reply.text}"
    assert state(server) == "held"


def test_a_frame_end_can_be_named_after_a_timeout(stillframe):
    server = stillframe.run(program("never_swaps"), options=["--timeout", 3])
    wait_until(lambda: len(server.xml("/Process.xml")), "the first call")
    assert "FC?FrameEnd=glFlush" in server.push().error("FC/Capture", 504)
    assert "glNothing" in server.error("FC?FrameEnd=glNothing", 400)
    server.get("FC?FrameEnd=GLFLUSH&Capture")
    assert server.xml("FD/Stats.xml").findtext("TotalDrawCallCount") == "2"
