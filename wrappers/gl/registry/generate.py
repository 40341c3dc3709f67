"""Generates the command tables: generate.py REGISTRY_FOLDER OUTPUT_FOLDER [RULES]."""

import sys
from pathlib import Path

import emit
from model import read_commands, read_enums
from rules import RuleError, apply_rules, settle

HERE = Path(__file__).parent


def generate(registry: Path, output: Path, rules: Path = HERE / "rules.txt") -> None:
    sources = [registry / name for name in ("gl.xml", "glx.xml", "egl.xml")]
    commands = [c for path in [*sources, HERE / "pseudo_commands.xml"] for c in read_commands(path)]
    # Sorted for look-up by name; that puts the pseudo commands, which have no entry, last.
    commands.sort(key=lambda command: command.name)
    apply_rules(commands, rules)
    settle(commands)

    enums = read_enums(sources[0]) + read_enums(sources[2])
    used = {p.group for command in commands for p in [*command.parameters, command.result]}
    groups = sorted(used & {group for enum in enums for group in enum.groups})
    tables = {"names": emit.names_table(commands), "entries": emit.entries_table(commands),
              "enums": emit.enums_table(enums, groups)}
    tables["commands"], tables["parameters"] = emit.descriptor_tables(commands, groups)

    output.mkdir(parents=True, exist_ok=True)
    for name, lines in tables.items():
        path, text = output / f"gl_{name}.inc", "\n".join(lines) + "\n"
        # An untouched file spares the build everything that includes it.
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    try:
        generate(*map(Path, sys.argv[1:]))
    except RuleError as error:
        sys.exit(f"error: {error}")
