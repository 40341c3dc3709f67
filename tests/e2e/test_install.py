"""The installed tree, its manual and completion, and what the Debian packages hold."""

import gzip
import re

import pytest

from tests.e2e.harness import BUILD, ROOT, program
from tests.e2e.opencl import UNPROBED, scene


@pytest.fixture(scope="module")
def tree(module_stillframe):
    folder = module_stillframe.folder
    assert module_stillframe.bare("cmake", "--install", BUILD, "--prefix", "first").returncode == 0
    return (folder / "first").rename(folder / "moved to $HERE: a café")


@pytest.mark.parametrize("name", ["via_opengl_egl", "i386/via_libgl"])
def test_the_moved_tree_does_the_main_job(stillframe, tree, name):
    command = tree / "bin/stillframe"
    result = stillframe.bare(command, "capture", "--frame", 2, "-o", "a.sfc", "--", program(name))
    assert result.returncode == 0 and "ld.so" not in result.stderr, result.stderr
    assert stillframe.bare(command, "replay", "a.sfc").stdout.startswith("0 pixels differ")


def test_nothing_leads_back_to_the_checkout(tree):
    for file in tree.rglob("*"):
        assert tree in file.resolve().parents, file
        assert file.is_dir() or str(ROOT).encode() + b"/" not in file.read_bytes(), file


def needs(stillframe, file):
    """Where the loader finds each library that the file itself names."""
    names = re.findall(r"NEEDED +(\S+)", stillframe.bare("objdump", "-p", file).stdout)
    found = dict(re.findall(r"(\S+) => (/.*) \(0x", stillframe.bare("ldd", file).stdout))
    return {name: found.get(name, "") for name in names if not name.startswith("ld-linux")}


def test_the_tree_carries_the_libraries_that_change_between_releases(stillframe, tree):
    lasting = re.compile(r"lib(c|m|gcc_s|stdc\+\+|z|zstd|ssl|crypto|EGL)\.so")
    programs = [tree / "bin/stillframe", *tree.glob("lib/stillframe/stillframe-*"),
                *tree.glob("lib/stillframe/libstillframe-?l.so"),
                *tree.glob("lib/stillframe/libraries/*"), *tree.glob("lib/stillframe/*/lib/*")]
    assert len(programs) > 15
    for file in programs:
        # A carried library is loaded with its program's search path.
        carried = file.parent.name in ("libraries", "lib")
        folders = [file.parent, tree / "lib/stillframe/libraries"] if carried else []
        for name, path in needs(stillframe, file).items():
            assert lasting.match(name) or path.startswith(str(tree)) or any(
                (folder / name).exists() for folder in folders), (file, name)


def test_the_wrappers_ask_for_no_glibc_after_2_34(stillframe, tree):
    wrappers = [file for file in tree.glob("lib/stillframe/libstillframe-*.so")
                if "no-i386" not in file.name]
    assert len(wrappers) >= 8
    for file in wrappers:
        listing = stillframe.bare("objdump", "-T", file).stdout
        asked = re.findall(r"\*UND\*.*GLIBC_2\.(\d+)\S* +(\w+)", listing)
        assert asked and [name for version, name in asked if int(version) > 34] == [], file
        assert not re.search("GLIBCXX|CXXABI", listing), file
        assert "GLIBC_ABI_" not in stillframe.bare("objdump", "-p", file).stdout, file


def test_the_moved_tree_simulates_a_kernel(stillframe, tree):
    result = stillframe.bare(tree / "bin/stillframe", "cl-check",
                             ROOT / "tests/released/opencl-0.1.0.sfc")
    assert result.returncode == 1 and "shared[power]" in result.stdout, result.stderr


def test_without_the_simulator_the_rest_works_and_says_how_to_get_it(cl):
    for part in ("server", "libraries"):
        assert cl.bare("cmake", "--install", BUILD, "--prefix", "tree", "--component",
                       part).returncode == 0
    command = cl.folder / "tree/bin/stillframe"
    assert cl.bare(command, "cl-profile", UNPROBED, "-o", "rows.csv", "--",
                   *scene("transfers")).returncode == 0
    result = cl.bare(command, "cl-check", "--kernel", "add", "--", "touch", "ran")
    assert result.returncode == 1 and "scripts/fetch oclgrind" in result.stderr
    assert not (cl.folder / "ran").exists()


def test_the_man_pages_have_every_option(stillframe, tree):
    def options(*words):
        return set(re.findall(r"--[a-z][a-z-]+", stillframe.bare(*words, "--help").stdout))

    for name, commands in (("stillframe", ["run", "serve", "capture", "cl-check"]),
                           ("stillframe-client", [])):
        command = tree / "bin" / name
        assert stillframe.bare(command, "--version").stdout.startswith("Stillframe 0.")
        page = gzip.decompress((tree / f"share/man/man1/{name}.1.gz").read_bytes())
        (stillframe.folder / "page").write_bytes(page)
        assert stillframe.bare("groff", "-man", "-ww", "-z", "page").stderr == ""
        for option in options(command).union(*(options(command, one) for one in commands)):
            assert option == "--help" or option.replace("-", r"\-") in page.decode(), option


@pytest.mark.parametrize("line, offered", [
    ("stillframe ca", "capture"), ("stillframe serve --allow-l", "--allow-launch"),
    ("stillframe capture --fr", "--frame --frame-end"), ("stillframe capture --ou", "--output"),
    ("stillframe run -- glxgear", "glxgears"), ("stillframe-client --tok", "--token-file")])
def test_completion(stillframe, tree, line, offered):
    script = ('source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _stillframe "$1" "${!#}";'
              'printf "%s\n" "${COMPREPLY[@]}"')
    result = stillframe.bare("bash", "-c", script,
                             tree / "share/bash-completion/completions" / line.split()[0],
                             *line.split(), env={"PATH": f"{BUILD}/bin:/usr/bin"})
    assert set(offered.split()) <= set(result.stdout.split())


@pytest.mark.sweep
def test_the_packages(stillframe, tree):
    result = stillframe.bare("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", ".",
                             "-D", "CPACK_DEBIAN_COMPRESSION_TYPE=zstd", timeout=400)
    assert result.returncode == 0, result.stdout + result.stderr
    (server,), (client,) = (stillframe.folder.glob(f"{name}_*.deb")
                            for name in ("stillframe", "stillframe-client"))
    needs = stillframe.bare("dpkg-deb", "--field", server, "Depends").stdout
    assert "libssl3" in needs and "qt" not in needs.lower()
    assert "libqt6widgets6" in stillframe.bare("dpkg-deb", "--field", client, "Depends").stdout
    files = stillframe.bare("dpkg-deb", "--contents", client).stdout
    for name in ("stillframe-client.desktop", "stillframe.svg", "mime/packages", "copyright"):
        assert name in files
    result = stillframe.bare("desktop-file-validate",
                             tree / "share/applications/stillframe-client.desktop")
    assert (result.returncode, result.stdout) == (0, "")
