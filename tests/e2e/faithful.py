"""The one rule for every test program: its output, status and pixels are the same bare, hooked,
and after a pause and release; and every replay equals the frame that it presented."""

from PIL import Image

FRAMES = 8
CAPTURED = 4  # well clear of the last two frames, in which a program reads its own pixels
TRIANGLE_DRAWS = ["glClear"] + ["glDrawArrays"] * 3


def check_unchanged(stillframe, command, env=None, options=(), status=0):
    """Returns the file of the capture that made the pause."""
    command = [*command, "--frames", FRAMES]
    bare = stillframe.bare(*command, env=env)
    assert bare.returncode == status and bare.stdout, f"the test program fails: {bare.stderr}"

    hooked = stillframe.run(*command, options=options, env=env)
    assert (hooked.wait(), hooked.stdout) == (status, bare.stdout), "hooked"

    paused = stillframe.run(*command, options=["--capture-frame", CAPTURED, *options], env=env)
    file = stillframe.folder / "paused.sfc"
    file.write_bytes(paused.push().bytes("FC/Save.sfc"))
    assert paused.xml("/Process.xml").findtext("Process/State") == "held"
    for request in ("TC?Speed=0", "TC?Speed=1", "FC?Release=1"):
        paused.get(request)
    paused.wait_for_message("capture is still open")
    paused.get("/Shutdown")
    assert (paused.wait(), paused.stdout) == (status, bare.stdout), "after a pause"
    return file


def check_replays(stillframe, file, repeat=100):
    """Returns the replay's picture."""
    result = stillframe("replay", file, "--repeat", repeat, "-o", "replayed.png")
    assert (result.returncode, result.stdout) == (0, "0 pixels differ\n"), result.stderr
    return Image.open(stillframe.folder / "replayed.png").convert("RGB")


def own_picture(stillframe, command, frame, env=None):
    """That frame as the bare program reads it: a check that owes nothing to the wrapper."""
    result = stillframe.bare(*command, "--frames", frame, "--save", "own.ppm", env=env)
    assert result.returncode == 0, result.stderr
    return Image.open(stillframe.folder / "own.ppm").convert("RGB")


def check_same(actual, expected):
    assert actual.size == expected.size
    differing = sum(a != b for a, b in zip(actual.getdata(), expected.getdata()))
    assert differing == 0, "pixels of the replay are not the bare program's"


def check_faithful(stillframe, command, env=None, options=(), toolkit_presents=0):
    """The whole rule. Returns the capture's file."""
    file = check_unchanged(stillframe, command, env, options)
    own = own_picture(stillframe, command, CAPTURED - toolkit_presents, env)
    check_same(check_replays(stillframe, file), own)
    return file


def draws_in(stillframe, file):
    return [call.text for call in
            stillframe.open(file).push().xml("FD/DrawCallList.xml").findall("drawcall/call")]


def check_faithful_if_possible(stillframe, command, complaint):
    """For what newer drivers have dropped. The program must then fail as it does by itself."""
    bare = stillframe.bare(*command, "--frames", 1)
    if bare.returncode == 0:
        check_faithful(stillframe, command)
    else:
        assert complaint in bare.stderr
        assert complaint in stillframe("run", "--port", 0, "--", *command, "--frames", 1).stderr
