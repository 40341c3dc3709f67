"""cl-profile: its rows, its timeline, and that the program cannot tell."""

import json
import re
import signal
import sys

import pytest

from tests.e2e.harness import STILLFRAME, program
from tests.e2e.opencl import UNPROBED, scene

HEADER = ("Method,ExecutionOrder,GlobalWorkSize,GroupWorkSize,Time,LDSSize,DataTransferSize,GPRs,"
          "ScratchRegs,FCStacks,Queue,WaitTime,Bandwidth,")


def test_each_kernel_and_transfer_has_its_row(cl):
    result, rows = cl.profile(scene("transfers"), "--timeline", "t.json", "--log", "calls.txt")
    assert (result.returncode, result.stdout) == (0, "-49\n-30\n" + result.stdout[8:])
    assert (cl.folder / "rows.csv").read_text().startswith(HEADER)
    columns = ("Method", "GlobalWorkSize", "GroupWorkSize", "DataTransferSize", "Dispatch")
    assert [tuple(row[name] for name in columns) for row in rows] == [
        ("WriteBuffer", "", "", "400", ""), ("stage", "64x2", "8x1", "", "1"),
        ("stage", "64x2", "", "", "2"), ("CopyBuffer", "", "", "512", ""),
        ("FillBuffer", "", "", "64", ""), ("MapBuffer", "", "", "128", ""),
        ("UnmapMemObject", "", "", "128", ""), ("ReadBuffer", "", "", "1024", "")]
    assert [int(row["ExecutionOrder"]) for row in rows] == list(range(1, 9))
    assert {(row["Status"], row["FCStacks"], row["Queue"]) for row in rows} == {
        ("complete", "", "1")}
    local = int(result.stdout.split("local ")[1])  # 0 from a driver that does not count it
    assert [row["LDSSize"] for row in rows[:3]] == (
        ["", str(local - 1024), str(local)] if local else ["", "", ""])
    assert float(rows[0]["Bandwidth"]) == pytest.approx(400e-6 / float(rows[0]["Time"]), abs=1e-6)
    assert not rows[5]["Bandwidth"]

    total = float(re.search(r"^ +2 +([\d.]+) .* stage$", result.stderr, re.M)[1])
    assert total == pytest.approx(float(rows[1]["Time"]) + float(rows[2]["Time"]))
    assert "clSetKernelArg with CL_INVALID_ARG_INDEX (1 time)" in result.stderr
    assert "leaked at exit: 1 buffer of 1024 bytes.\n" in result.stderr

    calls = (cl.folder / "calls.txt").read_text()
    assert "flags=CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, size=1024" in calls
    assert "(kernel=kernel:1, arg_index=0, arg_size=8, arg_value={buffer:1}) = CL_SUCCESS" in calls
    assert "global_work_size={64, 2}, local_work_size={8, 1}" in calls
    assert re.search(r"clEnqueueCopyBuffer\(.*size=1048576.* = CL_INVALID_VALUE", calls)
    assert 'options="-DUNUSED=1"' in calls

    events = json.loads((cl.folder / "t.json").read_text())["traceEvents"]
    device = [one for one in events if one.get("cat") in ("kernel", "transfer")]
    assert [one["name"] for one in device] == [row["Method"] for row in rows]
    assert all(a["ts"] + a["dur"] <= b["ts"] + 1e-3 for a, b in zip(device, device[1:]))
    (call,) = [one for one in events if one["name"] == "clEnqueueReadBuffer"]
    assert call["ts"] <= device[-1]["ts"] <= call["ts"] + call["dur"]


def test_times_are_those_that_the_program_reads(cl):
    script = """import pyopencl as cl
context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
event = cl.enqueue_copy(queue, cl.Buffer(context, 0, 1 << 20), bytes(1 << 20))
print(event.profile.end - event.profile.start, event.profile.start - event.profile.queued)"""
    result, (row,) = cl.profile([sys.executable, "-c", script])
    assert [round(float(row[name]) * 1e6) for name in ("Time", "WaitTime")] == [
        int(word) for word in result.stdout.split()]


@pytest.mark.parametrize("words", ["unprofiled", "gated", "gated out-of-order", "aliased", "image"])
def test_the_program_cannot_tell(cl, words):
    bare = cl.bare(*scene(*words.split()))
    result, rows = cl.profile(scene(*words.split()))
    assert (result.returncode, result.stdout) == (0, bare.stdout) and bare.stdout
    assert rows and all(row["Time"] for row in rows)
    assert bare.stdout.count("time -7") == (3 if words == "unprofiled" else 0)


@pytest.mark.parametrize("how, call", [
    ("finish", "clFinish."), ("wait", "clWaitForEvents."), ("read", "clEnqueueReadBuffer."),
    ("poll", "clGetEventInfo."), ("callback", "clSetEventCallback")])
