"""What a program calls its things stays text in every output, and its locale changes no number."""

import csv
import io
import json
import os
import re
import shutil
from xml.etree import ElementTree

import pytest

from tests.e2e.harness import program
from tests.e2e.opencl import dispatch

AWKWARD = os.fsdecode(b"=2+2,\"<evil a='b'>&amp;]]>\x1b[31m\x01\xff\r\nInjected: caf\xc3\xa9 %s {}")
ACTS = re.compile("Capture$|Release|StepFrame|Layer|Kill|Shutdown|Experiments/[A-KM-Z]|Continue")
ARGUMENTS = {"x": 64, "y": 64, "draw": 4}


def readable_routes(server):
    """Every command of the tree that only reads, with the arguments that it usually needs."""
    for command in server.xml("CommandTree.xml?details=1").iter():
        url = command.get("url", "")
        if command.get("help") and not command.get("editable") and not ACTS.search(url):
            wanted = [name for name in command.get("arguments").split() if name in ARGUMENTS]
            yield url[1:] + "?" + "&".join(f"{name}={ARGUMENTS[name]}" for name in wanted)


def check_text(text, where):
    assert not re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", text), where


def check_csv(text, where):
    rows = list(csv.reader(io.StringIO(text, newline="")))
    assert len({len(row) for row in rows}) == 1, where
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "@", "+"))], where


def check_reply(reply, route):
    """Returns whether the awkward text is in it."""
    kind = reply.headers.get_content_type()
    assert "Injected" not in reply.headers
    if not kind.startswith("text/") and "json" not in kind:
        return False
    check_text(reply.text, route)
    if kind == "text/html":
        assert "<evil" not in reply.text, route
    elif kind == "text/xml":
        assert ElementTree.fromstring(reply.body).find(".//evil") is None, route
    elif kind == "text/csv":
        check_csv(reply.text, route)
    elif "json" in kind:
        json.loads(reply.text)
    return "evil" in reply.text


def test_labels_markers_and_paths(stillframe):
    copy = stillframe.folder / AWKWARD
    shutil.copy(program("awkward_text"), copy)
    server = stillframe.run(copy, "--text", AWKWARD).push()
    server.get("FC/Capture")
    routes = ["/", "/Process.xml", *readable_routes(server), "/log.txt"]
    shown = [route for route in routes if check_reply(server.request(route), route)]
    assert len(shown) > 12 and {"/", "/Process.xml"} < set(shown), shown
    check_text(server.stderr, "the log")
    assert "\nInjected" not in server.stderr

    (stillframe.folder / "a.sfc").write_bytes(server.bytes("FC/Save.sfc"))
    stillframe.capture(copy, "--text", AWKWARD + "!", options=["--frame", 9], name="b.sfc")
    for words in (["replay", "a.sfc"], ["profile", "a.sfc", "-o", "a.csv"],
                  ["diff", "a.sfc", "b.sfc"], ["replay", AWKWARD]):
        result = stillframe(*words)
        check_text(result.stdout + result.stderr, words)
        assert "\ufffd" not in result.stdout + result.stderr, words
    check_csv((stillframe.folder / "a.csv").read_text(), "a.csv")


def test_kernels_and_their_programs_paths(cl):
    copy = cl.folder / AWKWARD
    shutil.copy(program("cl_dispatch"), copy)
    (cl.folder / "k.cl").write_bytes(
        b"kernel void caf\xc3\xa9$(global int* out) { /* " + os.fsencode(AWKWARD) +
        b" */ out[get_global_id(0) + 1] = 1; }")
    command = [copy, "k.cl", "café$", "4", "4", "ints:8"]
    result, rows = cl.profile(command, "--timeline", "t.json", "--log", "log.txt")
    assert "café$" in [row["Method"] for row in rows]
    check_text(result.stderr, "cl-profile")
    check_csv((cl.folder / "rows.csv").read_text(), "rows.csv")
    check_text((cl.folder / "log.txt").read_text(), "log.txt")
    assert "evil" in json.dumps(json.loads((cl.folder / "t.json").read_text()))
    server = cl.serve("run", "--all-drivers", "--kernel", "café$", "--", *command)
    server.get("FC/Capture")
    assert any([check_reply(server.request(route), route) for route in readable_routes(server)])


@pytest.fixture(scope="module")
def decimal_comma(module_stillframe):
    """Variables under which every process that loads the C++ library writes 0,5."""
    folder = module_stillframe.folder
    module_stillframe.bare("localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8")
    return {"LOCPATH": str(folder), "LC_ALL": "de_DE.UTF-8"}


def under_the_users_locale(command):
    preload = f'LD_PRELOAD="$LD_PRELOAD:{program("libusers_locale.so")}" exec "$@"'
    return ["sh", "-c", preload, "sh", *command]


def test_a_decimal_comma_changes_no_number_of_a_frame(stillframe, decimal_comma):
    def replies(env):
        server = stillframe.run(*under_the_users_locale([program("awkward_text")]), env=env,
                                options=["--capture-frame", 12]).push()
        server.get("FC/Capture")
        server.get("TC?Speed=0.5")
        texts = {route: server.request(route).body for route in readable_routes(server)
                 if route.startswith(("FD/", "TC/"))}
        server.get("FC?Release=1")
        calls = re.sub(r"(?m)^\d+ |0x[0-9a-f]{6,}", "", server.get("LOG/Log.txt"))
        json.loads(server.get("LOG/Log.json"))
        assert "glUniform1f(" in calls and "1.25" in calls and not re.search(r"\d,\d", calls)
        return server.wait_for_message(r"A half is (\S+)")[1], texts
    half, texts = replies(decimal_comma)
    assert half == "0,5" and ("0.5", texts) == replies({"LC_ALL": "C"})


def test_a_decimal_comma_changes_no_number_of_a_kernel(cl, decimal_comma):
    command = under_the_users_locale(dispatch(
        "polynomial.cl", "polynomial", "4096", "16", "floats:4096", "floats:4", "local:16", "int:4",
        "unset:4096", "options:-D MENDED"))
    cl.env.update(decimal_comma)
    result, rows = cl.profile(command, "--timeline", "t.json", "--log", "log.txt")
    assert "A half is 0,5" in result.stderr
    assert all(float(row["Time"]) > 0 for row in rows)
    assert "global_work_size={4096}" in (cl.folder / "log.txt").read_text()
    json.loads((cl.folder / "t.json").read_text())
    assert "Checked all 256 work-groups" in cl.check("polynomial", command).stdout
