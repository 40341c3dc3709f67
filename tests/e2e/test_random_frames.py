"""Histories, diffs and findings of seeded random frames, against what the driver told the bare
program. STILLFRAME_SEEDS=N tries more of them."""

import json
import os
import re

import pytest

from tests.e2e.harness import program

WATCHED = [(3, 3), (8, 7), (12, 5), (6, 13)]  # from the bottom left of 16 by 16
NAMES = "r g b a depth stencil".split()


class Frame:
    def __init__(self, stillframe, seed, *options):
        command = (program("random_frame"), "--seed", seed, *options)
        told = stillframe.bare(*command, "--truth", "--frames", 1)
        assert told.returncode == 0, told.stderr
        self.steps = [json.loads(line) for line in told.stdout.splitlines() if line[0] == "{"]
        draws = 0
        for step in self.steps:
            draws += step["kind"] != "upload"
            step["draw"] = draws
        self.file = stillframe.capture(*command, name="-".join(map(str, command[2:])) + ".sfc")


@pytest.fixture(scope="module", params=range(1, int(os.environ.get("STILLFRAME_SEEDS", 8)) + 1))
def seed(request):
    return request.param


@pytest.fixture(scope="module")
def frame(module_stillframe, seed):
    return Frame(module_stillframe, seed)


def values(element):
    return [float(element.get(name)) for name in NAMES if name in element.attrib]


def close(numbers):
    return pytest.approx(numbers, rel=1e-6, abs=1e-6)


def test_each_event_is_what_the_driver_gave(stillframe, frame):
    server = stillframe.open(frame.file).push()
    for at, (x, y) in enumerate(WATCHED):
        events = server.xml(f"FD/PixelHistory.xml?draw=1&x={x}&y={15 - y}").findall("Event")
        assert not [one.text for event in events for one in event.findall("Warning")]
        draws = {int(event.get("draw")): event for event in events if not event.get("when")}
        uploads = [values(event.find("After")) for event in events if event.get("when")]
        before = None
        for step in frame.steps:
            after, event = step["pixels"][at], draws.get(step["draw"])
            if step["kind"] == "upload":
                assert after == before or close(after[:4]) in uploads
            elif step["kind"] == "square" and step["verdicts"][at] == "absent":
                assert event is None
            else:
                assert values(event.find("After")) == close(after)
                assert before is None or values(event.find("Before")) == close(before)
            if step["kind"] == "square" and event is not None:
                assert event.get("result") == step["verdicts"][at]
                if event.get("result") in ("scissor", "stencil", "depth", "passed"):
                    shown = values(event.find("Output"))
                    assert shown[:4] == close(step["output"]) or event.get("result") == "scissor"
            before = after
        assert values(events[-1].find("After"))[:4] == close(before[:4])


def test_diff_names_the_first_draw_that_the_driver_shows(stillframe, frame, seed):
    squares = [at for at, step in enumerate(frame.steps) if step["kind"] == "square"]
    for changed in squares[seed % 3::4]:
        other = Frame(stillframe, seed, "--change", changed)
        first = next((ours["draw"] for ours, theirs in zip(frame.steps, other.steps)
                      if ours["hash"] != theirs["hash"]), None)
        result = stillframe("diff", frame.file, other.file)
        named = re.search(r"after draw (\d+) of A, draw \1 of B", result.stdout)
        assert (named and int(named[1]), result.returncode) == (first, int(bool(first))), (
            result.stdout, result.stderr)


def test_advice_names_the_draws_that_pass_nothing(stillframe, frame):
    server = stillframe.open(frame.file).push()
    for earlier, step in zip(frame.steps, frame.steps[1:]):
        if step["kind"] != "square":
            continue
        found = [one for one in server.xml(f"FD/Advice.xml?draw={step['draw']}").iter("Finding")
                 if one.get("kind") == "wrote-nothing"]
        if step["samples"] == 0:
            assert found, step
        else:
            assert {one.get("cause") for one in found} <= (set() if step["writes"] else {"masked"})
        if any("writes nothing" in one.text for one in found):
            assert step["hash"] == earlier["hash"], step
