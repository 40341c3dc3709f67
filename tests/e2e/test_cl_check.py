"""cl-check: what it finds, what it leaves alone, and what it cannot simulate."""

import re

import pytest

from tests.e2e.harness import STILLFRAME
from tests.e2e.opencl import UNPROBED, dispatch, findings, line_with, scene

POLYNOMIAL = ("64", "16", "floats:64", "floats:4", "local:16", "int:4", "unset:64")


def test_the_missing_barrier_is_found_and_its_mending_is_seen(cl):
    result = cl.check("polynomial", dispatch("polynomial.cl", "polynomial", *POLYNOMIAL))
    ((kind, race),) = findings(result)
    assert result.returncode == 1 and "barrier(CLK_LOCAL_MEM_FENCE)" in result.stdout
    assert (kind, race) == ("Race", [(13, "0"), (6, "1")])

    mended = dispatch("polynomial.cl", "polynomial", *POLYNOMIAL, "options:-D MENDED")
    result = cl.check(" Polynomial ", mended, "-o", "kept.sfc")
    assert result.returncode == 0 and result.stdout.endswith("No findings.\n")
    assert "Checked all 4 work-groups" in result.stdout
    assert "out: all 64 simulated elements equal the device's" in result.stdout
    assert cl("cl-check", "kept.sfc").stdout == result.stdout
    assert "holds an OpenCL kernel" in cl("replay", "kept.sfc").stderr


@pytest.mark.parametrize("words, kind, comment, item, detail", [
    ("underrun 8x4 4x2 ints:32 ints:32", "Out-of-bounds access", "before the", "0,0", "data[-1]"),
    ("unset_private 8 8 ints:8", "Uninitialised value", "maybe unset", "5", "private memory"),
    ("unset_local 16 8 ints:16", "Uninitialised value", "never filled", "7", "reads tile[8]"),
    ("increment 8 8 unset:8", "Uninitialised value", "adds to", "0", "global memory is read"),
    ("increment 8 8 readonly:8", "Bad access", "adds to", "0", "CL_MEM_READ_ONLY"),
    ("accumulate 2 1 ints:1", "Race", "not atomic", "0", "different groups"),
    ("wrong_fence 8 8 ints:8 ints:8", "Race", "written here", "1", "CLK_GLOBAL_MEM_FENCE"),
    ("diverge 8 8 ints:8", "Divergent barrier", "not for all", "0", "only 7 of the group's 8"),
    ("divide 8 8 ints:8", "Division by zero", "by zero", "0", "divides"),
])
def test_each_fault_is_found_once(cl, words, kind, comment, item, detail):
    result = cl.check(words.split()[0], dispatch("faults.cl", *words.split()))
    assert result.returncode == 1 and detail in result.stdout
    assert [(found, witnesses[0]) for found, witnesses in findings(result)] == [
        (kind, (line_with("faults.cl", comment), item))]


def test_what_only_resembles_a_fault_is_none(cl):
    words = "innocent 32 8 ints:32 unset:64 unset:8 ints:12".split()
    result = cl.check("innocent", dispatch("faults.cl", *words))
    assert result.returncode == 0, result.stdout
    assert result.stdout.count("simulated elements equal the device's") == 4


def test_a_large_range_is_sampled_and_its_end_is_in_the_sample(cl):
    words = ("overrun", 1 << 20, 64, "ints:1048570", "int:1048570")
    result = cl.check("overrun", dispatch("faults.cl", *words))
    assert re.search(r"a sample of 256 of the 16384 work-groups: 0 to 1; .* 16383\.", result.stdout)
    assert findings(result) == [
        ("Out-of-bounds access", [(line_with("faults.cl", "past the end"), "1048570")])]


def test_a_kernel_that_kills_its_program_is_still_checked(cl):
    result = cl.check("wild", dispatch("faults.cl", "wild", 8, 8, "ints:8"))
    assert [kind for kind, _ in findings(result)] == ["Out-of-bounds access"]
    assert "no output of the device's" in result.stdout


def test_output_that_differs_from_the_devices_is_told(cl):
    result = cl.check("device_dependent", dispatch("faults.cl", "device_dependent", 8, 0, "ints:8"))
    assert "6 of 8 simulated elements differ from the device's. The first is out[2]: 1 here, 4 " \
           "there. The largest difference is 3" in result.stdout
    assert "left the group size to the driver" in result.stdout


