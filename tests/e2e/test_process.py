"""Programs that start, fork, end or mark their frames in awkward ways."""

import pytest

from tests.e2e import faithful
from tests.e2e.harness import program


@pytest.mark.parametrize("generations", [1, 3])
def test_a_program_behind_shell_scripts(stillframe, generations):
    script = stillframe.folder / "start"
    script.write_text('#!/bin/sh\necho before\n"$@"\necho "after, with status $?"\n')
    script.chmod(0o755)
    command = [*[script] * generations, program("via_opengl_egl")]
    faithful.check_faithful(stillframe, command)
    server = stillframe.run(*command)
    server.target_pid()
    assert [name.text for name in server.xml("/Process.xml").iter("Name")] == ["via_opengl_egl"]


def test_forks_beside_a_drawing_thread(stillframe):
    file = faithful.check_faithful(stillframe, [program("forking")])
    assert faithful.draws_in(stillframe, file) == faithful.TRIANGLE_DRAWS


def test_gl_calls_from_exit_handlers(stillframe):
    faithful.check_unchanged(stillframe, [program("exit_seven")], status=7)


@pytest.mark.parametrize("runs", [20, pytest.param(200, marks=pytest.mark.sweep)])
def test_the_exit_status_never_varies(stillframe, runs):
    for _ in range(runs):
        assert stillframe.run(program("exit_seven"), "--frames", 1).wait() == 7


@pytest.mark.parametrize("name", ["static_program", "i386/static_program"])
def test_a_program_that_cannot_be_hooked_runs_with_one_message(stillframe, name):
    result = stillframe.run(program(name))
    assert result.wait() == 5
    assert result.stdout.endswith("and running\n")
    messages = [line for line in result.stderr.splitlines() if "Starting web server" not in line]
    assert len(messages) == 1 and "statically linked" in messages[0]


@pytest.mark.parametrize("function, arguments", [
    ("glFlush", []), ("glFinish", ["--finish"]), ("glFlush", ["--framebuffer"])])
def test_a_named_frame_end(stillframe, function, arguments):
    file = faithful.check_unchanged(stillframe, [program("never_swaps"), *arguments],
                                    options=["--frame-end", function])
    assert len(faithful.check_replays(stillframe, file).getcolors(2**24)) > 10
    assert faithful.draws_in(stillframe, file) == ["glClear", "glDrawArrays"]


def test_a_program_that_never_swaps_gets_advice(stillframe):
    result = stillframe("capture", "--frame", 2, "--timeout", 3, "-o", "never.sfc", "--",
                        program("never_swaps"))
    assert result.returncode == 1 and "--frame-end" in result.stderr


def test_a_range_of_draws_across_frames(stillframe):
    command = [program("via_opengl_egl")]
    file = stillframe.capture(*command, options=["--draws", "7-12"])
    assert faithful.draws_in(stillframe, file) == (faithful.TRIANGLE_DRAWS * 3)[6:]
    faithful.check_same(faithful.check_replays(stillframe, file),
                        faithful.own_picture(stillframe, command, 3))


@pytest.mark.parametrize("arguments", [[], ["--end-frames"]], ids=["presents", "marks"])
def test_a_program_asks_for_its_own_capture(stillframe, arguments):
    command = [program("triggers"), "--ask-in", 5, *arguments]
    file = stillframe.capture(*command, options=["--on-trigger"])
    faithful.check_same(faithful.check_replays(stillframe, file),
                        faithful.own_picture(stillframe, command, 6))
    assert faithful.draws_in(stillframe, file) == faithful.TRIANGLE_DRAWS


def test_frames_that_the_program_marks_are_counted(stillframe):
    faithful.check_faithful(stillframe, [program("triggers"), "--end-frames"])
