"""Every way of getting GL shows the same draws, with no flag from the user."""

import pytest

from tests.e2e import faithful
from tests.e2e.harness import program

WAYS = [
    "via_libgl", "via_opengl_glx", "via_opengl_egl", "via_glesv2", "via_epoxy", "via_sdl",
    "via_glfw", "via_qt", "with_asan", "lookups",
    *(f"via_dlsym{api}{how}" for api in ("", " --egl") for how in ("", " --get-proc-address")),
    *(f"plugin_host librenderer_{way}.so{scope}" for way in ("linked", "no_plt", "looked_up")
      for scope in ("", " --deepbind", " --deepbind --now")),
]


@pytest.mark.parametrize("way", WAYS)
def test_the_draws_are_seen(stillframe, way):
    name, *arguments = way.split()
    # Mesa never frees some of its memory, and GLFW presents each new window once by itself.
    file = faithful.check_faithful(stillframe, [program(name), *arguments],
                                   env={"ASAN_OPTIONS": "detect_leaks=0"},
                                   toolkit_presents=name == "via_glfw")
    assert faithful.draws_in(stillframe, file) == faithful.TRIANGLE_DRAWS


def test_an_overlay_and_the_wrapper_each_see_every_swap_once(stillframe):
    command = [program("via_opengl_egl")]
    env = {"LD_PRELOAD": str(program("liboverlay.so"))}
    assert "overlay saw 8 swaps" in stillframe.bare(*command, "--frames", 8, env=env).stdout
    faithful.check_faithful(stillframe, command, env)
