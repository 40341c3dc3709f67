"""doctor, and the shield that keeps broken OpenCL drivers from a program."""

import json
import os
import shutil
from pathlib import Path

import pytest

from tests.e2e.harness import program
from tests.e2e.opencl import scene

FAULTS = {"crashes": "crashes while listing its platforms, in clGetPlatformIDs: SIGSEGV",
          "exits": "exits the process while listing its platforms",
          "overruns": "corrupts the heap",
          "late": "crashes while the process exits",
          "missing": "is missing"}


def broken_library(cl, fault):
    library = cl.folder / f"lib{fault}.so"
    if fault != "missing":
        shutil.copy(program("libcl_broken_driver.so"), library)
    return library


def vendors(cl, *faults, sound=True):
    """The variables that list those broken drivers, beside the system's."""
    folder = cl.folder / "my vendors"
    folder.mkdir()
    if sound:
        system = Path(os.environ.get("OPENCL_VENDOR_PATH") or "/etc/OpenCL/vendors")
        shutil.copytree(system, folder, dirs_exist_ok=True)
    for fault in faults:
        (folder / f"{fault}.icd").write_text(f"{broken_library(cl, fault)}\n")
    return {"OCL_ICD_VENDORS": str(folder)}


@pytest.mark.pocl
def test_sound_drivers_are_described(cl, display):
    result = cl("doctor", env={"DISPLAY": display})
    assert result.returncode == 0 and "BROKEN" not in result.stdout
    for words in ("libpocl", "Portable Computing Language", "OpenCL C 1.2", "libEGL_mesa",
                  "libGLX_mesa", "libvulkan_lvp", "llvmpipe",
                  "can trace, check and debug kernels, and profile",
                  "can capture, replay and profile"):
        assert words in result.stdout


def test_each_broken_driver_is_named_with_its_fault(cl):
    variables = vendors(cl, *FAULTS, sound=False)
    (cl.folder / "my vendors" / "typed.icd").write_bytes(b"libm.so.6\r\n")
    listing = cl.folder / "egl.json"
    listing.write_text(json.dumps({"file_format_version": "1.0.0", "ICD": {
        "library_path": str(broken_library(cl, "crashes"))}}))
    result = cl("doctor", env={**variables, "__EGL_VENDOR_LIBRARY_FILENAMES": str(listing)})
    assert result.returncode == 1 and result.stdout.endswith("7 broken drivers.\n")
    for fault, words in FAULTS.items():
        assert f"lib{fault}.so {words}" in result.stdout
        assert f"remove {cl.folder}/my vendors/{fault}.icd" in result.stdout
    assert "a CR around it" in result.stdout and f"remove {listing}" in result.stdout


def test_a_driver_that_hangs_is_given_up(cl):
    variables = {"OCL_ICD_VENDORS": str(broken_library(cl, "hangs")),
                 "__EGL_VENDOR_LIBRARY_DIRS": "/absent"}
    result = cl("doctor", "--probe-timeout", 1, env=variables)
    assert result.returncode == 1 and "libhangs.so hangs while" in result.stdout


@pytest.mark.parametrize("words", [["run", "--port", 0], ["cl-profile"],
                                   ["cl-check", "--kernel", "add", "--keep-running"]])
def test_a_program_is_shielded(cl, words):
    variables = vendors(cl, *FAULTS)
    listed = sorted((cl.folder / "my vendors").iterdir())
    result = cl(*words, "--probe-timeout", 60, "--", *scene("gated"), env=variables)
    assert result.returncode == 0 and result.stdout.startswith("sum 2336\n")
    assert all(f"lib{fault}.so {words}" in result.stderr for fault, words in FAULTS.items())
    assert sorted((cl.folder / "my vendors").iterdir()) == listed


def test_the_shield_can_be_turned_off_and_does_nothing_needlessly(cl):
    result = cl("cl-profile", "--all-drivers", "--", *scene("gated"), env=vendors(cl, "crashes"))
    assert result.returncode == 139 and "libcrashes" not in result.stderr
    result = cl("run", "--port", 0, "--", "sh", "-c", 'echo "${OCL_ICD_VENDORS-unset}"')
    assert result.stdout == "unset\n"
