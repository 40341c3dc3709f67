"""Small kernels on either side of each of cl-check's rules. The OpenCL C specification says which
are faulty. Those that are sound must also give the device's output."""

import pytest

from tests.e2e.opencl import dispatch, findings

OUTSIDE, MISUSE = "Out-of-bounds access", "Bad access"
RECORDS = """
    typedef struct { int tag; int few[3]; int after; } Record;
    typedef struct { Record inner[2]; int grid[2][2]; int last; } Nest;
    typedef struct { int count; int rest[1]; } Open;
    int at(global const int* numbers, int index) { return numbers[index]; }
    global int* fewOf(global Record* record) { return record->few; }
    """


def check(cl, parameters, body, *arguments, before=""):
    """Runs 8 work-items in two groups; `i` is the item's number."""
    (cl.folder / "case.cl").write_text(
        f"{before}\nkernel void k(global int* out, {parameters}) {{\n"
        f"const int i = get_global_id(0);\n{body}\n}}\n")
    return cl.check("k", dispatch(cl.folder / "case.cl", "k", 8, 4, "ints:8", *arguments))


def assert_found(result, kind, item, *words):
    assert [(found, witnesses[0][1]) for found, witnesses in findings(result)] == [
        (kind, str(item))], result.stdout
    assert result.returncode == 1 and all(word in result.stdout for word in words), result.stdout


def assert_sound(result):
    assert result.returncode == 0, result.stdout + result.stderr
    assert "differ" not in result.stdout and "equal the device's" in result.stdout, result.stdout


@pytest.mark.parametrize("body, item, place", [
    ("out[i] = data[1].few[i % 4];", 3, "reads 4 bytes at data[1].few[3]"),
    ("data[i].few[i == 5 ? -1 : 0] = 1;", 5, "writes 4 bytes at data[5].few[-1]"),
    ("out[i] = *(data->few + i % 4);", 3, "data[0].few[3]"),
    ("out[i] = at(data[2].few, i % 4);", 3, "data[2].few[3]"),
    ("global int* p = i ? fewOf(data) : out; p += i / 2; if (i) out[i] = *p;", 6, "data[0].few[3]"),
    ("out[i] = vload2(0, data->few + i % 3).x;", 2, "reads 8 bytes at data[0].few[2]"),
    ("atomic_inc(&data->few[i / 2]);", 6, "data[0].few[3]"),
    ("Record own; own.few[0] = own.few[1] = own.few[2] = 1; out[i] = own.few[i % 4];", 3,
     "own.few[3]"),
    ("local Record ours; if (i == 7) ours.few[i - 4] = 1;", 7, "ours.few[3]"),
    ("global Nest* nest = (global Nest*)data; out[i] = nest->inner[i / 3].tag;", 6, "the array at"),
    ("Nest own = {0}; out[i] = own.inner[1].few[i % 4];", 3, "own.inner[1].few[3]"),
    ("int rows[2][4] = {0}; out[i] = rows[0][i];", 4, "rows[0][4]")])
def test_an_array_within_something_larger_has_bounds(cl, body, item, place):
    result = check(cl, "global Record* data", body, "ints:64", before=RECORDS)
    assert_found(result, OUTSIDE, item, place)


def test_what_may_walk_through_a_whole_object_is_no_overrun(cl):
    assert_sound(check(cl, "global Record* data", """
        local int rows[2][2];
        local struct { int first[2]; int second[2]; } pair;
        local int* flat = &rows[0][0];
        flat[i % 4] = ((local int*)&pair)[i % 4] = i;
        barrier(CLK_LOCAL_MEM_FENCE);
        const Record copy = data[i];
        global const Nest* nest = (global Nest*)data;
        out[i] = rows[1][1] + pair.second[1] + copy.few[2] + ((global int*)data)[i] +
                 ((global Open*)data)->rest[i] + at(&nest->grid[0][0], i % 4) +
                 (&data->few[3])[-1] + at(data->few, 2) + at(&data->tag, 4) +
                 ((global Record*)(data->few - 1))->after;
        """, "ints:64", before=RECORDS))


def sampler(*flags):
    return f"const sampler_t s = {' | '.join('CLK_' + flag for flag in flags)};"


BARE = sampler("NORMALIZED_COORDS_FALSE", "ADDRESS_NONE", "FILTER_NEAREST")


