"""Getting into a Windows program, holding it, and saying why when that cannot be done."""

import os
import shlex
import shutil
import socket
from pathlib import Path

import pytest
from PIL import ImageGrab

from tests.e2e.direct3d import VERSIONS, scene
from tests.e2e.harness import BUILD, ROOT, STILLFRAME, copy_of_build, program, wait_until
from tests.e2e.test_client import BESIDE_THUMBNAILS, CLIENT, EXACT_BADGE

PERFSTUDIO = [
    ("PushLayer=TimeControl", "<HTML>OK</HTML>"), ("TC/Settings.xml", ">1.000000</speed>"),
    ("PushLayer=FrameCapture", "<HTML>OK</HTML>"), ("TC?realpause=True", "<HTML>OK</HTML>"),
    ("TC?Speed=0", "<HTML>OK</HTML>"), ("FC?HandleMapsOnCPU=False", "OK"),
    ("FC/Capture?Stream=0", "\r\n\r\nOK"), ("TC?PausedWithFrameCapture=True", "<HTML>OK</HTML>"),
    ("CommandTree.xml", "<FrameCapture "), ("PushLayer=FrameDebugger", "<HTML>OK</HTML>"),
    ("FD/Stats.xml", "<TotalDrawCallCount>9</TotalDrawCallCount><BreakPoint>0</BreakPoint>"),
    ("PopLayer", "<HTML>FrameDebugger</HTML>"), ("PushLayer=FrameProfiler", "<HTML>OK</HTML>"),
    ("FP/CounterSelect.txt=0", "OK,1"), ("FP/CounterInfo.xml", "<counter><name>GPUTime</name>"),
    ("FP/Profiler.xml", "<DrawCall><Index>9</Index><GPUTime>")]
DECODED = {9: "IDirect3DDevice9::Clear(device:1, 0, NULL, D3DCLEAR_STENCIL | D3DCLEAR_ZBUFFER,",
           10: "ID3D10Buffer::Map(buffer:1, D3D10_MAP_WRITE_DISCARD,",
           11: "D3D11_CLEAR_DEPTH | D3D11_CLEAR_STENCIL, 1, 0)"}


def apis(server):
    return [api.text for api in server.xml("/Process.xml").findall("Process/API")]


@pytest.mark.parametrize("version", VERSIONS)
def test_the_sixteen_requests_and_the_trace(wine, version):
    server = wine.serve_program(version, *scene(version, "known"), "--load")
    for request, reply in PERFSTUDIO:
        assert reply in server.get(request).replace(">\n<", "><"), request
    assert apis(server) == [f"DX{version}"] + ["DXGI"] * (version > 9)
    process = server.xml("/Process.xml").find("Process")
    assert (process.findtext("Name"), process.findtext("Args")) == (f"d3d{version}_64.exe",
                                                                    "known --load")
    held = server.frames()
    server.get("FC?Release=1")
    wait_until(lambda: server.frames() > held + 1, "the program to go on")
    log = server.push("Logger").get("LOG/Log.txt")
    assert DECODED[version] in log and "::Present(" in log.splitlines()[-1]
    if version > 9:
        assert "::Present(" in server.get(f"/{process.findtext('PID')}/DXGI/LOG/Log.txt")
    server.get(f"/{process.findtext('PID')}/Kill")
    wait_until(lambda: server.xml("/Process.xml").findtext("Process/State") == "ended", "its end")


@pytest.mark.parametrize("version", VERSIONS)
def test_the_client_shows_it(wine, display, version):
    def shows_the_frame():
        screen = ImageGrab.grab(BESIDE_THUMBNAILS, xdisplay=display).convert("RGB")
        large = {color for count, color in screen.getcolors(1 << 24) if count > 50}
        return {EXACT_BADGE, (255, 0, 0), (0, 0, 255)} <= large

    server = wine.serve_program(version, *scene(version, "known"), options=["--capture-frame", 3])
    wait_until(lambda: not shows_the_frame(), "an empty screen")
    wine.start(CLIENT, f"127.0.0.1:{server.port}")
    wait_until(shows_the_frame, "the picture")


def test_all_clocks_stop_and_paused_time_is_not_seen(wine):
    server = wine.serve_program(9, *scene(9, "clocks")).push("TimeControl", "FrameCapture")

    def later_readings(count):
        seen = server.stdout.count("\n") + 1
        wait_until(lambda: server.stdout.count("\n") >= seen + count, "more frames")
        return [[int(word) for word in line.split()]
                for line in server.stdout.splitlines()[seen:seen + count]]

    server.get("TC?RealPause=True&TC?Speed=0")
    stopped = later_readings(30)
    assert stopped[0] == stopped[-1]
    server.get("TC?Speed=0.001")
    assert all(0 <= now - then < 200 for then, now in zip(stopped[0], later_readings(1)[0]))
    server.get("TC?Speed=1000")
    assert all(now - then > 5000 for then, now in zip(*later_readings(2)))


