"""What the OpenCL tests share."""

import csv
import os
import re
from xml.etree import ElementTree

from tests.e2e.harness import ROOT, STILLFRAME, Server, Stillframe, program

KERNELS = ROOT / "tests" / "programs" / "opencl"
# Probing the drivers has tests of its own, and would double the time of the others.
UNPROBED = "--all-drivers"


def scene(*words):
    return [program("cl_scenes"), *words]


def dispatch(file, kernel, *words):
    return [program("cl_dispatch"), KERNELS / file, kernel, *words]


def line_with(file, words):
    lines = (KERNELS / file).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if words in line)


def findings(result):
    """Each finding's kind, with the lines and the work-items that it names."""
    found = re.findall(r"^([A-Z][\w -]+): .*\n((?:  .*\n)+)", result.stdout, re.M)
    return [(kind, [(int(line), item) for line, item in
                    re.findall(r"line (\d+): work-item \(([\d,]+)\)", witnesses)])
            for kind, witnesses in found]


class ClServer(Server):
    """A route without a leading slash is under /latest/OpenCL/."""

    def request(self, route, method="GET", **options):
        path = route if route.startswith("/") else "/latest/OpenCL/" + route
        return super().request(path, method, **options)

    def stop(self, route):
        """Where that route leaves the work-item: the reason, and the stack's places."""
        reply = ElementTree.fromstring(self.bytes(route))
        return (reply.findtext("Reason"),
                *((frame.get("function"), int(frame.get("line"))) for frame in reply.iter("Frame")))

    def variables(self, arguments=""):
        return {one.get("name"): one.get("value")
                for one in self.xml("FD/Variables.xml?" + arguments).findall("Variable")}


class OpenCl(Stillframe):
    def __init__(self, folder):
        super().__init__(folder, "")
        self.env["OPENCL_VENDOR_PATH"] = os.environ.get("OPENCL_VENDOR_PATH", "")

    def serve(self, *words):
        server = self.start(STILLFRAME, words[0], "--port", 0, *words[1:], kind=ClServer)
        return server.push("FC", "FD", "FP", "LOG")

    def profile(self, command, *options):
        """The ended process, and the rows."""
        result = self("cl-profile", UNPROBED, "-o", "rows.csv", *options, "--", *command)
        with open(self.folder / "rows.csv", newline="") as file:
            return result, list(csv.DictReader(file))

    def check(self, kernel, command, *options):
        return self("cl-check", UNPROBED, "--kernel", kernel, *options, "--", *command)
