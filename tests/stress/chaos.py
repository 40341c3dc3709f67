"""32 clients, some slow and some leaving in mid-reply, while processes are killed at random."""

import contextlib
import http.client
import os
import random
import signal
import socket
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from tests.e2e.harness import PATIENCE, STILLFRAME, Server, program, wait_until

CLIENTS = 32
ROUTES = {"FC/Capture": 1, "FC?Release=1": 2, "StepFrame": 1, "FC/Save.sfc": 4, "TC?Speed=0": 1,
          "TC?Speed=1": 1, "FC/Fidelity.xml": 3, "FD/GetFrameBufferImage.png?draw=1": 6,
          "FD/DrawCallList.xml": 4, "FP/Profiler.xml?Stream=0": 1, "LOG/Log.txt": 1,
          "CommandTree.xml": 3, "/Process.xml": 3, "/log.txt": 1}
# It checks each frame for GL errors, and ends with status 1 on one.
TARGET = ["big_textures", "--megabytes", 4]
# A capture or a replay that was cut short is an error; a damaged one would be a fault.
FAULTS = (b"damaged", b"is cut short", b"not a Stillframe capture")


class Clients:
    def __init__(self, port, tally):
        self.port, self.tally = port, tally
        self.enough = Event()
        self.downloads = []
        # A program that is killed while it is recorded leaves a capture with no picture.
        self.program_is_killed = False

    def ask(self, chance, manner):
        (route,) = chance.choices(list(ROUTES), list(ROUTES.values()))
        path = route if route.startswith("/") else "/latest/OpenGL/" + route
        request = f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
        with socket.create_connection(("127.0.0.1", self.port), PATIENCE) as connection:
            for start in range(0, len(request), 9):
                connection.sendall(request[start:start + 9])
                time.sleep(0.02 if manner == "slow" else 0)
            if manner == "leaving" and chance.random() < 0.5:
                return time.sleep(chance.random() / 10)
            reply = http.client.HTTPResponse(connection)
            reply.begin()
            body = b"" if manner == "prompt" else reply.read(1000)
            if manner == "leaving":
                return None
            time.sleep(0.3 if manner == "slow" else 0)
            body += reply.read()
        # A read of a given size says nothing if the connection ends before the body begins.
        if reply.length:
            raise http.client.IncompleteRead(body, reply.length)
        self.tally["replies"] += 1
        if reply.status != 200:
            assert body.startswith(b"Error: ") and not any(map(body.__contains__, FAULTS)), body
        elif route == "FC/Save.sfc":
            self.downloads[1:] = [body]
        elif route == "FC/Fidelity.xml":
            assert b"<DifferingPixels>0<" in body or (
                self.program_is_killed and b"<DifferingPixels>" not in body), body

    def work(self, seed, manner):
        chance = random.Random(seed)
        while not self.enough.is_set():
            try:
                self.ask(chance, manner)
            except TimeoutError:
                raise AssertionError("a request hung")
            except (OSError, http.client.HTTPException):
                assert self.enough.wait(PATIENCE), "a live server dropped a connection"


def is_drawing(pid):
    """Whether the process still uses the processor, as one that is held does not."""
    def ticks():
        with open(f"/proc/{pid}/stat") as stat:
            return sum(map(int, stat.read().rsplit(")")[-1].split()[11:13]))
    before = ticks()
    return wait_until(lambda: ticks() > before + 2, "the program to draw on")


def kill_a_player(stillframe, chance, tally):
    players = [pid for pid, name in stillframe.processes().items() if "-play" in name]
    if players:
        with contextlib.suppress(ProcessLookupError):
            os.kill(chance.choice(players), signal.SIGKILL)
            tally["players killed"] += 1


def one_life(stillframe, command, chance, seconds, tally):
    server = stillframe.start(*command, "run", "--port", 0, "--all-drivers", "--timeout", 60, "--",
                              program(TARGET[0]), *TARGET[1:], kind=Server).push()
    target = server.target_pid()
    server.get("FC/Capture")  # so that the server outlives the program
    clients = Clients(server.port, tally)
    clients.downloads.append(server.bytes("FC/Save.sfc"))
    kills_target = chance.random() < 0.4
    with ThreadPoolExecutor(CLIENTS) as pool, contextlib.ExitStack() as cleanup:
        cleanup.callback(clients.enough.set)
        work = [pool.submit(clients.work, chance.random(), manner)
                for manner in ["prompt", "prompt", "slow", "leaving"] * (CLIENTS // 4)]
        for step in range(4):
            time.sleep(chance.uniform(0, seconds / 2))
            kill_a_player(stillframe, chance, tally)
            if step == 2 and kills_target:
                clients.program_is_killed = True
                os.kill(target, signal.SIGKILL)
                tally["programs killed"] += 1
        assert server.returncode is None, server.stderr[-2000:]
        server.popen.send_signal(signal.SIGKILL)
        tally["servers killed"] += 1
    for client in work:
        client.result()
    if not kills_target:
        assert is_drawing(target)
        os.kill(target, signal.SIGKILL)
    wait_until(lambda: not stillframe.processes(), "every process to end")
    assert not list(stillframe.temporary.iterdir())
    (stillframe.folder / "saved.sfc").write_bytes(clients.downloads[-1])
    result = stillframe("replay", "saved.sfc")
    is_unfinished = kills_target and "The program ended in frame" in result.stderr
    assert result.returncode == 0 or is_unfinished, result.stdout + result.stderr


def run(stillframe, options, command=(STILLFRAME,), seconds=None):
    chance = random.Random(options.seed)
    tally = Counter()
    start = time.monotonic()
    while time.monotonic() < start + (seconds or (8 if options.short else 300)):
        one_life(stillframe, command, chance, 3 if options.short else 10, tally)
    return f"{time.monotonic() - start:.0f} s of {CLIENTS} clients: " + ", ".join(
        f"{count:,} {what}" for what, count in sorted(tally.items()))
