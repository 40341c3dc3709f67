"""A Wine prefix for tests, sweeps and benchmarks, apart from the user's own."""

import contextlib
import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from tests.sweep.commands import BUILD

DXVK_LIBRARIES = ("d3d9", "d3d10core", "d3d11", "dxgi")


def lavapipes() -> list[Path]:
    """The libraries on which DXVK runs: the 64-bit one, and the 32-bit one."""
    fetched = BUILD / "fetched/dxvk"
    place = fetched if (fetched / "x86_64-linux-gnu").exists() else Path("/usr/lib")
    return [place / f"{machine}-linux-gnu/libvulkan_lvp.so" for machine in ("x86_64", "i386")]


def offering(drivers: list[Path], folder: Path) -> dict[str, str]:
    """The variable that gives Vulkan just those drivers. Their manifests go to that folder."""
    manifests = [folder / f"driver-{at}.json" for at in range(len(drivers))]
    for manifest, library in zip(manifests, drivers):
        manifest.write_text(json.dumps({
            "file_format_version": "1.0.0",
            "ICD": {"library_path": str(library), "api_version": "1.3.0"}}))
    return {"VK_ICD_FILENAMES": ":".join(map(str, manifests))}


@contextlib.contextmanager
def wine_prefix(folder: Path, display: str, dxvk: bool = False) -> Iterator[dict[str, str]]:
    """Yields the variables that select it. Its server stays up, which saves seconds a program.
    With `dxvk`, it has the DXVK of `scripts/fetch` in place of Wine's own Direct3D."""
    if dxvk:
        folder = folder.with_name(folder.name + "-dxvk")
    # Debian 13's Wine crashes if TMPDIR is set. Debian 12's cannot start a process whose heap
    # is put at a certain address, which one in several thousand random layouts does.
    starter = folder / "bin/wine"
    starter.parent.mkdir(parents=True, exist_ok=True)
    starter.write_text(
        f'#!/bin/sh\nunset TMPDIR\nexec setarch --addr-no-randomize {shutil.which("wine")} "$@"\n')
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
            subprocess.run([Path(__file__).parents[2] / "scripts/fetch", "dxvk"], check=True)
            for system, bits in (("system32", 64), ("syswow64", 32)):
                for name in DXVK_LIBRARIES:
                    place = folder / f"drive_c/windows/{system}/{name}.dll"
                    place.unlink(missing_ok=True)
                    shutil.copy(BUILD / f"fetched/dxvk/wine{bits}/{name}.dll.so", place)
            # Xvfb has no refresh rate, by which it would divide.
            for setting in ("UseXRandR", "UseXVidMode"):
                call("wine", "reg", "add", r"HKCU\Software\Wine\X11 Driver", "/v", setting,
                     "/d", "N", "/f")
            stop()
            call("wineserver", "--persistent")
            variables["WINEDLLOVERRIDES"] += f";{','.join(DXVK_LIBRARIES)}=n,b"
            variables |= {"DXVK_LOG_LEVEL": "none", **offering(lavapipes(), folder)}
        yield variables
    finally:
        stop()
