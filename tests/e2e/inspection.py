"""Reads the replies about what a draw uses, for the test_inspection files."""

import csv

import pytest

from tests.e2e.harness import program


@pytest.fixture(scope="module", params=[(), ("--es",)], ids=["core", "es"])
def modern(module_stillframe, request):
    """Serves known_state, whose header says what each draw is."""
    name = f"modern{len(request.param)}.sfc"
    capture = module_stillframe.capture(program("known_state"), *request.param, name=name)
    return module_stillframe.open(capture).push()


@pytest.fixture(scope="module")
def fixed(module_stillframe):
    """Serves known_fixed_state."""
    capture = module_stillframe.capture(program("known_fixed_state"), name="fixed.sfc")
    return module_stillframe.open(capture).push()


def values(parent):
    return {value.get("name"): value.text for value in parent.findall("Value")}


def groups(parent):
    return {group.get("name"): values(group) for group in parent.findall("Group")}


def stage(server, route):
    return server.xml("FD/Pipeline/" + route).find("Stage")


def resources(server, query=""):
    """By label, or else by id."""
    return {resource.findtext("Label") or resource.get("id"): resource
            for resource in server.xml("FD/Resources.xml" + query).findall("Resource")}


def id_of(server, label):
    return resources(server)[label].get("id")


def table(server, route):
    """The columns of a CSV, as numbers."""
    header, *rows = csv.reader(server.get(route).splitlines())
    return {name: [float(row[at]) for row in rows] for at, name in enumerate(header)}
