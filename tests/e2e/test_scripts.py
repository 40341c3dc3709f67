"""What the scripts install, and what they say where they cannot."""

import re

from tests.e2e.harness import ROOT


def install(stillframe, distribution, **variables):
    release = stillframe.folder / "os-release"
    release.write_text(f'ID="{distribution}"\n')
    return stillframe.bare("bash", "-c", 'source "$0"; install_packages build demo; echo went on',
                           ROOT / "scripts/common.sh",
                           env={"STILLFRAME_OS_RELEASE": str(release), **variables})


def test_another_distribution_goes_on_if_it_has_the_libraries(stillframe):
    result = install(stillframe, "fedora")
    assert result.returncode == 0 and result.stdout.endswith("went on\n"), result.stderr


def test_another_distribution_is_told_what_it_lacks(stillframe):
    result = install(stillframe, "fedora", PKG_CONFIG_LIBDIR="/absent")
    assert result.returncode == 1 and "went on" not in result.stdout
    assert "Zstandard (libzstd)" in result.stderr and "CLI11" not in result.stderr


def test_no_package_that_is_required_names_a_release():
    entries = [entry for line in (ROOT / "scripts/packages.txt").read_text().splitlines()
               if not line.startswith("#") for entry in line.split()[1:]]
    assert len(entries) > 50
    assert [entry for entry in entries if not entry.startswith(("?", "gstreamer1.0"))
            and re.search(r"\d\.\d|-1\d\b", entry.split("|")[0])] == []
