"""The kernel debugger's routes, on a saved dispatch of stepping.cl."""

import shutil
from urllib.parse import quote

import pytest

from tests.e2e.opencl import KERNELS, UNPROBED, OpenCl, dispatch


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    """Work-items 10 to 17 in groups of 4, with 3 rounds. Its header is gone after the capture."""
    folder = tmp_path_factory.mktemp("walk")
    with OpenCl(folder) as cl:
        (folder / "headers").mkdir()
        shutil.copy(KERNELS / "square.cl", folder / "headers")
        command = dispatch("stepping.cl", "walk", 8, 4, "ints:8", "int:3", "offset:10",
                           f"options:-I {folder}/headers")
        file = cl.capture(*command, options=("--kernel", "walk", UNPROBED))
        shutil.rmtree(folder / "headers")
        yield cl.serve("open", file)


@pytest.fixture
def server(opened):
    opened.get("FD/Clear=all&Restart&WorkItem=10")
    return opened


def test_the_dispatch_is_described(server):
    kernel = server.xml("FD/Kernel.xml")
    assert [kernel.findtext(tag) for tag in ("Kernel", "GlobalOffset", "GlobalSize", "GroupSize")
            ] == ["walk", "10", "8", "4"]
    assert [(one.get("name"), one.get("type"), one.get("value")) for one in kernel.iter("Variable")
            ] == [("data", "global int*", "32 bytes of buffer:1"), ("rounds", "int", "3")]
    assert {one.get("name"): one.get("space") for one in kernel.iter("Memory")} == {
        "data": "global", "primes": "constant", "tile": "local"}
    assert server.get("FD/Source.txt") == (KERNELS / "stepping.cl").read_text()
    assert server.get("FD/Source.txt?file=square.cl") == (KERNELS / "square.cl").read_text()
    output = server.xml("FD/Check.xml").find("Output")
    assert (output.get("compared"), output.get("differing")) == ("8", "0")


def test_stepping_over_visits_each_statement(server):
    lines = [server.stop("FD/Stack.xml")[1][1]]
    while (stop := server.stop("FD/Step=over"))[0] != "finished":
        lines.append(stop[1][1])
    assert lines == [12, 13, *[14, 15, 16] * 3, 14, 18, 19, 21, 22, 23, 24, *[25] * 4, 26, 27]
    assert "has finished" in server.error("FD/Variables.xml", 400)
    assert server.stop("FD/Step=back") == ("step", ("walk", 27))


def test_into_out_and_the_stack(server):
    server.get("FD/Break=16?condition=" + quote("round == 2"))
    assert server.stop("FD/Continue") == ("breakpoint", ("walk", 16))
    assert server.stop("FD/Step=INTO") == ("step", ("square", 2), ("walk", 16))
    assert server.variables() == {"primes": "{2, 3, 5}", "number": "2", "result": "<uninitialised>"}
    outer = server.variables("frame=1")
    assert (outer["total"], outer["gid"], outer["round"]) == ("201", "100", "2")
    assert server.stop("FD/Step=out") == ("step", ("walk", 16))
    server.get("FD/Step=over&Step=over")
    after = server.variables()
    assert (after["total"], after["gid"]) == ("305", "10") and "round" not in after


def test_variables_by_name_and_type(server):
    server.get("FD/WorkItem=16&Break=13&RunTo=26")
    sample = server.xml("FD/Variables.xml?name=sample").find("Variable")
    assert sample.get("value") == \
        "{cell = (16, 320), weights = {<uninitialised>, 8, <uninitialised>}}"
    assert [(one.get("name"), one.get("type")) for one in sample] == [
        ("cell", "int2"), ("weights", "float[3]")]
    mine = server.xml("FD/Variables.xml").find("Variable[@name='mine']/Variable")
    assert (mine.get("name"), mine.get("value")) == ("[0]", "6")
    for text, value in {"mine": "&data[6]", "*mine": "6", "mine[-1]": "5", "sample.cell.s1": "320",
                        "tile[get_local_id(0)] - total + 0x10": "22", "primes[2] / 2.0f": "2.5",
                        "gid > 3 && !(rounds % 3)": "1"}.items():
        assert server.variables("name=" + quote(text, safe="")) == {text: value}
    for text, message in {"absent": "In scope are", "mine[2]": "data[8] is out of bounds",
                          "gid +": "at its end", "sample.z": "It has cell, weights",
                          "sample.weights[0] + 1": "uninitialised", "1 / 0": "by zero"}.items():
        assert message in server.error("FD/Variables.xml?name=" + quote(text, safe=""), 400)


def test_any_work_item_at_the_same_place(server):
    server.get("FD/Break=24&Continue")
    reply = server.xml("FD/WorkItem=16")
    assert [reply.findtext(tag) for tag in ("WorkItem", "LocalItem", "WorkGroup")] == [
        "16", "2", "1"]
    assert reply.find("Frame").get("line") == "24" and server.variables()["gid"] == "16"
    assert "does not come to that place" in server.xml("FD/WorkItem=11").findtext("Note")
    assert "10 to 17" in server.error("FD/WorkItem=18", 400)


def test_a_search_finds_the_work_items_that_meet_a_condition(server):
    server.get("FD/Break=22?condition=" + quote("sample.cell.y == 319 || gid == 11"))
    assert [server.xml("FD/Search").findtext("WorkItem") for _ in range(2)] == ["11", "17"]
    assert "No later work-item" in server.xml("FD/Search").findtext("Note")


def test_one_variable_across_the_group(server):
    def across(name):
        return [one.text if one.get("reached") == "TRUE" else None
                for one in server.xml("FD/Across.xml?name=" + name).iter("WorkItem")]

    server.get("FD/WorkItem=14&Break=16&Continue&Continue")
    assert across("total") == ["100"] * 4
    server.get("FD/Clear=16&Break=24&Continue")
    assert across("sample.cell") == ["(14, 322)", None, "(16, 320)", None]


def test_local_and_global_memory(server):
    def column(name, state):
        return [value.text for value in server.xml("FD/Memory.xml?name=" + name).iter("Value")
                if value.get("name") == state]

    server.get("FD/Break=19&Continue")
    assert column("tile", "now") == ["315"] + ["<uninitialised>"] * 3
    server.get("FD/Step=over")
    assert column("tile", "now") == ["315", "316", "317", "318"]
    server.get("FD/Continue")
    assert column("data", "before") == list("01234567")
    assert column("data", "now") == ["633", "632", "631", "630", *"4567"]
    assert column("data&first=3&count=2", "device") == ["630", "637"]
    assert "data, primes, tile" in server.error("FD/Memory.xml?name=nothing", 400)


def test_break_points_are_checked_and_moved_to_code(server):
    assert server.xml("FD/Break=20").find("BreakPoint").get("line") == "21"
    assert "no code at or after line 99" in server.error("FD/Break=99", 400)
    assert "no variable 'round'" in server.error("FD/Break=18?condition=round", 400)
    assert "such as ==" in server.error("FD/Break=18?condition=" + quote("gid = 1"), 400)
    server.get("FD/Break=12")
    server.get("FD/Break=3?file=square.cl")
    assert server.stop("FD/Continue") == ("breakpoint", ("walk", 12))
    assert server.stop("FD/Continue") == ("breakpoint", ("square", 3), ("walk", 16))
    assert "holds one dispatch" in server.error("FP/Profiler.csv", 409)
