"""Reads the replies about why a picture is wrong."""

import pytest

from tests.e2e.harness import program


def serve(stillframe, name, *arguments, options=()):
    file = "-".join((name, *arguments)) + ".sfc"
    capture = stillframe.capture(program(name), *arguments, name=file,
                                 options=("--frame", 3, *options))
    return stillframe.open(capture).push()


@pytest.fixture(scope="module", params=[(), ("--es",)], ids=["core", "es"])
def fates(module_stillframe, request):
    """Serves known_fragments, whose header says what each draw is."""
    return serve(module_stillframe, "known_fragments", *request.param)


@pytest.fixture(scope="module")
def fixed_fates(module_stillframe):
    return serve(module_stillframe, "known_fixed_fragments")


def history(server, x, y, more=""):
    events = server.xml(f"FD/PixelHistory.xml?x={x}&y={y}{more}").findall("Event")
    return {int(event.get("draw")): event for event in events}


def numbers(element, names="r g b a"):
    return pytest.approx([float(element.get(name)) for name in names.split()], abs=0.003)


def findings(server):
    """Each one, by draw."""
    return sorted([(int(one.get("draw")), one.get("severity"), one.get("kind"), one.get("cause"))
                   for one in server.xml("FD/Advice.xml?all=1").findall("Finding")],
                  key=lambda finding: finding[0])


def colors(server, route):
    """How many pixels have each colour."""
    return {color: count for count, color in server.image(route).convert("RGB").getcolors(1 << 24)}


def differing(server):
    return int(server.xml("FC/Fidelity.xml").findtext("DifferingPixels"))
