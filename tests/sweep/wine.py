"""A Wine prefix for tests, sweeps and benchmarks, apart from the user's own."""

import contextlib
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

DXVK_LIBRARIES = ("d3d9", "d3d10core", "d3d11", "dxgi")


@contextlib.contextmanager
def wine_prefix(folder: Path, display: str) -> Iterator[dict[str, str]]:
    """Yields the variables that select it. Its server stays up, which saves seconds a program.
    STILLFRAME_DXVK may name the folder of DXVK's 64-bit libraries, which it then has."""
    dxvk = os.environ.get("STILLFRAME_DXVK")
    if dxvk:
        folder = folder.with_name(folder.name + "-dxvk")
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
        if dxvk:
            for name in DXVK_LIBRARIES:
                place = folder / f"drive_c/windows/system32/{name}.dll"
                place.unlink(missing_ok=True)
                shutil.copy(next(one for ending in ("dll", "dll.so")
                                 if (one := Path(dxvk, f"{name}.{ending}")).exists()), place)
            # Xvfb has no refresh rate, by which it would divide.
            for setting in ("UseXRandR", "UseXVidMode"):
                call("wine", "reg", "add", r"HKCU\Software\Wine\X11 Driver", "/v", setting,
                     "/d", "N", "/f")
            stop()
            call("wineserver", "--persistent")
            variables["WINEDLLOVERRIDES"] += f";{','.join(DXVK_LIBRARIES)}=n,b"
            variables["DXVK_LOG_LEVEL"] = "none"
        yield variables
    finally:
        stop()
