"""Reads the functions, handles and constants that the Khronos OpenCL headers declare."""

import re
from dataclasses import dataclass
from pathlib import Path

HEADERS = ("cl.h", "cl_gl.h", "cl_egl.h", "cl_ext.h")
# These sections of cl.h hold small numbers, which other sections use too.
OWN_GROUPS = {"cl_bool": "cl_bool", "command execution status": "execution_status"}


@dataclass(frozen=True)
class Declaration:
    type: str  # without const and stars
    stars: int
    const: bool
    name: str


@dataclass(frozen=True)
class Function:
    name: str
    result: Declaration
    parameters: list[Declaration]


def declaration(text: str) -> Declaration:
    if callback := re.search(r"\(\s*CL_CALLBACK\s*\*\s*(\w+)", text):
        return Declaration("callback", 1, False, callback[1])
    words = [word for word in re.findall(r"\w+", text) if word != "const"]
    return Declaration(words[0], text.count("*") + text.count("["), "const" in text.split(),
                       words[-1])


def function(result: str, name: str, parameters: str) -> Function:
    flat = re.sub(r"\)\s*\([^()]*\)", ")", parameters)  # drops a callback's own parameters
    listed = [] if flat.strip() == "void" else flat.split(",")
    return Function(name, declaration(result + " result"), [declaration(one) for one in listed])


def number(text: str) -> int | None:
    text = re.sub(r"\(cl_\w+\)|[()\s]", "", text)
    if shift := re.fullmatch(r"1<<(\d+)", text):
        return 1 << int(shift[1])
    return int(text, 0) if re.fullmatch(r"-?(0|[1-9]\d*|0x[0-9A-Fa-f]+)", text) else None


class Headers:
    def __init__(self, folder: Path) -> None:
        texts = [(folder / name).read_text() for name in HEADERS]
        code = re.sub(r"/\*.*?\*/|//[^\n]*", " ", "\n".join(texts), flags=re.S)
        self.handles = set(re.findall(r"typedef\s+struct\s+\w+\s*\*\s*(\w+);", code))
        self.aliases = {name: base for base, name in re.findall(r"typedef\s+(\w+)\s+(\w+);", code)}
        found = re.findall(r"extern\s+CL_API_ENTRY\s+(?:CL_\w+\s+)?([\w\s*]+?)\s*CL_API_CALL\s+"
                           r"(\w+)\s*\(([^;]*)\)\s*(?:CL_\w+\s*)?;", code)
        self.functions = list({entry[1]: function(*entry) for entry in found}.values())

        table = (folder / "cl_icd.h").read_text().split("struct _cl_icd_dispatch")[-1]
        self.dispatched = set(re.findall(r"\b(cl[A-Z][A-Za-z0-9]+)\s*;", table))

        self.groups: dict[str, dict[int, str]] = {"errors": {0: "CL_SUCCESS"}, "names": {}}
        self.bitfields: set[str] = set()
        for text in texts:
            self.read_constants(text, core=text is texts[0])

    def read_constants(self, text: str, core: bool) -> None:
        group = None
        for line in text.splitlines():
            if core and (section := re.fullmatch(r"/\* (\w[\w ]+?)( - bitfield)? \*/", line)):
                group = section[1].split()[0] if section[2] else OWN_GROUPS.get(section[1])
                if group and section[2]:
                    self.bitfields.add(group)
            define = re.match(r"#define\s+(CL_\w+)\s+([^/]+)", line)
            value = number(define[2]) if define else None
            if not define or value is None:
                continue
            shared = 0x900 <= value <= 0xFFFFF and "<<" not in line
            if chosen := group or ("errors" if value < 0 else "names" if shared else None):
                self.groups.setdefault(chosen, {}).setdefault(value, define[1])

    def base(self, name: str) -> str:
        while name in self.aliases and name != "cl_bitfield":
            name = self.aliases[name]
        return name