@pytest.mark.parametrize("parent, child", [(64, 32), (32, 64)])
def test_children_of_either_bitness_are_followed(wine, parent, child):
    folder = wine.folder / "with a space"
    folder.mkdir()
    renderer = shutil.copy(scene(11, "", child)[0], folder / "Game é.EXE")
    result = wine("capture", "--frame", 2, "--keep-running", "-o", "child.sfc", "--",
                  *scene(9, "parent", parent), renderer, "known", "--frames", 3,
                  env={"LC_ALL": "C.UTF-8"})
    assert result.returncode == 0 and "checksum" in result.stdout, result.stderr
    assert wine("replay", "child.sfc").stdout == "0 pixels differ\n"


def check_captured(wine, *command, env=None):
    result = wine("capture", "--frame", 2, "-o", "child.sfc", "--", *command, env=env)
    assert result.returncode == 0, result.stderr
    assert wine.serve_file(9, wine.folder / "child.sfc").xml("FC/Fidelity.xml").findtext(
        "Exact") == "TRUE"
    return result


@pytest.mark.parametrize("way", ["--win-exec", "--as-user"])
def test_other_ways_to_start_a_child(wine, way):
    check_captured(wine, *scene(11, "launcher"), way, *scene(9, "known"))


@pytest.mark.parametrize("folder", ["Microsoft.NET", "system32"])
def test_a_runtime_in_the_windows_folder(wine, folder):
    place = Path(wine.env["WINEPREFIX"], "drive_c/windows", folder)
    place.mkdir(exist_ok=True)
    shutil.copy(BUILD / "tests/programs/runtime64.dll", place)
    check_captured(wine, *scene(9, "known"), "--load",
                   env={"RUNTIME": f"C:\\windows\\{folder}\\runtime64.dll"})


def test_a_script_that_calls_wine(wine):
    script = wine.folder / "play.sh"
    script.write_text('#!/bin/sh\nwine --version\nwine cmd /c echo ready\nwine "$@" &\n')
    script.chmod(0o755)
    said = check_captured(wine, script, *scene(9, "known")).stdout.split()
    assert said[0].startswith("wine-") and "ready" in said


def test_the_status_is_the_programs_and_the_tree_may_be_moved(wine):
    command = copy_of_build(wine.folder / "moved tree", without=("*-player-?l",))
    result = wine.bare(command, "run", "--port", 0, "--", *scene(9, "known"), "--frames", 2,
                       "--status", 7)
    assert result.returncode == 7 and "hooked" not in result.stderr, result.stderr
    result = wine.bare(command, "replay", ROOT / "tests/released/dx9-0.1.0.sfc")
    assert result.stdout == "0 pixels differ\n", result.stderr


def test_what_cannot_run_is_explained(wine):
    def complaint(*command, env=None):
        result = wine("run", "--port", 0, "--", *command, env=env)
        assert result.returncode == 1
        return result.stderr

    assert "give its path" in complaint("absent.exe")
    assert "Install the packages wine" in complaint(*scene(9, "known"), env={"WINE": "/absent"})
    (wine.folder / "text.exe").write_text("text")
    assert "cannot run ./text.exe" in complaint("./text.exe")
    released = ROOT / "tests/released/dx11-0.1.0.sfc"
    assert "needs Wine" in wine("replay", released, env={"WINE": "/absent"}).stderr


@pytest.mark.parametrize("unlucky", ["d3d9_64", "stillframe-player-d3d"])
def test_a_process_that_wine_loses_at_its_start_is_started_again(wine, unlucky):
    starter = wine.folder / "unlucky-wine"
    starter.write_text(f"""#!/bin/sh
        export UNLUCKY_PROGRAM={unlucky} UNLUCKY_MARK={shlex.quote(str(wine.folder / "mark"))}
        LD_PRELOAD={shlex.quote(str(program("libunlucky_heap.so")))} exec wine "$@"
        """)
    starter.chmod(0o755)
    wine.env["WINE"] = str(starter)
    taken = wine("capture", "--frame", 2, "-o", "a.sfc", "--", *scene(9, "known"))
    assert taken.returncode == 0, taken.stderr
    replayed = wine("replay", "a.sfc", "--no-sandbox")
    assert replayed.stdout == "0 pixels differ\n", replayed.stderr
    assert "unlucky heap" in taken.stderr + replayed.stderr


def test_a_missing_32_bit_wine_is_named(wine):
    hide = 'mount --bind /dev/null /usr/lib/wine/wine && exec "$@"'
    result = wine.bare("unshare", "--map-current-user", "--keep-caps", "--mount", "sh", "-c", hide,
                       "sh", STILLFRAME, "run", "--port", 0, "--", *scene(9, "known", 32),
                       "--frames", 2)
    # Wine 10 can run it in its 64-bit loader.
    assert (result.returncode, "checksum" in result.stdout,
            "Install wine32:i386" in result.stderr) in ((1, False, True), (0, True, False))


