"""Reads the interfaces, structures and constants of MinGW's Direct3D headers, seen as C."""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

SOURCE = """
#define INITGUID
#define WIN32_LEAN_AND_MEAN
#include <d3d9.h>
#include <d3d11_4.h>
#include <d3d11sdklayers.h>
#include <dxgi1_6.h>
"""


@dataclass
class Declaration:
    """A parameter or a member."""
    name: str
    base: str
    stars: int = 0
    const: bool = False  # what it points to
    extent: str = ""  # of an array, as a C expression
    in_union: bool = False


@dataclass
class Function:
    name: str
    result: str
    parameters: list[Declaration]


def declaration(text: str) -> Declaration:
    extent = "*".join(f"({size})" for size in re.findall(r"\[(.*?)\]", text))
    text = re.sub(r"\[.*?\]|\b(struct|enum|__extension__)\b", " ", text)
    *base, name = [word for word in re.findall(r"\w+", text) if word != "const"]
    if not base:  # a parameter without a name
        base, name = [name], "data"
    return Declaration(name, " ".join(base), text.count("*"), "const" in text.split("*")[0]
                       or bool(re.search(r"\*\s*const\s*\*", text)), extent)


def members(body: str, in_union: bool = False) -> list[Declaration]:
    # Of a matrix, only the array is kept.
    body = re.sub(r"(__extension__\s+)?struct\s*{[^{}]*}\s*;", "", body)
    if union := re.search(r"(?:__extension__\s+)?union\s*{([^{}]*)}\s*;", body):
        inner = members(union[1], union[1].count(";") > 1)
        return members(body[:union.start()]) + inner + members(body[union.end():])
    found = []
    for statement in filter(str.strip, body.split(";")):
        first, *more = statement.split(",")
        found.append(declaration(first))
        found[-1].in_union = in_union
        found += [declaration(f"{found[-1].base} {name}") for name in more]
    return found


class Headers:
    def __init__(self, compiler: str, extra: Path):
        def preprocess(*options: str) -> str:
            return subprocess.run([compiler, "-E", "-P", "-xc", *options, "-"], input=SOURCE,
                                  stdout=subprocess.PIPE, text=True, check=True).stdout

        self.text = (preprocess().replace("__attribute__((__stdcall__))", "")
                     + re.sub(r"//.*", "", extra.read_text()))
        self.macros = sorted(re.findall(r"^#define (\w+) \S", preprocess("-dM"), re.M))
        self.aliases = {new: old for old, new in re.findall(r"typedef (\w+) (\w+);", self.text)}
        self.guids = dict(re.findall(r"GUID [^=;]*? IID_(\w+) = ({.*?} *});", self.text))
        self.enums = {name: re.findall(r"(?:^|,)\s*([A-Za-z]\w*)\s*(?==|,|$)", body) for body, name
                      in re.findall(r"typedef\s+enum\s*\w*\s*{([^}]*)}\s*(\w+)", self.text)}
        nested = r"(?:[^{}]|{(?:[^{}]|{[^{}]*})*})*"
        self.structs = {name: body for body, name in
                        re.findall(rf"typedef\s+struct\s*\w*\s*{{({nested})}}\s*(\w+)", self.text)}
        self.vtables = dict(re.findall(r"struct (\w+)Vtbl\s*{([^}]*)}", self.text))

    def methods(self, interface: str) -> list[Function]:
        """In the order of the vtable, without the parameter for the object itself."""
        return [Function(name, " ".join(result.split()),
                         [declaration(text) for text in parameters.split(",")[1:]])
                for result, name, parameters in
                re.findall(r"([^;()]+?)\(\s*\*(\w+)\)\s*\((.*?)\)\s*;", self.vtables[interface],
                           re.S)]
