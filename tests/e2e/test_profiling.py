"""The outline, totals, vendor counters, bounds and `stillframe profile`, on known frames."""

import csv
import re

import pytest

from tests.e2e.harness import BUILD, program

COUNTING_DRIVER = {"LD_PRELOAD": str(BUILD / "tests" / "server" / "libcounting_driver.so")}
AREAS = [0, 4096, 1024, 512, 8192, 100]  # the viewports of known_areas; its clear has none


def opened(stillframe, name, *options, env=None):
    file = stillframe.capture(program(name), *options, name=f"{name}{''.join(options)}.sfc")
    return stillframe.open(file, env=env).push()


@pytest.fixture(scope="module")
def areas_file(module_stillframe):
    return module_stillframe.capture(program("known_areas"))


@pytest.fixture(scope="module")
def areas(module_stillframe, areas_file):
    return module_stillframe.open(areas_file).push()


@pytest.fixture(scope="module")
def marked(module_stillframe):
    return opened(module_stillframe, "passes", "--markers")


@pytest.fixture(scope="module")
def vendor(module_stillframe, areas_file):
    return module_stillframe.open(areas_file, env=COUNTING_DRIVER).push()


@pytest.fixture(scope="module")
def radeonsi(module_stillframe, areas_file):
    return module_stillframe.open(
        areas_file, env={**COUNTING_DRIVER, "COUNTING_DRIVER": "radeonsi"}).push()


def unnumbered(name):
    """Drivers choose the numbers of objects."""
    return re.sub(r"(texture|program) \d+", r"\1", name)


def shape(element):
    """The tree below an element: a draw's number, a marker's text, or (name, children)."""
    return [int(child.get("index")) if child.tag == "Draw"
            else child.get("name") if child.tag == "Marker"
            else (unnumbered(child.get("name")), shape(child))
            for child in element if child.tag != "Warning"]


def table_of(text):
    return list(csv.DictReader(text.splitlines()))


def column(rows, name):
    return [float(row[name]) if row[name] else None for row in rows]


def check_unspoiled(server, samples):
    """The player still replays the frame as it was."""
    assert server.xml("FC/Fidelity.xml").findtext("DifferingPixels") == "0"
    rows = table_of(server.get("FP/CounterSelect.txt=SamplesPassed&Profiler.csv"))
    assert column(rows, "SamplesPassed") == samples


PASSES = ["Pass 1: Shadow: depth texture, 128x128", 'Pass 2: texture "albedo", 128x128',
          'Pass 3: texture "=glow, <b>", 128x128', "Pass 4: window, 128x128"]


def test_draws_without_markers_are_grouped_by_their_targets(stillframe):
    server = opened(stillframe, "passes")
    outline = server.xml("FD/Outline.xml")
    assert shape(outline) == list(zip(PASSES, [[1, 2], [3], [4], [5, 6, 7]]))
    assert outline.find("Warning") is None
    assert [unnumbered(draw.get("program")) for draw in outline[3]] == [
        "clears and copies", "program", 'program "flat"']
    check_unspoiled(server, [0, 100, 400, 900, 0, 1600, 25])


def test_markers_nest_by_context_and_may_be_unbalanced(marked):
    outline = marked.xml("FD/Outline.xml")
    assert shape(outline) == [(PASSES[0], [1, 2]), ("Scene", [("Layer", [3]), ("Layer", [4]), 6]),
                              (PASSES[3], [5]), ("Into the next frame", [7])]
    assert [group.get("unclosed") for group in outline.findall("Group")] == [None, "TRUE"]
    assert len(outline.findall("Warning")) == 2
    assert [(int(one.get("first")), int(one.get("last"))) for one in marked.xml("FD/Passes.xml")
            ] == [(1, 2), (3, 3), (4, 4), (5, 7)]


def test_the_text_of_markers_stays_text(stillframe):
    server = opened(stillframe, "markers")
    outer, inner = '<b>Shadows</b> & "light"', "it's ]]> nested, café"
    assert shape(server.xml("FD/Outline.xml"))[1:] == [
        (outer, [2, (inner, [3])]), "<img src='x'> %1 %s", ("Counted", [4]),
        (r"control \x01 and invalid \xff bytes", [5])]
    assert f"{outer} / {inner}" in [row["Name"] for row in table_of(server.get("FP/Totals.csv"))]
    assert r"control \x01" in stillframe("profile", "markers.sfc").stdout


