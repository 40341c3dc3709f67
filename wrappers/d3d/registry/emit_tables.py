"""Writes the tables of calls/api.h. Usage: emit_tables.py COMPILER FOLDER"""

import re
import sys
from pathlib import Path

from declarations import Headers
from rule_file import Rules
from table_rows import Model

HERE = Path(__file__).parent


def array(rows: list[str], element: str, name: str, items: str) -> str:
    """Defines the array if it has items, and returns what initialises a span of it."""
    if items:
        rows.append(f"const {element} {name}[] = {{{items}}};")
    return name if items else "{}"


def main(compiler: str, folder: Path) -> None:
    headers = Headers(compiler, HERE / "pseudo_calls.txt")
    rules = Rules(HERE / "rules.txt")
    model = Model(headers, rules)
    arrays: list[str] = []
    ids: list[str] = []
    families: list[str] = []
    methods, hooks = [], []
    hooked = set()
    for kind, base, *suffixes in rules.all("family"):
        versions = [base + suffix for suffix in ["", *suffixes]]
        hooked.update(versions)
        slots = {version: len(headers.methods(version)) for version in versions}
        numbers = {version: model.type(version) if version in headers.guids else 0
                   for version in versions}
        listed = array(arrays, "Version", f"versionsOf{base}",
                       ", ".join(f"{{{numbers[one]}, {slots[one]}}}" for one in versions))
        first = len(ids)
        for slot, function in enumerate(headers.methods(versions[-1])):
            name = f"{base}::{function.name}"
            action = (rules.find("action", name) or ["Replay"])[0]
            parameters = array(arrays, "Parameter", f"parameters{len(ids)}", ", ".join(
                model.parameter(name, function, one, action) for one in function.parameters))
            declarer = next(numbers[one] for one in versions if slot < slots[one])
            signature = model.signature(function)
            shown = function.name if base == "Stillframe" else name
            traits = " | ".join(f"bitOf(Trait::{rule[2]})" for rule in rules.each("trait", name))
            methods.append(f'{{"{shown}", {len(families)}, {slot}, {declarer}, Action::{action}, '
                           f'{traits or 0}, {model.type(function.result)}, {parameters}, '
                           f'invoke<{signature}>}},')
            hooks.append(f"reinterpret_cast<void*>(hook<{len(ids)}, {signature}>),")
            ids.append(f"{base}_{function.name}")
        generation = (rules.find("generation", base) or ["0"])[0]
        families.append(f'{{"{base}", ObjectClass::{kind}, {generation}, {first}, {listed}}},')
    unhooked = [f'{{"{name}", {guid}}},' for name, guid in headers.guids.items()
                if re.match("I(D3D|DXGI|Direct3D)", name) and name not in hooked
                and not rules.matches("harmless", name)]
    rules.check()

    types = [f'{{"{row.name}", Kind::{row.kind}, {row.size}, {int(row.plain)}, '
             f'{array(arrays, "Constant", f"constants{number}", row.constants)}, '
             f'{array(arrays, "Field", f"fields{number}", row.fields)}, {row.guid or "{}"}}},'
             for number, row in enumerate(model.types)]
    folder.mkdir(parents=True, exist_ok=True)
    for file, lines in {
            "ids": [f"{name}," for name in ids], "hooks": hooks,
            "tables": [*arrays, "const Type typeTable[] = {", *types, "};",
                       "const Method methodTable[] = {", *methods, "};",
                       "const Family familyTable[] = {", *families, "};",
                       "const NamedGuid unhookedTable[] = {", *unhooked, "};"]}.items():
        path, text = folder / f"d3d_{file}.inc", "\n".join(lines) + "\n"
        if not path.exists() or path.read_text() != text:  # so that little is built again
            path.write_text(text)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
