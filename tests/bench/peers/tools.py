"""One round of measurements of each tool. Times are in milliseconds, and sizes in megabytes."""

import contextlib
import http.client
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from tests.bench.peers.questions import PIXEL, Figures, browse, milliseconds
from tests.bench.peers.workloads import Refused, Workload, cost_of, frame_times, usual
from tests.sweep.commands import STILLFRAME, Command, Get, ending, hooked, run

Measure = Callable[[Workload, Path], Figures]
# For a machine where the peers' packages are only unpacked.
PEERS = Path(os.environ.get("STILLFRAME_PEERS", "/"))
PATIENCE = 900


def times_of(command: Command, workload: Workload, folder: Path, **more: str) -> list[float]:
    outcome = run(command, workload.environment(folder) | more, PATIENCE, folder)
    return frame_times(outcome.output, outcome.complaint())


def megabytes(file: Path) -> float:
    return file.stat().st_size / 2**20


def native(workload: Workload, folder: Path) -> Figures:
    return {"frame": usual(times_of(workload.timed(), workload, folder))}


@contextlib.contextmanager
def connected(command: Command, environment: dict[str, str], api: str = "OpenGL"
              ) -> Iterator[tuple[subprocess.Popen[bytes], Get]]:
    """Over one connection, as the client asks."""
    with ending(subprocess.Popen(command, env=os.environ | environment, start_new_session=True,
                                 stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)) as server:
        assert server.stderr
        port = next(int(found[1]) for line in server.stderr
                    if (found := re.search(rb"web server on port (\d+)", line)))
        threading.Thread(target=server.stderr.read, daemon=True).start()
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)

        def get(route: str) -> bytes:
            connection.request("GET", f"/latest/{api}/{route}")
            reply = connection.getresponse()
            if reply.status != 200:
                raise Refused(reply.read().decode())
            return reply.read()

        yield server, get


def tracing(workload: Workload, folder: Path) -> Figures:
    """One trace is asked for after another. Each frame that was traced counts."""
    traced: list[int] = []
    with tempfile.TemporaryFile("w+") as output:
        command = ["sh", "-c", f'exec "$@" >/proc/{os.getpid()}/fd/{output.fileno()} 2>&1', "sh",
                   *workload.timed()]
        environment = workload.environment(folder)
        environment["STOPWATCH_SECONDS"] = str(workload.traced_seconds)
        tool = hooked(command, workload.options)
        with connected(tool, environment, workload.api) as (server, get):
            with contextlib.suppress(Refused, OSError, http.client.HTTPException):
                while True:
                    trace = get("PushLayer=LOG&LOG/Log.json")
                    traced += map(int, re.findall(rb'"frame": ?(\d+)', trace[:200]))
            server.wait()
        times = frame_times(output.read(), "the program failed")
    late = [frame for frame in traced if len(times) // 2 <= frame < len(times)]
    if not late:
        raise Refused("no frame was traced")
    return {"tracing": statistics.median(times[frame] for frame in late)}


def capturing(workload: Workload, folder: Path) -> Figures:
    file = folder / "ours.sfc"
    times = times_of([STILLFRAME, "capture", "--frame", str(workload.captured), "--keep-running",
                      *workload.options, "-o", file, "--", *workload.timed()], workload, folder)
    return {"hitch": cost_of(workload.captured, times), "file": megabytes(file)}


def peak_of_children(pid: int) -> float:
    statuses = [status for folder in Path("/proc").glob("[0-9]*")
                if f"PPid:\t{pid}\n" in (status := text_of(folder / "status"))]
    return max((int(peak) / 1024 for peak in re.findall(r"VmHWM:\s*(\d+)", "".join(statuses))),
               default=float("nan"))


def text_of(file: Path) -> str:
    with contextlib.suppress(OSError):
        return file.read_text()
    return ""


def debugging(get: Get, draws: int) -> Figures:
    place = "x={}&y={}".format(*PIXEL)
    replies = []
    history = milliseconds(lambda: replies.append(get(f"FD/PixelHistory.xml?draw={draws}&{place}")))
    draw = int(re.findall(rb"<Event draw='(\d+)", replies[0])[-1])
    return {"history": history,
            "stepping": milliseconds(lambda: get(f"FD/ShaderTrace.xml?draw={draw}&{place}"))}


def replaying(workload: Workload, folder: Path) -> Figures:
    start = time.perf_counter()
    with connected([STILLFRAME, "open", "--port", "0", folder / "ours.sfc"], {},
                   workload.api) as (server, get):
        stats = get("PushLayer=FC&PushLayer=FD&PushLayer=FP&FD/Stats.xml")
        draws = int(re.findall(rb"<TotalDrawCallCount>(\d+)", stats)[0])

        def show(number: int) -> bytes:
            return get(f"FD/GetFrameBufferImage.png?draw={number}&unpacked=1")

        show(draws // 2)
        figures = {"open": (time.perf_counter() - start) * 1000, **browse(draws, show)}
        figures["memory"] = peak_of_children(server.pid)
        if workload.api == "Vulkan":
            figures |= debugging(get, draws)
        figures["first times"] = milliseconds(lambda: get("FP/Profiler.csv?quick=1"))
        figures["counters"] = milliseconds(lambda: get("FP/Profiler.csv"))
        if b"<DifferingPixels>0<" not in get("FC/Fidelity.xml"):
            sys.exit("Stillframe's replay is not exact, so its speed means nothing.")
    return figures


def renderdoc_capturing(workload: Workload, folder: Path) -> Figures:
    for old in folder.glob("*.rdc"):
        old.unlink()
    times = times_of(workload.timed(str(PEERS / "usr/lib/librenderdoc.so")), workload, folder,
                     STOPWATCH_CAPTURE=str(workload.captured), STOPWATCH_FILE=str(folder / "peer"),
                     ENABLE_VULKAN_RENDERDOC_CAPTURE="1")
    files = list(folder.glob("*.rdc"))
    if not files:
        raise Refused("it saved no capture")
    return {"frame": usual(times), "hitch": cost_of(workload.captured, times),
            "file": megabytes(files[0])}


def renderdoc_replaying(_workload: Workload, folder: Path) -> Figures:
    outcome = run([sys.executable, "-m", "tests.bench.peers.renderdoc_side", *folder.glob("*.rdc")],
                  {"HOME": str(folder)}, PATIENCE)
    answers = re.findall(r"^\{.*", outcome.output, re.MULTILINE)
    if not answers:
        raise Refused(outcome.complaint())
    return dict(json.loads(answers[-1]))


def apitrace(workload: Workload, folder: Path) -> Figures:
    if workload.api != "OpenGL":
        raise Refused(f"it has no {workload.api}")
    wrapper = PEERS / "usr/lib/x86_64-linux-gnu/apitrace/wrappers" / (
        "glxtrace.so" if workload.windowed else "egltrace.so")
    file = folder / "peer.trace"
    try:
        command = workload.timed(str(wrapper))
        frame = usual(times_of(command, workload, folder, TRACE_FILE=str(file)))
        if not file.exists():
            raise Refused("it recorded nothing")
        return {"frame": frame, "tracing": frame}
    finally:
        file.unlink(missing_ok=True)


# Within a stage the tools take turns to go first. Replaying needs the files of capturing.
STAGES: dict[str, list[tuple[str, Measure]]] = {
    "native": [("native", native)],
    "trace": [("Stillframe", tracing), ("apitrace", apitrace)],
    "capture": [("Stillframe", capturing), ("RenderDoc", renderdoc_capturing)],
    "replay": [("Stillframe", replaying), ("RenderDoc", renderdoc_replaying)],
}
