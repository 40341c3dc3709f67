"""An exported frame builds without a warning, and draws what the bare program drew."""

import os
import shutil

import pytest
from PIL import Image

from tests.e2e import faithful, test_scenes, vulkan
from tests.e2e.harness import program
from tests.e2e.test_users_text import AWKWARD

# What an export lacks, and the word by which it must say so.
NAMED = {"kept_samples": "samples", "rays": "own driver", "moving_rays": "own driver",
         "descriptor_buffer": "own driver", "bindless_handle": "handles",
         "pixel_operations": "glAccum"}
# The rest is left to -m sweep.
IN_CI = {"client_arrays", "display_lists", "old_multisample_surface", "pixel_buffers",
         "uniform_buffers", "shared_upload", "secondaries", "dynamic_rendering", "addresses"}


def built(stillframe, file, status=0, flags="-Wall -Werror"):
    """Returns what `export` said."""
    result = stillframe("export", file, "-o", "out")
    assert result.returncode == status, result.stderr
    made = stillframe.bare("make", "-C", "out", f"CFLAGS={flags}")
    assert made.returncode == 0, made.stderr
    return result.stderr


def drawn(stillframe, env=None):
    result = stillframe.bare("out/frame", "out.ppm", env={"DISPLAY": ""} | (env or {}))
    assert result.returncode == 0, result.stderr
    assert not vulkan.complaints(result)
    return Image.open(stillframe.folder / "out.ppm").convert("RGB")


def check_scene(stillframe, command, frame, options=()):
    file = stillframe.capture(*command, options=["--frame", frame, *options])
    said = stillframe("export", file, "-o", "out").stderr
    if "not exported" in said:
        assert NAMED[command[1]] in built(stillframe, file, status=1)
        drawn(stillframe)
    else:
        built(stillframe, file)
        faithful.check_same(drawn(stillframe), faithful.own_picture(stillframe, command, frame))


def chosen(names):
    """Each is a name, or has marks already."""
    cases = [one if hasattr(one, "values") else pytest.param(one) for one in names]
    return [pytest.param(*one.values,
                         marks=[*one.marks, *[pytest.mark.sweep] * (one.values[0] not in IN_CI)])
            for one in cases]


@pytest.mark.parametrize("frame", [1, 4])
@pytest.mark.parametrize("name", chosen(test_scenes.NAMES))
def test_opengl_scene(stillframe, name, frame):
    check_scene(stillframe, [test_scenes.SCENES, name], frame)


@pytest.mark.parametrize("frame", [1, 4])
@pytest.mark.parametrize("name", chosen(vulkan.NAMES))
def test_vulkan_scene(stillframe, name, frame):
    check_scene(stillframe, [vulkan.SCENES, name, *vulkan.SMALL], frame, vulkan.OFFSCREEN)


def test_vulkan_is_valid_and_its_shaders_can_be_read(stillframe):
    built(stillframe, stillframe.capture("vkcube"), flags="-Wall -Wextra -Werror -O2 "
          "-Wno-missing-field-initializers")
    assert len(drawn(stillframe, vulkan.VALIDATED).getcolors(1 << 24)) > 100
    texts = [file.read_text() for file in (stillframe.folder / "out/shaders").iterdir()]
    assert len(texts) == 2 and all("OpEntryPoint" in text for text in texts)


def test_it_reads_as_the_program_does(stillframe):
    built(stillframe, stillframe.capture(program("changing_state")))
    code = (stillframe.folder / "out/frame.c").read_text()
    for line in ("glBindTexture(GL_TEXTURE_2D, texture_secret_skin);", "glDepthFunc(GL_GEQUAL);",
                 "static void pass_secret_level(void) {"):
        assert line in code
    assert "A secret" in next((stillframe.folder / "out/shaders").glob("*.frag")).read_text()
    assert "stillframe" not in stillframe.bare("ldd", "out/frame").stdout
    # The frame clears its window, so the picture before it must not show.
    for file in (stillframe.folder / "out/data").glob("window*"):
        file.write_bytes(os.urandom(file.stat().st_size))
    faithful.check_same(drawn(stillframe),
                        faithful.own_picture(stillframe, [program("changing_state")], 3))


def test_users_text_stays_text(stillframe):
    text = AWKWARD + "\\ ??/ $(shell touch ran) \u202e"
    copy = shutil.copy(program("awkward_text"), stillframe.folder / AWKWARD)
    built(stillframe, stillframe.capture(copy, "--text", text))
    drawn(stillframe)
    assert "evil" in (stillframe.folder / "out/frame.c").read_text()
    assert not (stillframe.folder / "out/ran").exists()


def test_only_an_earlier_export_is_replaced(stillframe):
    file = stillframe.capture(program("known_areas"))
    built(stillframe, file)
    built(stillframe, file)
    for name in ("notes.txt", "frame.c"):
        with open(stillframe.folder / "out" / name, "a") as own:
            own.write("mine")
        result = stillframe("export", file, "-o", "out")
        assert result.returncode == 1 and f"holds {name}" in result.stderr
        assert (stillframe.folder / "out" / name).read_text().endswith("mine")
        (stillframe.folder / "out" / name).unlink()
    assert "is a file" in stillframe("export", file, "-o", file).stderr


def test_the_routes_give_the_same_files(stillframe):
    file = stillframe.capture(program("known_areas"))
    stillframe("export", file, "-o", "out")
    server = stillframe.open(file).push("FC")
    names = [one.text for one in server.xml("FC/Export.xml").findall("File")]
    assert {"frame.c", "Makefile"} < set(names)
    for name in names:
        assert server.bytes(f"FC/ExportedFile?name={name.replace('/', '%2F')}") == \
            (stillframe.folder / "out" / name).read_bytes()
    assert "lists" in server.error("FC/ExportedFile?name=..%2Fframe.sfc", 400)
