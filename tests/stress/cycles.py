"""Captures and releases again and again, and watches what the server and the program hold."""

import os

from tests.e2e.harness import program, resident_megabytes, wait_until

SLACK_MEGABYTES = 8


def holdings(pid):
    return len(os.listdir(f"/proc/{pid}/fd")), len(os.listdir(f"/proc/{pid}/task"))


def run(stillframe, options):
    count = 60 if options.short else 1000
    server = stillframe.run(program("big_textures"), "--megabytes", 4).push("FC", "FD")
    pids = {"server": server.popen.pid, "program": server.target_pid()}

    def cycle(times):
        for left in reversed(range(times)):
            server.get("FC/Capture")
            for earlier in server.xml("FC/Captures.xml").findall("Capture[@selected='FALSE']"):
                server.get("FC/Close=" + earlier.get("id"))
            if left % 20 == 0:
                assert server.xml("FC/Fidelity.xml").findtext("DifferingPixels") == "0"
            server.get("FC?Release=1")
        return {name: resident_megabytes(pid) for name, pid in pids.items()}

    before = cycle(20)
    held = {name: holdings(pid) for name, pid in pids.items()}
    processes = len(stillframe.processes())
    after = cycle(count)
    for name, pid in pids.items():
        assert after[name] < before[name] + SLACK_MEGABYTES, (name, before, after)
        wait_until(lambda: all(now <= then for now, then in zip(holdings(pid), held[name])),
                   f"the {name}'s descriptors and threads to fall back to {held[name]}")
    wait_until(lambda: len(stillframe.processes()) <= processes, "the old players to end")
    assert len(list(stillframe.temporary.rglob("*.sfc"))) == 1
    return f"{count:,} cycles; no more descriptors, threads or files; " + ", ".join(
        f"{name} {before[name]:.1f} to {after[name]:.1f} MB" for name in pids)