def test_a_later_dispatch_sees_what_earlier_ones_wrote(cl):
    command = dispatch("faults.cl", "increment", 8, 8, "unset:8", "times:3")
    assert "dispatch 2:" in cl.check("increment", command, "--dispatch", 2).stdout
    result = cl.check("increment", command, "--dispatch", 4)
    assert result.returncode == 1 and "It dispatched increment (3 times)" in result.stderr


@pytest.mark.parametrize("kernel, words, compared", [
    ("alias", "aliased", "whole: all 2048"), ("shift", "image", "out: all 256"),
    ("add", "linked", "data: all 64"), ("add", "gated", "data: all 64"),
    ("add", "gated out-of-order", "data: all 64"), ("add", "svm", "data: all 64")])
def test_a_capture_leaves_the_program_alone_and_simulates_alike(cl, kernel, words, compared):
    bare = cl.bare(*scene(*words.split()))
    result = cl.check(kernel, scene(*words.split()), "--keep-running")
    assert result.returncode == 0 and bare.returncode == 0
    assert result.stdout.startswith(bare.stdout) and compared in result.stdout


@pytest.mark.parametrize("statement, options, feature", [
    ("atomic_fetch_add_explicit((volatile global atomic_int*)out, 1, memory_order_relaxed, "
     "memory_scope_work_group);", "-cl-std=CL3.0", "C11 atomics"),
    ('__asm__ volatile("");', "", "inline assembly")])
def test_what_cannot_be_simulated_is_named_and_can_be_profiled(cl, statement, options, feature):
    file = cl.folder / "odd.cl"
    file.write_bytes(f"kernel void odd(global int* out) {{\r\n\r\n    {statement}\r\n}}".encode())
    command = dispatch(file, "odd", 1, 1, "ints:1", "options:" + options)
    result = cl.check("odd", command)
    assert result.returncode == 1 and f"line 3: {feature}" in result.stdout
    assert statement in result.stdout
    assert cl.profile(command)[1][0]["Time"]


@pytest.mark.parametrize("word", ["declared", "undeclared"])
def test_pointers_within_svm_are_followed(cl, word):
    result = cl.check("walk", scene("list", word), "--keep-running", "-o", "list.sfc")
    assert result.returncode == 0 and result.stdout.startswith("sum 11\n"), result.stdout
    assert "out: all 3 simulated elements equal the device's" in result.stdout
    server = cl.serve("open", "list.sfc")
    assert server.variables("name=head->next->next->value") == {"head->next->next->value": "2"}


def test_a_pointer_within_svm_keeps_its_bounds(cl):
    result = cl.check("walk", scene("list", "overrun"))
    assert findings(result) == [("Out-of-bounds access", [(7, "0")])]


@pytest.mark.parametrize("earlier, kind, words", [
    ("fill", "Bad access", "the kernel fill made a write to memory that is CL_MEM_READ_ONLY"),
    ("peek", "Uninitialised value", "before anything has written it")])
def test_a_kernel_that_may_have_written_read_only_memory_is_named(cl, earlier, kind, words):
    result = cl.check("use", scene("read_only", earlier))
    assert [found for found, _ in findings(result)] == [kind] and words in result.stdout


def test_a_binary_that_another_process_of_the_run_cached_has_its_source(cl):
    twice = ["sh", "-c", '"$@" && "$@"', "sh", *scene("cached", "add.bin")]
    result = cl.check("add", twice)
    assert result.returncode == 0 and "data: all 64 simulated elements equal" in result.stdout
    assert "there is no source" in cl.check("add", twice).stdout


@pytest.mark.parametrize("command", [["cl-check"], ["run", "--port", 0]])
def test_the_wait_for_a_kernel_that_never_comes_is_explained(cl, command):
    waiting = cl.start(STILLFRAME, *command, UNPROBED, "--kernel", "sum", "--", *scene("endless"))
    waiting.wait_for_message(r"waiting for dispatch 1 of the kernel sum\. .* dispatched add \(")


def test_wrong_calls(cl):
    (cl.folder / "bad.sfc").write_text("not a capture at all")
    for words, status, message in [
            (["--", "true"], 2, "--kernel"), (["--kernel", "k"], 2, "no program is named"),
            (["--kernel", "k", "--dispatch", "0", "--", "true"], 2, "--dispatch"),
            (["bad.sfc"], 1, "not a Stillframe capture"),
            (["--kernel", "k", "--", "true"], 1, "before any OpenCL call")]:
        result = cl("cl-check", UNPROBED, *words)
        assert result.returncode == status and message in result.stderr