def test_totals_by_pass_marker_and_program(marked):
    totals = marked.xml("FP/CounterSelect.txt=samplespassed&Totals.xml")

    def samples(kind):
        return {unnumbered(total.get("name")): int(total.findtext("SamplesPassed"))
                for total in totals.findall(kind)}
    assert samples("All") == {"all draws": 3025}
    assert samples("Pass") == dict(zip(PASSES, [100, 400, 900, 1625]))
    assert samples("Marker") == {"Scene": 2900, "Scene / Layer": 1300, "Into the next frame": 25}
    assert samples("Program") == {"clears and copies": 0, 'program "flat"': 1425, "program": 1600}
    part = table_of(marked.get("FP/Totals.csv?range=4,6"))
    assert [(row["Name"], row["Draws"], row["SamplesPassed"]) for row in part
            if row["By"] in ("All", "Marker")] == [
        ("all draws", "3", "2500"), ("Scene", "2", "2500"), ("Scene / Layer", "1", "900")]


def test_each_time_comes_with_its_spread(areas):
    assert areas.get("FP/CounterSelect.txt=GPUTime,SamplesPassed") == "OK,2"
    table = areas.xml("FP/Profiler.xml?repeats=7")
    assert table.findtext("timing/repeats") == "7"
    spreads = table.findall("spreads/spread")
    assert [one.get("median") for one in spreads] == [time.text for time in table.iter("GPUTime")]
    assert float(spreads[4].get("min")) < float(spreads[4].get("max"))
    for route in ("FP/Profiler.csv", "FP/Profiler.csv?range=2,3", "FP/Totals.csv"):
        rows = table_of(areas.get(route))
        assert rows and all(float(row["GPUTimeMin"]) <= float(row["GPUTime"])
                            <= float(row["GPUTimeMax"]) for row in rows)


def test_the_whole_frame_takes_longer_than_its_cheap_draws(areas):
    frame = areas.xml("FP/FrameTime.xml").find("FrameTime")
    cheap = areas.xml("FP/CounterSelect.txt=0&DrawcallProfiler.xml=6").find("spreads/spread")
    assert float(frame.get("min")) > 3 * float(cheap.get("min"))


def test_opengl_es_counts_what_it_can(stillframe):
    server = opened(stillframe, "bottlenecks", "--cut-out-es")
    rows = table_of(server.get("FP/CounterSelect.txt=portable&Profiler.csv"))
    assert "SamplesPassed" not in rows[0]
    assert column(rows, "AnySamplesPassed") == [0, 1]
    assert column(rows, "PrimitivesGenerated") == [0, 2]
    assert all(trial.get("median") for trial in server.xml("FP/Bounds.xml=2").iter("Trial"))


@pytest.mark.parametrize("driver, two_groups, three_groups", [("radeonsi", 1, 2), ("vendor", 2, 4)])
def test_amd_counters_are_split_into_passes_that_the_driver_takes(request, driver, two_groups,
                                                                  three_groups):
    vendor = request.getfixturevalue(driver)
    expected = {"AMD_Geometry_draws": [0, 1, 1, 1, 1, 1],
                "AMD_Geometry_vertices_in": [0, 4, 4, 4, 4, 4],
                "AMD_Geometry_Vertices_in_2": [0, 0.5, 0.5, 0.5, 0.5, 0.5],
                "AMD_Raster_area": [area << 32 for area in AREAS],
                "AMD_Raster_busy": pytest.approx([area / 163.84 for area in AREAS], abs=1e-5),
                "AMD_Memory_bytes": [area * 4 for area in AREAS]}
    assert vendor.get(
        "FP/CounterSelect.txt=amd_geometry_draws,amd_raster_area") == f"OK,{two_groups}"
    assert vendor.get("FP/CounterSelect.txt=" + ",".join(expected)) == f"OK,{three_groups}"
    rows = table_of(vendor.get("FP/Profiler.csv"))
    assert {name: column(rows, name) for name in expected} == expected


