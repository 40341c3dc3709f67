"""Whichever of the three processes fails, the other two carry on."""

import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.e2e.harness import BUILD, PATIENCE, program, wait_until
from tests.e2e.test_server_launch import alive

FAULTY_DRIVER = {"LD_PRELOAD": str(BUILD / "tests" / "server" / "libfaulty_driver.so")}


def captured(stillframe, *options):
    # The driver tells of its hanging in a file.
    server = stillframe.run(program("known_areas"), options=["--no-sandbox", *options],
                            env=FAULTY_DRIVER).push()
    server.get("FC/Capture&FP/CounterSelect.txt=SamplesPassed")
    return server


def hanging_player(stillframe):
    file = stillframe.folder / "hanging"
    return int(wait_until(lambda: file.exists() and file.read_text(), "the player to hang"))


def check_recovers(server):
    assert server.xml("FP/DrawcallProfiler.xml=2").findtext(".//SamplesPassed") == "4096"
    assert server.xml("FC/Fidelity.xml").findtext("DifferingPixels") == "0"
    held_at = server.frames()
    server.get("FC?Release=1")
    wait_until(lambda: server.frames() > held_at, "the program to run on")


def test_a_driver_that_crashes_in_the_player(stillframe):
    server = captured(stillframe)
    (stillframe.folder / "crash").touch()
    for route in ("FP/Profiler.xml", "FC/Fidelity.xml"):
        message = server.error(route, 502)
        assert all(word in message for word in ("SIGSEGV", "glDrawArrays", "llvmpipe")), message
    (stillframe.folder / "crash").unlink()
    check_recovers(server)


def test_a_driver_that_hangs_in_the_player(stillframe):
    server = captured(stillframe, "--player-timeout", 5)
    (stillframe.folder / "hang").touch()
    message = server.error("FP/Profiler.xml", 502)
    assert all(word in message for word in ("hung", "SIGKILL", "glDrawArrays", "llvmpipe")), message
    assert not alive(hanging_player(stillframe))
    (stillframe.folder / "hang").unlink()
    check_recovers(server)


def test_a_stuck_profile_delays_nothing_and_ends_with_its_client(stillframe):
    server = captured(stillframe, "--player-timeout", 9999)
    server.get("FC/Fidelity.xml")
    (stillframe.folder / "hang").touch()
    with socket.create_connection(("127.0.0.1", server.port), PATIENCE) as client:
        client.sendall(b"GET /latest/OpenGL/FP/Profiler.xml HTTP/1.1\r\nHost: localhost\r\n\r\n")
        player = hanging_player(stillframe)
        assert server.image("FD/GetFrameBufferImage.png?draw=1").size == (128, 128)
        assert server.get("TC?Speed=2&Speed") == "2.000000"
    wait_until(lambda: not alive(player), "the player to be ended")


def test_replay_reports_a_crash(stillframe):
    file = stillframe.capture(program("known_areas"))
    (stillframe.folder / "crash").touch()
    result = stillframe("replay", file, env=FAULTY_DRIVER)
    assert (result.returncode, result.stdout) == (1, "") and "SIGSEGV" in result.stderr


def test_a_killed_server_lets_the_program_go_and_takes_its_player_along(stillframe):
    server = stillframe.run(program("clocks"), options=["--no-sandbox"], env=FAULTY_DRIVER).push()
    server.get("TC?RealPause=1&Speed=0&FC/Capture")
    (stillframe.folder / "hang").touch()
    stillframe.start("curl", "--noproxy", "*",
                     f"http://127.0.0.1:{server.port}/latest/OpenGL/FC/Fidelity.xml")
    player = hanging_player(stillframe)
    printed = len(server.stdout)
    server.popen.kill()

    def times():
        return {word for word in server.stdout[printed:].split() if word.startswith("monotonic=")}
    wait_until(lambda: len(times()) > 5, "the program and its clock to run")
    wait_until(lambda: not alive(player), "the player to end")


@pytest.mark.parametrize("number", [signal.SIGSEGV, signal.SIGKILL])
def test_a_program_that_dies_leaves_its_capture_open(stillframe, number):
    server = captured(stillframe)
    os.kill(server.target_pid(), number)
    server.wait_for_message(f"died of {number.name}.*capture is still open")
    assert server.xml("/Process.xml").find("Process/API").get("attached") == "FALSE"
    assert server.xml("FC/Fidelity.xml").findtext("DifferingPixels") == "0"
    assert "glDrawArrays" in server.get("LOG/Log.txt")
    assert "last capture is still open" in server.error("FC/Capture", 409)
    server.get("/Shutdown")
    assert server.wait() == 128 + number
    assert not list(stillframe.temporary.iterdir())


@pytest.mark.parametrize("route", ["FC/Capture", "LOG/Log.txt"])
def test_no_request_hangs_when_the_program_dies(stillframe, route):
    server = stillframe.run("sh", "-c", '"$0"; exec sleep 999', program("never_swaps"),
                            options=["--timeout", 9999]).push()
    pid = server.target_pid()
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(server.error, f"/{pid}/OpenGL/{route}", 409)
        server.get("/Process.xml")
        server.get(f"/{pid}/Kill")
        assert "has ended" in waiting.result()


def test_a_stopped_program_times_out_and_is_then_usable(stillframe):
    server = stillframe.run(program("known_areas"), options=["--timeout", 3])
    wait_until(lambda: len(server.xml("/Process.xml")), "the first call")
    pid = server.push().target_pid()
    os.kill(pid, signal.SIGSTOP)
    assert "did not answer" in server.error("FC/Capture", 504)
    os.kill(pid, signal.SIGCONT)
    assert server.xml("FD/Stats.xml").findtext("TotalDrawCallCount") == "6"
