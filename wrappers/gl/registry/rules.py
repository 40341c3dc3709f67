"""Applies rules.txt to the registry's commands, and refuses rules or commands left hanging."""

import re
from pathlib import Path

from model import Command, Parameter


class RuleError(Exception):
    pass


def counted_length(command: Command, parameter: Parameter) -> tuple[int, int] | None:
    """The position of the counting parameter (-1 if the length is fixed) and its multiplier."""
    if parameter.length.isdigit():
        return -1, int(parameter.length)
    match = re.fullmatch(r"(\w+)(?:\*(\d+))?", parameter.length)
    counters = [other.name if other.pointers == 0 else "" for other in command.parameters]
    if match and match[1] in counters:
        return counters.index(match[1]), int(match[2] or 1)
    return None


def apply_to_parameter(parameter: Parameter, key: str, value: str) -> None:
    if key == "len":
        parameter.length, parameter.data = value, "Value"
    elif key in ("data", "role", "group"):
        setattr(parameter, key, value)
    elif key == "class":
        parameter.name_class = value
    else:
        raise RuleError(f"'{key}' is not something that a parameter has")


def apply_directive(command: Command, directive: str) -> bool:
    """Returns whether the directive found something to act on."""
    if directive.startswith("+"):
        command.flags.add(directive[1:])
    elif directive.startswith("-"):
        command.flags.discard(directive[1:])
    elif re.match("(action|purpose|given|components)=", directive):
        setattr(command, *directive.split("="))
    else:
        pattern, _, assignment = directive.partition(":")
        key, _, value = assignment.partition("=")
        # Roles describe values, and data rules pointers, though both may go by one name.
        matches = [p for p in [*command.parameters, command.result] if re.fullmatch(pattern, p.name)
                   and not (key == "role" and p.pointers and value == "Count")
                   and not (key in ("data", "len") and not p.pointers)]
        for parameter in matches:
            apply_to_parameter(parameter, key, value)
        return bool(matches)
    return True


def read_rules(path: Path) -> list[tuple[list[str], list[str]]]:
    text = re.sub(r"#.*", "", path.read_text(encoding="utf-8"))
    rules = []
    for rule in re.split(r"\n(?=\S)", text):
        if rule.strip():
            patterns, _, directives = rule.partition("=>")
            rules.append((patterns.split(), directives.split()))
    return rules


def apply_rules(commands: list[Command], path: Path) -> None:
    for patterns, directives in read_rules(path):
        chosen = []
        for pattern in patterns:
            matcher = re.compile(pattern)
            found = [c for c in commands if matcher.fullmatch(c.name) or matcher.fullmatch(c.stem)]
            if not found:
                raise RuleError(f"{path.name}: no command matches '{pattern}'")
            chosen += found
        for directive in directives:
            if not [command for command in chosen if apply_directive(command, directive)]:
                raise RuleError(f"{path.name}: '{directive}' matches nothing in {patterns}")


def settle(commands: list[Command]) -> None:
    """Gives each pointer that no rule covered its default, and marks unknown extensions."""
    core = {command.name for command in commands if command.core}
    for command in commands:
        for parameter in command.parameters:
            if parameter.pointers and parameter.data == "Value":
                parameter.data = default_data(command, parameter)
        known = {"Known", "Inert", "WindowSystem", "Pseudo"} & command.flags
        if not (known or command.core or command.alias in core):
            command.flags.add("Foreign")
        command.flags.discard("Known")
        unsized = [p.name for p in command.parameters if p.data in ("Unknown", "Output")]
        if unsized and not {"Inert", "WindowSystem"} & command.flags and command.action == "None":
            if command.core:
                raise RuleError(f"{command.name} has no rule for '{unsized[0]}'")
            command.flags.add("Uncapturable")
        if {"Foreign", "Uncapturable"} & command.flags:
            command.flags.add("Tracked")


def default_data(command: Command, parameter: Parameter) -> str:
    if not parameter.const:
        return "Output"
    if parameter.pointers == 1 and parameter.scalar == "Char":
        return "String"
    if parameter.pointers == 1 and counted_length(command, parameter):
        return "Counted"
    return "Unknown"