def test_intel_counters_of_every_type(vendor):
    expected = {"Intel_Render_Basic_Vertices": [0, 4, 4, 4, 4, 4],
                "Intel_Render_Basic_Area": [area << 32 for area in AREAS],
                "Intel_Render_Basic_Busy": pytest.approx([a / 16384 for a in AREAS], abs=1e-6),
                "Intel_Memory_L3_GB_s": [area + 0.5 for area in AREAS],
                "Intel_Memory_L3_Drew": [0, 1, 1, 1, 1, 1]}
    assert vendor.get("FP/CounterSelect.txt=" + ",".join(expected)) == "OK,2"
    rows = table_of(vendor.get("FP/Profiler.csv"))
    assert {name: column(rows, name) for name in expected} == expected
    total = vendor.xml("FP/Totals.xml").find("All")
    assert [total.findtext(name) for name in expected][::2] == ["20", "", ""]


def test_frequencies_have_no_total(vendor):
    names = ["Intel_Render_Basic_AVG_GPU_Core_Frequency", "Intel_Render_Basic_Slice_Clock"]
    row, *_ = table_of(vendor.get(f"FP/CounterSelect.txt={','.join(names)}&Profiler.csv"))
    assert [row[name] for name in names] == ["1100000000", "900000000"]
    assert {row[name] for row in table_of(vendor.get("FP/Totals.csv")) for name in names} == {""}


def test_thousands_of_counters_are_measured_only_on_request(radeonsi, vendor):
    names = [name.text for name in radeonsi.xml("FP/CounterInfo.xml").iter("name")]
    assert sum(name.startswith("AMD_") for name in names) == 15730
    assert int(radeonsi.get("FP/CounterSelect.txt=All")[3:]) > 200
    assert radeonsi.get("FP/CounterSelect.txt=Default") == "OK,2"
    assert radeonsi.get("FP/CounterSelect.txt") == "Portable"
    table = radeonsi.xml("FP/Profiler.xml")
    assert [field.tag for field in table.find("frame/DrawCall")] == ["Index", *names[:-15730]]
    assert "15730" in table.findtext("Warning")
    assert vendor.get("FP/CounterSelect.txt=Default&CounterSelect.txt") == "All"


@pytest.mark.mesa
def test_the_player_takes_the_captures_device_or_the_users(stillframe, areas_file):
    """Mesa offers its software device twice: as a device, and with no surface."""
    other, updated = "AMD Radeon RX 6800 (radeonsi, navi21)", "llvmpipe (LLVM 99.0.1, 256 bits)"
    env = {**COUNTING_DRIVER, "COUNTING_RENDERERS": f"{other}|{updated}"}
    assert f"Driver: {updated}" in stillframe("profile", areas_file, env=env).stdout
    assert f"Driver: {other}" in stillframe("profile", areas_file, "--device", "radeon",
                                            env=env).stdout
    for command in ("replay", "profile", "advice"):
        result = stillframe(command, areas_file, "--device", "GeForce", env=env)
        assert result.returncode == 2 and other in result.stderr and updated in result.stderr


def test_a_counter_that_the_driver_refuses_is_empty_and_spares_the_rest(vendor):
    counters = {counter.findtext("name"): counter.findtext("description")
                for counter in vendor.xml("FP/CounterInfo.xml").iter("counter")}
    assert "other programs" in counters["Intel_Memory_L3_Drew"]
    table = vendor.xml("FP/CounterSelect.txt=All&DrawcallProfiler.xml=2")
    draw = table.find("frame/DrawCall")
    assert [field.tag for field in draw] == ["Index", *counters]
    assert [field.tag for field in draw if not field.text] == ["AMD_Memory_locked"]
    assert "empty" in table.findtext("Warning")
    check_unspoiled(vendor, [0, 4096, 0, 256, 8192, 100])


def trials_of(bounds, attribute):
    return {trial.get("name"): trial.get(attribute) for trial in bounds.iter("Trial")}


