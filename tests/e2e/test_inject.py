"""`stillframe serve --allow-launch`: clients start programs, follow them and end them."""

import signal
from urllib.parse import quote

import pytest

from tests.e2e.harness import program, wait_until


@pytest.fixture
def server(stillframe):
    server = stillframe.serve("--allow-launch")
    yield server
    server.popen.send_signal(signal.SIGTERM)
    assert server.wait() == 0 and not stillframe.processes()
    assert not list(stillframe.temporary.iterdir())


def inject(server, app, **arguments):
    query = "".join(f"&{name}={quote(str(value))}" for name, value in arguments.items())
    return int(server.xml(f"/inject?app={quote(str(app))}{query}").findtext("PID"))


def ended(server, pid):
    return wait_until(lambda: server.xml("/Launched.xml").findall(
        f"Program[PID='{pid}'][Running='FALSE']"), "the program to end")[0]


def test_no_shell_takes_part(server, stillframe):
    pid = inject(server, "printf", args=r"""[%s] ;touch a $(touch b) * 'c  d' "e\"f" g\ h ''""")
    assert ended(server, pid).findtext("Status") == "0"
    expected = '[;touch][a][$(touch][b)][*][c  d][e"f][g h][]'
    wait_until(lambda: server.get(f"/LaunchedOutput.txt={pid}") == expected, "the output")
    assert not list(stillframe.folder.glob("[!.]*"))


def test_the_folder_the_variables_and_the_status(server):
    pid = inject(server, "sh", args="""-c 'echo "$A,$PWD"; exit 3'""", env="A='b c'", cwd="/usr")
    assert ended(server, pid).findtext("Ending") == "exited with status 3"
    wait_until(lambda: server.get(f"/LaunchedOutput.txt={pid}") == "b c,/usr\n", "the output")


@pytest.mark.parametrize("given, expected",
                         [("DXVK_DEBUG=hang", "hang"), ("DXVK_DEBUG=", "markers")])
def test_a_variable_that_is_no_list_keeps_the_value_given(server, given, expected):
    pid = inject(server, "printenv", args="DXVK_DEBUG", env=given)
    assert wait_until(lambda: server.get(f"/LaunchedOutput.txt={pid}"),
                      "the output") == expected + "\n"


def test_each_program_has_its_own_plan_and_ends_alone(server, stillframe):
    pids = [inject(server, program("known_areas"), frame=frame) for frame in (2, 5)]
    wait_until(lambda: [one.text for pid in pids for one in server.xml("/Process.xml").findall(
        f"Process[PID='{pid}']/CapturedFrame")] == ["2", "5"], "both captures")
    server.get(f"/Close={pids[0]}")
    assert pids[0] not in stillframe.processes() and server.target_pid() == pids[1]
    assert server.push("FC").xml("FC/Fidelity.xml").findtext("DifferingPixels") == "0"
    server.error(f"/Close={pids[0]}", 404)


def test_what_cannot_be_launched(server):
    assert "no-such-program" in server.error("/inject?app=no-such-program", 422)
    assert "no-such-folder" in server.error("/inject?app=true&cwd=no-such-folder", 422)
    assert "quotes" in server.error("/inject?app=true&args='a", 400)
    assert "cannot be hooked" in server.error("/inject?app=true&api=Metal", 400)
    for query in ("args=a", "app=", "app=true&env=A", "app=tr%00ue", "app=true&frame=0"):
        server.error("/inject?" + query, 400)
    assert not server.xml("/Launched.xml").findall("Program")
