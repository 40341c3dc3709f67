"""Turns declarations and rules into rows of the tables that calls/api.h describes."""

import re
from dataclasses import dataclass

from declarations import Declaration, Function, Headers, members
from rule_file import Rules

SCALARS = {
    "Unsigned": "UINT UINT8 UINT16 UINT32 UINT64 ULONG DWORD WORD BYTE USHORT SIZE_T",
    "Signed": "INT int LONG", "Float": "FLOAT float", "Boolean": "WINBOOL", "Hex": "D3DCOLOR",
    "Result": "HRESULT", "Guid": "IID GUID", "Text": "LPCSTR", "WideText": "LPCWSTR",
    "Pointer": "HANDLE HWND HDC HMONITOR HMODULE LPSTR"}
KINDS = {name: kind for kind, names in SCALARS.items() for name in names.split()}
COMPUTED = ("Upload", "Tokens", "Elements", "UserVertices", "UserIndices")
REPLAYED = ("Replay", "Create", "Draw", "Dispatch", "Clear", "Blit", "Query")


@dataclass
class TypeRow:
    name: str
    kind: str
    size: str
    plain: bool = True  # the same bytes for either bitness
    constants: str = ""
    fields: str = ""
    guid: str = ""


class Model:
    def __init__(self, headers: Headers, rules: Rules):
        self.headers = headers
        self.rules = rules
        self.types = [TypeRow("void", "Void", "1"), TypeRow("BY_STATE", "ByState", "4")]
        self.numbers = {"void": 0, "BY_STATE": 1}

    def add(self, key: str, row: TypeRow) -> int:
        self.numbers[key] = len(self.types)
        self.types.append(row)
        return self.numbers[key]

    def constants(self, names: list[str]) -> str:
        rows = []
        for name in names:
            if not re.search("FORCE_(DWORD|UINT)", name):
                state = re.match("D3D(RS|TSS|SAMP)_", name)
                value = self.ruled(name, "DWORD") if state else 0
                rows.append(f'{{std::uint32_t({name}), "{name}", {value}}}')
        return ", ".join(rows)

    def type(self, name: str) -> int:
        if name in self.numbers:
            return self.numbers[name]
        headers = self.headers
        size = f"sizeof({name})"
        if name in KINDS:
            plain = name != "SIZE_T" and KINDS[name] not in ("Pointer", "Text", "WideText")
            return self.add(name, TypeRow(name, KINDS[name], size, plain))
        if name in headers.vtables:
            return self.add(name, TypeRow(name, "Object", "sizeof(void*)", False,
                                          guid=headers.guids[name]))
        if name in headers.enums:
            return self.add(name, TypeRow(name, "Enum", size,
                                          constants=self.constants(headers.enums[name])))
        if name in headers.structs:
            fields = [(member, self.member(name, member))
                      for member in members(headers.structs[name])]
            rows = ", ".join(f'{{"{one.name}", {number}, offsetof({name}, {one.name}), '
                             f'{one.extent or 1}, {int(one.in_union)}}}' for one, number in fields)
            plain = all(self.types[number].plain for _, number in fields)
            return self.add(name, TypeRow(name, "Struct", size, plain, fields=rows))
        if name in headers.aliases:
            return self.type(headers.aliases[name])
        if name in ("char", "WCHAR", "LARGE_INTEGER"):
            return self.add(name, TypeRow(name, "Unsigned", size))
        raise SystemExit(f"the headers use the unknown type {name}")

    def ruled(self, place: str, base: str) -> int:
        """The type by which the value at that place is shown."""
        rule = self.rules.find("type", place)
        if not rule or rule[0] in (*KINDS, "BY_STATE"):
            return self.type(rule[0] if rule else base)
        key = f"{rule} {base}"
        if key not in self.numbers:
            names = self.headers.enums.get(rule[0]) or [
                macro for macro in self.headers.macros if re.fullmatch(rule[0], macro)]
            self.add(key, TypeRow(rule[0] if rule[0] in self.headers.enums else base,
                                  "Flags" if "flags" in rule else "Enum", f"sizeof({base})",
                                  constants=self.constants(names)))
        return self.numbers[key]

    def member(self, struct: str, member: Declaration) -> int:
        if member.stars:
            return self.type("LPCSTR" if member.base == "char" else "HANDLE")
        return self.ruled(f"{struct}.{member.name}", member.base)

    def parameter(self, method: str, function: Function, one: Declaration, action: str) -> str:
        def row(number: int, passed: str = "Value", length: str = "Fixed", source: int = 0,
                factor: str = "1") -> str:
            return (f'{{"{one.name}", {number}, Pass::{passed}, Length::{length}, {source}, '
                    f'{factor}}}')

        place = f"{method}.{one.name}"
        rule = (self.rules.find("length", place) or [""])[0]
        is_object = one.base in self.headers.vtables
        depth = one.stars + bool(one.extent) - is_object
        if rule == "opaque" or (depth > 0 and action == "Uncaptured" and one.base != "IID"):
            return row(self.type("HANDLE"))
        if depth == 0:
            return row(self.ruled(place, one.base))
        if one.base == "WCHAR":
            return row(self.type("LPCWSTR"))
        if one.base == "void" and not rule:
            if depth == 2 and any(other.base == "IID" for other in function.parameters):
                return row(self.type("IUnknown"), "Out")
            if one.const and action in REPLAYED:
                raise SystemExit(f"rules.txt needs a length for {place}")
            return row(self.type("HANDLE"), "Out" if depth == 2 else "Value")
        number = self.ruled(place, one.base)
        passed = "In" if one.const else "Out"
        names = [other.name for other in function.parameters]
        source, _, factor = rule.partition("*")
        if rule in COMPUTED:
            return row(number, passed, rule)
        if source and not source.isdigit():
            return row(number, passed, "Counted", names.index(source) + 1, factor or "1")
        if not (rule or one.extent or self.types[number].kind in ("Struct", "Guid")) and one.const:
            raise SystemExit(f"rules.txt needs a length for {place}")
        return row(number, passed, factor=rule or one.extent or "1")

    def signature(self, function: Function) -> str:
        """What the machine sees of the function, as template arguments."""
        def machine(base: str, pointer: bool) -> str:
            if not pointer and base in ("float", "FLOAT"):
                return "float"
            if not pointer and base in ("UINT64", "LUID"):
                return "std::uint64_t"
            wide = pointer or not self.types[self.type(base)].plain
            return "void*" if wide else "std::uint32_t"

        return ", ".join([machine(function.result, function.result == "void"), "void*"]
                         + [machine(one.base, one.stars > 0 or bool(one.extent))
                            for one in function.parameters])