def test_all_that_a_killed_program_saw_end_is_timed(cl, how, call):
    result, rows = cl.profile(scene("dies", how))
    assert result.returncode == 128 + signal.SIGKILL
    assert [bool(row["Time"]) for row in rows if row["Method"] == "add"] == [True] * 3
    assert "SIGKILL" in result.stderr and "last call was " + call in result.stderr
    assert "leaked" not in result.stderr


def test_a_crash_inside_a_call_is_in_the_log(cl):
    result, rows = cl.profile(scene("dies", "inside"), "--log", "calls.txt")
    assert "SIGSEGV" in result.stderr and "clSetKernelArg, which had not returned" in result.stderr
    assert len(rows) == 3
    last = (cl.folder / "calls.txt").read_text().splitlines()[-1]
    assert last.endswith("arg_index=1, arg_size=4, arg_value=0x8) = ? // has not returned")


def test_calls_from_global_destructors_count_and_a_forked_childs_do_not(cl):
    result, rows = cl.profile(scene("destructors"), "--log", "calls.txt")
    assert [(row["Method"], row["Status"]) for row in rows] == [("ReadBuffer", "complete")]
    assert result.stdout == "sum 28\n" and "leaked" not in result.stderr
    assert "clReleaseContext(context=context:1)" in (cl.folder / "calls.txt").read_text()


def test_every_good_command_of_four_threads_is_timed(cl):
    result, rows = cl.profile(scene("flood", 20_000))
    assert len(rows) == 20_000 and {row["Status"] for row in rows} == {"complete"}
    assert len({(row["Queue"], row["Thread"]) for row in rows}) == 4
    assert "CL_INVALID_WORK_DIMENSION (2000 times)" in result.stderr


@pytest.mark.pocl
def test_a_drivers_own_pointers_are_traced(cl):
    cl.profile(scene("extension"), "--log", "calls.txt")
    assert "clCreateCommandBufferKHR(num_queues=1, queues={queue:1}" in (
        cl.folder / "calls.txt").read_text()


@pytest.mark.pocl
def test_a_command_buffer_works_whichever_version_the_driver_has(cl):
    result, _ = cl.profile(scene("recorded"))
    assert (result.returncode, result.stdout) == (0, f"sum {2 * (4 + 5 + 6 + 7)}\n")


def test_a_loader_of_2026_keeps_the_layer_and_can_unload(cl):
    result, rows = cl.profile([program("cl_new_loader")])
    assert result.returncode == 0, result.stderr
    assert [(row["Method"], row["DataTransferSize"], row["Status"]) for row in rows] == [
        ("WriteBuffer", "256", "complete")]


def test_a_scripts_programs_share_one_table(cl):
    result, rows = cl.profile(["sh", "-c", '"$0" destructors; "$0" destructors; exit 7', *scene()])
    assert result.returncode == 7
    assert [row["ExecutionOrder"] for row in rows] == ["1", "2"]
    assert rows[0]["Process"] != rows[1]["Process"]


def test_an_interrupted_profile_is_saved(cl):
    script = 'exec "$0" dies callback & wait; echo ready >&2; exec sleep 600'
    tool = cl.start(STILLFRAME, "cl-profile", UNPROBED, "-o", "rows.csv", "--", "sh", "-c", script,
                    *scene())
    tool.wait_for_message("ready")
    tool.popen.terminate()
    assert tool.wait() == 128 + signal.SIGTERM
    assert (cl.folder / "rows.csv").read_text().count("\nadd,") == 3


def test_a_full_disk_spares_the_program_and_is_told(cl):
    result, rows = cl.profile(["sh", "-c", 'ulimit -f 200; exec "$0" destructors', *scene()])
    assert (result.returncode, result.stdout, rows) == (1, "sum 28\n", [])
    assert "the recording stopped early" in result.stderr


def test_wrong_calls(cl):
    (cl.folder / "rows.csv").write_text("earlier")
    for words, status, message in [
            (["-o", "rows.csv", "--", "./absent"], 1, "absent"),
            (["-o", "no/rows.csv", "--", "touch", "ran"], 1, "cannot write no/rows.csv"),
            (["-o", "rows.csv", "--timeline", "./rows.csv", "--", "true"], 2, "two outputs"),
            (["-o", "rows.csv"], 2, "no program is named"),
            (["-o", "other.csv", "--", "true"], 1, "before any OpenCL call")]:
        result = cl("cl-profile", UNPROBED, *words)
        assert result.returncode == status and message in result.stderr
    assert (cl.folder / "rows.csv").read_text() == "earlier" and not (cl.folder / "ran").exists()


def test_clpeak_has_all_its_rows(cl):
    result, rows = cl.profile(["clpeak", "--kernel-latency"])
    assert "Kernel launch latency" in result.stdout
    assert len(rows) == 20_002 and all(row["Time"] for row in rows)