@pytest.mark.parametrize("image, before, body, kind, item, words", [
    ("write_only unorm:2d", "", "write_imagef(im, (int2)(i + 1, 2), 1);", OUTSIDE, 7, "(8,2)"),
    ("write_only signed:1d", "", "write_imagei(im, i == 2 ? 8 : i, 1);", OUTSIDE, 2, "8 pixels"),
    ("write_only unsigned:2d_array", "", "write_imageui(im, (int4)(i, 0, i / 3, 0), 1);", OUTSIDE,
     6, "8x8 pixels in 2 layers"),
    ("read_only unorm:2d", "", "out[i] = read_imagef(im, (int2)(i - 1, 1)).x;", OUTSIDE, 0,
     "(-1,1)"),
    ("read_only signed:3d", BARE, "out[i] = read_imagei(im, s, (int4)(0, i + 2, 0, 0)).x;", OUTSIDE,
     6, "8x8x8"),
    ("read_only unorm:2d", sampler("NORMALIZED_COORDS_TRUE", "ADDRESS_NONE", "FILTER_NEAREST"),
     "out[i] = read_imagef(im, s, (float2)(i / 7.0f + 0.01f, 0)).x;", OUTSIDE, 7, "the pixel"),
    ("read_only unorm:2d", BARE, "out[i] = read_imageui(im, s, (int2)(i, 0)).x;", MISUSE, 0,
     "CL_UNORM_INT8, which need read_imagef"),
    ("read_only unsigned:2d", BARE, "out[i] = read_imagei(im, s, (int2)(i, 0)).x;", MISUSE, 0,
     "need read_imageui"),
    ("write_only signed:2d", "", "write_imagef(im, (int2)(i, 0), 1);", MISUSE, 0, "write_imagei"),
    ("read_only signed:2d", sampler("NORMALIZED_COORDS_FALSE", "ADDRESS_CLAMP", "FILTER_LINEAR"),
     "out[i] = read_imagei(im, s, (float2)(i, 0)).x;", MISUSE, 0, "need CLK_FILTER_NEAREST")])
def test_an_images_size_type_and_sampler_are_checked(cl, image, before, body, kind, item, words):
    access, argument = image.split()
    parameter = f"{access} image{argument.split(':')[1]}_t im"
    result = check(cl, parameter, body, argument, before=before)
    assert_found(result, kind, item, words)


@pytest.mark.parametrize("before, place", [
    (sampler("NORMALIZED_COORDS_FALSE", "ADDRESS_CLAMP", "FILTER_NEAREST"), "(int2)(i * 3 - 5, 1)"),
    (sampler("NORMALIZED_COORDS_TRUE", "ADDRESS_REPEAT", "FILTER_NEAREST"),
     "(float2)(i * 0.3f, 2)"),
    (BARE, "(float2)(i + 0.99f, 7.5f)")])
def test_a_sampler_may_lead_back_into_the_image(cl, before, place):
    body = f"out[i] = read_imageui(im, s, {place}).x + 9;"
    assert_sound(check(cl, "read_only image2d_t im", body, "unsigned:2d", before=before))


ADD = """
    void add(volatile global float* sum, float amount) {
        union { uint bits; float value; } seen, wanted;
        do {
            seen.value = *sum;
            wanted.value = seen.value + amount;
        } while (atomic_cmpxchg((volatile global uint*)sum, seen.bits, wanted.bits) != seen.bits);
    }
    """


@pytest.mark.parametrize("body", [
    "add(sum, i);",
    "int seen = out[0], last; do last = seen; "
    "while ((seen = atomic_cmpxchg(out, last, last + i)) != last);",
    "for (int seen; (seen = out[3]) < i && atomic_cmpxchg(out + 3, seen, i) != seen;) {}"])
def test_the_read_that_starts_a_compare_and_exchange_is_no_race(cl, body):
    assert_sound(check(cl, "global float* sum", body, "floats:1", before=ADD))


@pytest.mark.parametrize("body", [
    "if (i == 0) out[0] = *sum;\nadd(sum, 1);",
    "add(sum, 1);\nif (i == 7) *sum = 0;",
    "out[i] = *sum;\natomic_cmpxchg((global int*)sum, i, 5);"])
def test_other_plain_accesses_still_race_with_a_compare_and_exchange(cl, body):
    result = check(cl, "global float* sum", body, "floats:1", before=ADD)
    assert {kind for kind, _ in findings(result)} == {"Race"}, result.stdout


# The simulator's compiler is clang for SPIR, with its own version and extensions.
@pytest.mark.parametrize("condition", [
    "defined(__SPIR__) || defined __SPIR64__",
    "!defined(__x86_64__) && /* a comment */ \\\n !defined(__aarch64__) && !__NV_CL_C_VERSION",
    "VERSION < 300",
    "GIVEN != 7"])
def test_only_the_branch_that_the_device_compiled_is_checked(cl, condition):
    body = f"#if {condition}\nout[i] = data[i + 1];\n#else\nout[i] = data[i] + VERSION;\n#endif"
    assert_sound(check(cl, "global int* data", body, "ints:8", "options:-D GIVEN=7",
                       before="#define VERSION __OPENCL_VERSION__"))


def test_a_fault_in_the_devices_branch_is_found(cl):
    body = "#ifndef __SPIR__\nout[i] = data[i + 1];\n#endif"
    assert_found(check(cl, "global int* data", body, "ints:8"), OUTSIDE, 7, "data[8]")


@pytest.mark.parametrize("part, sound", [("& 255", True), ("<< 24", True), (">> 8", False)])
def test_unset_bytes_may_be_masked_away(cl, part, sound):
    result = check(cl, "int unused", "union { uint word; uchar bytes[4]; } both;\n"
                   f"both.bytes[0] = i; out[i] = both.word {part};", "int:0")
    assert [kind for kind, _ in findings(result)] == ([] if sound else ["Uninitialised value"])
