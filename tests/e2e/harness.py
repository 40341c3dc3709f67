"""Runs the stillframe command and talks to its server, as a user's script would."""

import contextlib
import http.client
import io
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("STILLFRAME_BUILD", ROOT / "build")).resolve()
LINUX_STILLFRAME = BUILD / "bin" / "stillframe"
STILLFRAME_EXE = ROOT / "tests" / "e2e" / "stillframe_exe"
# scripts/windows sets this: the same tests then run stillframe.exe, on 32-bit programs.
WINDOWS = os.environ.get("STILLFRAME_SYSTEM") == "windows"
STILLFRAME = STILLFRAME_EXE if WINDOWS else LINUX_STILLFRAME
PATIENCE = 120  # seconds; only a hang takes this long
WINES_OWN = ("wine", "explorer", "services", "svchost", "rpcss", "plugplay")
ALL_LAYERS = ("TimeControl", "FrameCapture", "FrameDebugger", "FrameProfiler", "Logger")


def program(name):
    """The path of something built from tests/programs."""
    path = BUILD / "tests" / "programs" / name
    if WINDOWS and not path.suffix and not path.is_dir():
        path = path.with_name(f"{name}_32.exe")
    assert path.exists(), f"{path} is not built"
    return path


def copy_of_build(folder, without=()):
    """Copies the command and its libraries there, but for those patterns. Returns the command."""
    shutil.copytree(BUILD / "lib/stillframe", folder / "lib/stillframe", symlinks=True,
                    ignore=shutil.ignore_patterns("simulator", *without))
    (folder / "bin").mkdir()
    return shutil.copy(STILLFRAME, folder / "bin")


def wait_until(condition, what):
    """Returns the first true value of condition()."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


def processes_with(variable):
    """The names of the live processes whose environment has that NAME=VALUE, by PID."""
    found = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if variable.encode() in (folder / "environ").read_bytes().split(b"\0"):
                found[int(folder.name)] = (folder / "comm").read_text().strip()
    return found


def resident_megabytes(pid, line="VmRSS"):
    return int(re.search(rf"{line}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


class Process:
    """A command in a process group of its own. Its output goes to files, which never fill."""

    def __init__(self, words, folder, env):
        self._prefix = Path(env.get("WINEPREFIX", ""))
        self._output = [tempfile.TemporaryFile("a+b") for _ in range(2)]
        self.popen = subprocess.Popen(
            [str(word) for word in words], cwd=folder, env=env, start_new_session=True,
            stdin=subprocess.DEVNULL, stdout=self._output[0], stderr=self._output[1])

    def _read(self, stream):
        file = self._output[stream].fileno()
        return os.pread(file, os.fstat(file).st_size, 0).decode(errors="replace")

    @property
    def stdout(self):
        return self._read(0)

    @property
    def stderr(self):
        return self._read(1)

    @property
    def returncode(self):
        return self.popen.poll()

    def wait(self, timeout=PATIENCE):
        return self.popen.wait(timeout)

    def path_of(self, named):
        """The file that it names so, which may be on one of Wine's drives."""
        if named[1:2] != ":":
            return Path(named)
        return self._prefix / "dosdevices" / named[:2].lower() / named[3:].replace("\\", "/")

    def wait_for_message(self, pattern):
        """Returns the match, once standard error has one."""
        def search():
            ended = self.returncode is not None
            match = re.search(pattern, self.stderr)
            assert match or not ended, f"it ended without saying {pattern}:\n{self.stderr}"
            return match
        return wait_until(search, pattern)

    def close(self, verbose=True):
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.popen.pid, signal.SIGKILL)
        self.popen.wait()
        if verbose:  # shown if the test fails
            print(self.popen.args, self.stderr[-4000:], sep="\n")
        for file in self._output:
            file.close()


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()


