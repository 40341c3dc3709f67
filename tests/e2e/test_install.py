"""The installed tree, its manual and completion, and what the Debian packages hold."""

import gzip
import re

import pytest

from tests.e2e.harness import BUILD, ROOT, program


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