@pytest.mark.wined3d
def test_direct3d_12_is_debugged_as_vulkan(wine):
    """The program has Direct3D 11 loaded too, as most engines do."""
    server = wine.serve(12, "open", wine.capture(*scene(11, "twelve")))
    server.api = "Vulkan"
    server.push()
    draw = next(one.findtext("index") for one in server.xml("FD/DrawCallList.xml").iter("drawcall")
                if one.findtext("call") == "vkCmdDraw")
    picture = server.image(f"FD/GetFrameBufferImage.png?draw={draw}")
    assert [picture.getpixel(at)[1:3] for at in ((10, 10), (120, 120))] == [(255, 0), (0, 255)]
    assert server.xml("FC/Fidelity.xml").findtext("DifferingPixels") == "0"
    assert "back buffer" in server.get("FD/Resources.xml")
    trace = server.xml(f"FD/ShaderTrace.xml?draw={draw}&x=10&y=10")
    assert trace.find("Check").get("result") == "equal"
    assert "0.5, 1, 0, 1" in [one.get("value") for one in trace.findall("Outputs/Variable")]


def test_the_link_needs_its_secret(wine):
    server = wine.serve_program(9, *scene(9, "clocks"))
    variables = Path(f"/proc/{server.target_pid()}/environ").read_text().split("\0")
    port = next(one for one in variables if one.startswith("STILLFRAME_BRIDGE="))[18:].split(":")[0]
    # The same wrapper, with all but the secret.
    stranger = wine.bare("wine", BUILD / "lib/stillframe/windows/stillframe-start64.exe",
                         *scene(11, "known"), "--frames", 2,
                         env={"STILLFRAME_BRIDGE": f"{port}:{'z' * 32}"})
    assert stranger.returncode == 0 and "checksum" in stranger.stdout
    assert apis(server) == ["DX9"] and "DX11" not in server.stderr


def test_a_build_without_mingw_says_so(stillframe):
    (stillframe.folder / "CMakeLists.txt").write_text(
        f'cmake_minimum_required(VERSION 3.25)\nproject(P NONE)\n'
        f'set(CMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH OFF)\n'
        f'set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)\n'
        f'include("{ROOT}/cmake/windows.cmake")\n')
    result = stillframe.bare("cmake", "-G", "Ninja", "-B", "out")
    assert result.returncode == 0 and "Windows programs are left out" in result.stderr


@pytest.mark.wined3d
def test_a_windows_program_is_told_by_its_bytes_and_its_opengl_can_be_captured(wine):
    unnamed = shutil.copy(scene(9, "known")[0], wine.folder / "game")
    result = wine("capture", "--frame", 3, "-o", "frame.sfc", "--api", "OpenGL", "--", unnamed,
                  "known")
    assert result.returncode == 0, result.stderr
    assert wine("replay", "frame.sfc").stdout == "0 pixels differ\n"
    assert "<API>OpenGL" in wine.open("frame.sfc").push().get("FC/Info.xml")


@pytest.mark.parametrize("options, allowed", [([], False), (["--no-sandbox"], True)])
def test_the_player_has_no_network_and_leaves_nothing_but_its_cache(wine, options, allowed):
    prefix = Path(wine.env["WINEPREFIX"])
    marks = [folder / f"mark-{os.getpid()}" for folder in (wine.folder, prefix, BUILD)]
    nosy = wine.folder / "nosy-wine"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        nosy.write_text(f"""#!/bin/bash
            touch {shlex.join(map(str, marks))}
            (: >/dev/tcp/127.0.0.1/{listener.getsockname()[1]}) && echo connected >&2
            wine cmd /c 'echo > C:\\mark-of-wine'
            exec wine "$@"
            """)
        nosy.chmod(0o755)
        result = wine("replay", ROOT / "tests/released/dx9-0.1.0.sfc", *options,
                      env={"WINE": str(nosy)})
    marks.append(prefix / "drive_c/mark-of-wine")
    left = [mark.exists() for mark in marks]
    for mark in marks:
        mark.unlink(missing_ok=True)
    assert result.stdout == "0 pixels differ\n", result.stderr
    assert left == [allowed] * 4 and ("connected" in result.stderr) == allowed


def test_a_fixed_step_moves_every_clock(wine):
    result = wine("capture", "--fixed-step", 250, "--frame", 5, "--keep-running", "-o", "a.sfc",
                  "--", *scene(9, "clocks"), "--frames", 6)
    assert result.returncode == 0, result.stderr
    readings = [[int(word) for word in line.split()] for line in result.stdout.splitlines()[:6]]
    assert len(readings) == 6
    for earlier, later in zip(readings, readings[1:]):
        assert [now - then for then, now in zip(earlier, later)] == pytest.approx([250] * 4, abs=1)