class Server(Process):
    """`run`, `serve` or `open`. A route without a leading slash is under /latest/OpenGL/."""

    _token = None

    @property
    def port(self):
        return int(self.wait_for_message(r"Starting web server on port (\d+)\n")[1])

    @property
    def owners_headers(self):
        """Under Wine, stillframe.exe cannot tell that a client is its owner's."""
        self.port
        named = re.search(r"cannot name as yours need the token in (.*)\n", self.stderr)
        if named and not self._token:
            self._token = self.path_of(named[1]).read_text().strip()
        return {"Authorization": f"Bearer {self._token}"} if named else {}

    def signed(self, requests):
        """Those bytes, with the owner's headers in each request."""
        lines = "".join(f"{name}: {value}\r\n" for name, value in self.owners_headers.items())
        return re.sub(rb"HTTP/1\.\d\r\n", lambda line: line[0] + lines.encode(), requests)

    def request(self, route, method="GET", **options):
        options["headers"] = self.owners_headers | options.get("headers", {})
        path = route if route.startswith("/") else "/latest/OpenGL/" + route
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        with contextlib.closing(connection):
            connection.request(method, path, **options)
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())

    def bytes(self, route):
        reply = self.request(route)
        assert reply.status == 200, f"{route}: {reply.text}"
        return reply.body

    def get(self, route):
        return self.bytes(route).decode()

    def xml(self, route):
        return ElementTree.fromstring(self.bytes(route))

    def image(self, route):
        return Image.open(io.BytesIO(self.bytes(route)))

    def error(self, route, status):
        """The message of a request that must fail with that status."""
        reply = self.request(route)
        assert (reply.status, reply.body[:7]) == (status, b"Error: "), f"{route}: {reply}"
        return reply.text

    def push(self, *layers):
        """Pushes those layers, or all."""
        for layer in layers or ALL_LAYERS:
            self.get(f"PushLayer={layer}")
        return self

    def target_pid(self):
        self.get("ShowStack")  # waits for the first API call
        return int(self.xml("/Process.xml").findall("Process/PID")[-1].text)

    def frames(self):
        """How many frames the program has ended. FrameCapture must be pushed."""
        return int(self.xml("FC/Windows.xml").findtext("Frames"))


class Stillframe:
    """Starts commands in one folder. Each method takes `env`, with variables to add."""

    verbose = True
    command = STILLFRAME

    def __init__(self, folder, display):
        self.folder = folder
        self.temporary = Path(tempfile.mkdtemp(prefix="sf-"))  # short, to fit a socket's path
        self.env = {**os.environ, "DISPLAY": display, "HOME": str(folder),
                    "TMPDIR": str(self.temporary), "STARTED_BY_TEST": str(self.temporary),
                    "SDL_AUDIODRIVER": "dummy", "LIBGL_ALWAYS_SOFTWARE": "1"}
        self.env.pop("WAYLAND_DISPLAY", None)
        self.env["XDG_CACHE_HOME"] = str(BUILD / "test-cache")  # so each shader is compiled once
        self.env["OPENCL_VENDOR_PATH"] = "/absent"  # so that no time goes on probing those drivers
        self._cleanup = contextlib.ExitStack()
        self._cleanup.callback(shutil.rmtree, self.temporary, True)  # a janitor may race us

    def on_wine(self, variables):
        self.env.update(variables, STILLFRAME_BUILD=str(BUILD), LC_ALL="C.UTF-8")
        self._cleanup.callback(self._end_programs)
        return self

    def _end_programs(self):
        """Wine gives each a session of its own, which the end of a command does not reach."""
        for pid, name in self.processes().items():
            with contextlib.suppress(ProcessLookupError):
                if not name.startswith(WINES_OWN):
                    os.kill(pid, signal.SIGKILL)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._cleanup.close()

    @property
    def settings_folder(self):
        if self.command == LINUX_STILLFRAME:
            return self.folder / ".config/stillframe"
        return next(Path(self.env["WINEPREFIX"]).glob("drive_c/users/*/AppData/Local/stillframe"))

    def processes(self):
        """Whatever stems from the commands that were started here."""
        return processes_with(f"STARTED_BY_TEST={self.temporary}")

    def start(self, *words, env=None, kind=Process):
        """Starts any command line."""
        process = kind(words, self.folder, {**self.env, **(env or {})})
        self._cleanup.callback(process.close, self.verbose)
        return process

    def bare(self, *words, env=None, timeout=PATIENCE):
        """Runs any command line to its end. The result has returncode, stdout and stderr."""
        process = self.start(*words, env=env)
        process.wait(timeout)
        return process

    def __call__(self, *arguments, **options):
        """Runs `stillframe ARGUMENTS` to its end."""
        return self.bare(self.command, *arguments, **options)

    def run(self, *command, options=(), env=None):
        return self.start(self.command, "run", "--port", 0, *options, "--", *command,
                          env=env, kind=Server)

    def serve(self, *options, env=None):
        return self.start(self.command, "serve", "--port", 0, *options, env=env, kind=Server)

    def open(self, file, options=(), env=None):
        return self.start(self.command, "open", "--port", 0, *options, file, env=env, kind=Server)

    def capture(self, *command, options=("--frame", 3), name="frame.sfc", env=None):
        """Returns the path of the file."""
        result = self("capture", *options, "-o", name, "--", *command, env=env)
        assert result.returncode == 0, result.stderr
        return self.folder / name