@pytest.mark.parametrize("option", ["--cut-out", "--fixed-function"])
def test_each_trial_takes_away_what_it_says(stillframe, option):
    server = opened(stillframe, "bottlenecks", option)
    samples = trials_of(server.xml("FP/Bounds.xml=2"), "samples")
    assert samples == {"Unchanged": "8192", "TinyTextures": "16384", "TrivialShader": "16384",
                       "OnePixel": "1"}
    assert "no shader" in trials_of(server.xml("FP/Bounds.xml=1"), "skipped")["TrivialShader"]
    if option == "--fixed-function":
        skipped = trials_of(server.xml("FP/Bounds.xml=3"), "skipped")
        assert [name for name in skipped if skipped[name]] == ["TinyTextures"]
    check_unspoiled(server, [0, 8192] if option == "--cut-out" else [0, 8192, 8192])


@pytest.mark.parametrize("option, bound, helps", [
    ("--shader", "FragmentShader", "TrivialShader"), ("--vertices", "Geometry", None),
    ("--fill", "Fill", "OnePixel"), ("--textures", "Textures", "TinyTextures")])
def test_a_planted_bottleneck_is_found(stillframe, option, bound, helps):
    server = opened(stillframe, "bottlenecks", option)
    # A busy machine may earn an Unclear, but never a wrong verdict.
    for _ in range(5):
        bounds = server.xml("FP/Bounds.xml=2")
        if bounds.findtext("Bound") != "Unclear":
            break
    fastest = trials_of(bounds, "min")
    assert bounds.findtext("Bound") == bound, fastest
    assert not helps or float(fastest[helps]) < float(fastest["Unchanged"]) / 1.5


@pytest.mark.parametrize("route, words", [
    ("FP/Bounds.xml=0", "from 1 to 6"), ("FP/Bounds.xml=7", "from 1 to 6"),
    ("FP/Bounds.xml", "needs a value"), ("FP/Bounds.xml=2?repeats=1", "from 3 to 1000"),
    ("FP/Totals.xml?range=5,9", "from 5 to 6"), ("FP/Totals.csv?range=5", "as in 2,5"),
    ("FP/CounterSelect.txt=Time", "GPUTime"), ("FD/Outline.xml?draw=7", "from 0 to 6")])
def test_a_wrong_request_gives_the_valid_range(areas, route, words):
    assert words in areas.error(route, 400)


def test_the_command_prints_the_top_draws_and_writes_a_table(stillframe, areas_file):
    result = stillframe("profile", areas_file, "-o", "draws.csv", "--top", 2)
    assert result.returncode == 0, result.stderr
    assert re.search(r"^Whole frame: [\d.]+ ms", result.stdout, re.MULTILINE)
    assert re.search(r"place\n +5 .*glDrawArrays.*\n.*\n +and 4 more\n", result.stdout)
    rows = table_of((stillframe.folder / "draws.csv").read_text())
    assert column(rows, "SamplesPassed") == [0, 4096, 0, 256, 8192, 100]

    stillframe("profile", areas_file, "-o", "draws.csv", "--draws", "4-5", "--counters",
               "amd_memory_bytes", env=COUNTING_DRIVER)
    rows = table_of((stillframe.folder / "draws.csv").read_text())
    assert list(rows[0]) == ["Index", "GPUTime", "AMD_Memory_bytes", "GPUTimeMin", "GPUTimeMax"]
    assert column(rows, "AMD_Memory_bytes") == [2048, 32768]


@pytest.mark.parametrize("options, status, words", [
    (["--budget", "60000"], 0, "within its budget"), (["--budget", "0.001"], 1, "over its budget"),
    (["--budget", "fast"], 2, "--budget"), (["--draws", "2-7"], 2, "from 1 to 6"),
    (["--counters", "Joy"], 2, "SamplesPassed"), (["-o", "no/folder.csv"], 1, "no/folder.csv")])
def test_the_commands_exit_status(stillframe, areas_file, options, status, words):
    result = stillframe("profile", areas_file, *options)
    assert result.returncode == status and words in result.stdout + result.stderr
