"""A Wine prefix for tests, sweeps and benchmarks, apart from the user's own."""

import contextlib
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def wine_prefix(folder: Path, display: str) -> Iterator[dict[str, str]]:
    """Yields the variables that select it. Its server stays up, which saves seconds a program."""
    # Debian 13's Wine crashes if TMPDIR is set.
    starter = folder / "bin/wine"
    starter.parent.mkdir(parents=True, exist_ok=True)
    starter.write_text(f'#!/bin/sh\nunset TMPDIR\nexec {shutil.which("wine")} "$@"\n')
    starter.chmod(0o755)
    variables = {
        "PATH": f"{starter.parent}:{os.environ['PATH']}",
        "WINEPREFIX": str(folder), "DISPLAY": display, "WINEDEBUG": "-all",
        # With its second thread, Wine's Direct3D sometimes crashes at exit.
        "WINE_D3D_CONFIG": "csmt=0",
        "WINEDLLOVERRIDES": "mscoree,mshtml=;winedbg.exe,winemenubuilder.exe=d"}

    def call(*command: str, check: bool = True) -> None:
        subprocess.run(command, env=os.environ | variables, check=check, timeout=300,
                       stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                       stderr=subprocess.DEVNULL)

    def stop() -> None:
        call("wineserver", "--kill", check=False)
        call("wineserver", "--wait")

    stop()  # one that an interrupted run left is on another display
    try:
        call("wineserver", "--persistent")
        call("wine", "cmd", "/c", "exit")
        yield variables
    finally:
        stop()
