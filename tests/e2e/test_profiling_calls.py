"""A profile counts all of a frame's time, and says under what conditions it was taken."""

import csv
import re

import pytest

from tests.e2e.harness import program

CALLS = {"glReadPixels": "read-back", "glGetTexImage": "read-back",
         "glGetTextureImage": "read-back", "glGetBufferSubData": "read-back",
         "glTexSubImage2D": "upload", "glCopyImageSubData": "copy", "glGenerateMipmap": "mipmaps"}


@pytest.mark.parametrize("name", CALLS)
def test_the_time_goes_to_the_call_that_takes_it(stillframe, name):
    server = stillframe.open(stillframe.capture(program("costly_calls"), name)).push()
    table = server.xml("FP/CounterSelect.txt=0&Profiler.xml?repeats=9")
    assert table.find("Warning") is None
    calls = sorted(table.find("othercalls"), key=lambda call: -float(call.get("min")))[:3]
    log = server.get("FC/CaptureLog.txt").splitlines()
    for call in calls:
        assert (call.get("kind"), call.get("count"), call.get("draw")) == (CALLS[name], "1", "2")
        assert call.text.startswith(name + "(") and call.text in log[int(call.get("line")) - 1]
    assert len({call.get("line") for call in calls}) == 3
    marker, = (row for row in csv.DictReader(server.get("FP/Totals.csv").splitlines())
               if row["By"] == "Marker")
    assert (marker["Name"], marker["Draws"]) == ("Transfers", "0")
    assert 0 < float(marker["OtherCallsMin"]) <= float(marker["OtherCalls"])


@pytest.mark.parametrize("name", [name for name in CALLS if CALLS[name] == "read-back"])
def test_read_backs_count_against_a_budget(stillframe, name):
    """No replay can be much quicker than the processor time of the bare program."""
    bare = stillframe.bare(program("costly_calls"), name, "--frames", 8)
    least = min(map(float, re.findall(r"work (\S+)", bare.stdout))) / 4
    result = stillframe("profile", stillframe.capture(program("costly_calls"), name),
                        "--budget", least)
    assert result.returncode == 1 and "over its budget" in result.stdout, result.stdout
    assert float(re.search(r"other calls: (\S+) ms", result.stdout)[1]) > least
    assert re.search(rf"read-back, {name}\(.*, Transfers\n", result.stdout)


def test_a_range_has_only_the_calls_that_lead_up_to_it(stillframe):
    server = stillframe.open(stillframe.capture(program("costly_calls"), "glReadPixels")).push()
    server.get("FP/CounterSelect.txt=0")
    assert [[call.get("kind") for call in server.xml(f"FP/ProfileRange.xml={draw},{draw}").iter(
        "call")].count("read-back") for draw in (1, 2)] == [0, 3]


def test_every_reply_tells_of_experiments(stillframe):
    server = stillframe.open(stillframe.capture(program("known_areas"))).push()
    server.get("FP/CounterSelect.txt=0")
    for experiments in ("1", None):
        server.get("FD/Experiments/" + ("SwitchOff?draw=5" if experiments else "Reset"))
        for route in ("FP/Profiler.xml", "FP/DrawcallProfiler.xml=2", "FP/ProfileRange.xml=2,3",
                      "FP/Totals.xml", "FP/FrameTime.xml", "FP/Bounds.xml=2", "FC/Fidelity.xml",
                      "FD/Advice.xml"):
            reply = server.xml(route)
            assert reply.findtext("Experiments") == experiments, route
            assert sum("Experiments/Reset" in one.text
                       for one in reply.findall("Warning")) == bool(experiments), route
        for route in ("FP/Profiler.csv", "FP/Totals.csv"):
            assert {row.get("Experiments")
                    for row in csv.DictReader(server.get(route).splitlines())} == {experiments}
