"""Writes the tables of OpenCL's functions and constants. Usage: write_tables.py HEADERS OUTPUT"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

from headers import Declaration, Function, Headers

# The loader's way into a driver, which no program calls.
SKIPPED = {"clIcdGetPlatformIDsKHR"}
# What the headers of 2023.02 have. Later ones only add to it.
FEWEST = {"core functions": 133, "extension functions": 50, "errors": 60, "names of enums": 400}
KINDS = {"cl_context": "Context", "cl_command_queue": "Queue", "cl_mem": "Buffer",
         "cl_program": "Program", "cl_kernel": "Kernel", "cl_event": "Event",
         "cl_sampler": "Sampler", "cl_device_id": "Device",
         "cl_command_buffer_khr": "CommandBuffer", "cl_semaphore_khr": "Semaphore"}
GROUP_ALIASES = {"cl_svm_mem_flags": "cl_mem_flags"}
GROUPS_BY_NAME = {"execution_status": "execution_status",
                  "command_exec_callback_type": "execution_status"}
DATA_SIZES = {"param_value": "param_value_size", "arg_value": "arg_size",
              "pattern": "pattern_size", "spec_value": "spec_size"}
# Of the functions that enqueue; the first that matches counts. See Work in hooks/functions.h.
WORKS = {"Untimed": "Marker|Barrier|Semaphore|Free|Advise", "Read": "Read",
         "Copy": "Write|Copy|Fill|Memcpy|Memset", "Other": ""}
PROVISIONAL = {"CommandBuffer": "clCommand", "MutableDispatch": "clUpdateMutableCommands",
               "None": ""}
BRINGS_CONTENTS = "From|Properties|Import"


@dataclass
class Rule:
    """How to keep and show one parameter; see Parameter in hooks/functions.h."""
    form: str
    size: str = "sizeof(void*)"
    group: str = "names"
    length: str = "None"
    count: int = 0
    output: bool = False


def value_rule(headers: Headers, value: Declaration) -> Rule:
    size = f"sizeof({value.type})"
    group = GROUPS_BY_NAME.get(value.name) or GROUP_ALIASES.get(value.type, value.type)
    base = headers.base(value.type)
    if value.type in headers.handles:
        return Rule("Object")
    if group in headers.groups:
        return Rule("Bits" if group in headers.bitfields else "Enum", size, group)
    if value.type in ("cl_int", "cl_GLint"):
        return Rule("Signed", size)
    if value.type in ("cl_uint", "size_t", "cl_ulong", "cl_GLuint"):
        return Rule("Unsigned", size)
    return Rule("Enum" if base == "cl_uint" else "Address", size)


def pointer_rule(headers: Headers, function: Function, position: int) -> Rule:
    value = function.parameters[position]
    names = [parameter.name for parameter in function.parameters]
    counts = [at for at, other in enumerate(function.parameters[:position])
              if not other.stars and re.match(r"num_|count$|work_dim$", other.name)]
    if DATA_SIZES.get(value.name) in names:
        return Rule("Data", "1", length="Counted", count=names.index(DATA_SIZES[value.name]),
                    output=not value.const)
    if value.name == "buffer_create_info":
        return Rule("Unsigned", length="Fixed", count=2)
    if value.stars > 1 or value.type in ("void", "callback", "unsigned"):
        return Rule("Address")
    if value.type == "char":
        return Rule("Text", "1", length="Terminated")
    if value.type == "cl_image_format":
        return Rule("Enum", "4", length="Fixed", count=2) if value.const else Rule("Address")
    if value.type == "cl_image_desc":
        return Rule("Tagged", length="Fixed", count=7)
    if "_properties" in value.type and value.const:
        return Rule("Properties", f"sizeof({value.type})", length="Terminated")
    rule = value_rule(headers, value)
    rule.output = not value.const
    single = rule.output and (value.name == "event" or value.type not in headers.handles)
    if rule.form == "Address" or value.name in ("binary_status", "old_properties"):
        return Rule("Address")
    if single or re.search(r"origin|region|(src|dst|host|buffer)_offset", value.name):
        rule.length, rule.count = "Fixed", 1 if single else 3
    elif counts:
        rule.length, rule.count = "Counted", counts[-1]
    else:
        return Rule("Address")
    return rule


def result_rule(headers: Headers, result: Declaration) -> Rule:
    if result.stars:
        return Rule("Address")
    if result.type == "void":
        return Rule("Nothing")
    return Rule("Enum", "4", "errors") if result.type == "cl_int" else value_rule(headers, result)


def lifetime(function: Function) -> str:
    """What the function does to which kind of object."""
    if not function.result.stars and function.result.type in KINDS:
        kind = KINDS[function.result.type]
        if kind == "Buffer" and re.search("Image|Texture|Renderbuffer", function.name):
            kind = "Image"
        return f"Effect::Creates, Kind::{'Pipe' if 'Pipe' in function.name else kind}"
    change = re.match("cl(Retain|Release)", function.name)
    if change and function.parameters[0].type in KINDS:
        return f"Effect::{change[1]}s, Kind::{KINDS[function.parameters[0].type]}"
    return "Effect::None, Kind::Context"


def function_row(headers: Headers, function: Function) -> str:
    def row(name: str, rule: Rule) -> str:
        group = list(headers.groups).index(rule.group)
        return (f'{{"{name}", Form::{rule.form}, {rule.size}, {group}, Length::{rule.length}, '
                f"{rule.count}, {str(rule.output).lower()}}}")

    def where(pattern: str, stars: int) -> int:
        return next((at for at, value in enumerate(function.parameters)
                     if re.fullmatch(pattern, f"{value.type} {value.name}")
                     and value.stars == stars), -1)

    def named(*names: str) -> int:
        return next((at for at, value in enumerate(function.parameters) if value.name in names), -1)

    event = where("cl_event event", 1)
    work = "None"
    if function.name.startswith("clEnqueue") and event >= 0:
        work = next(kind for kind, pattern in WORKS.items() if re.search(pattern, function.name))
    provisional = next(kind for kind, start in PROVISIONAL.items()
                       if function.name.startswith(start))
    brings_contents = str(bool(re.search(BRINGS_CONTENTS, function.name))).lower()
    rows = [row(value.name, pointer_rule(headers, function, at) if value.stars
                else value_rule(headers, value)) for at, value in enumerate(function.parameters)]
    places = [where("cl_int errcode_ret", 1), event,
              where("cl_event event_wait_list", 1), where(r"cl_bool blocking\w*", 0),
              where(r"size_t param_value_size_ret|cl_uint num_\w+", 1), named("size"),
              named("region"), named("image", "src_image", "dst_image")]
    return (f'{{"{function.name}", {row("", result_rule(headers, function.result))}, '
            f"{lifetime(function)}, {brings_contents}, Work::{work}, "
            f"Provisional::{provisional}, "
            f"{', '.join(map(str, places))}, {len(rows)}, {{{{{', '.join(rows)}}}}}}},")


def main() -> None:
    headers = Headers(Path(sys.argv[1]))
    functions = [one for one in headers.functions if one.name not in SKIPPED]
    missing = {name for name in headers.dispatched - {one.name for one in functions}
               if not re.search("D3D|DX9", name)}
    if missing:
        sys.exit(f"The headers' declarations of {sorted(missing)} were not understood.")
    core = sum(one.name in headers.dispatched for one in functions)
    found = (core, len(functions) - core, len(headers.groups["errors"]),
             len(headers.groups["names"]))
    for (what, fewest), count in zip(FEWEST.items(), found):
        if count < fewest:
            sys.exit(f"Only {count} {what} were found in {sys.argv[1]}, and OpenCL 3.0 has at "
                     f"least {fewest}. Use the Khronos headers of 2023.02 or later.")
    tables = {
        "names": [f"{'CORE' if one.name in headers.dispatched else 'EXTENSION'}({one.name})"
                  for one in functions] + ["#undef CORE", "#undef EXTENSION"],
        "functions": [function_row(headers, one) for one in functions],
        "constants": [f'{{{position}, {value}, "{name}"}},'
                      for position, group in enumerate(headers.groups.values())
                      for value, name in group.items()],
    }
    output = Path(sys.argv[2])
    output.mkdir(parents=True, exist_ok=True)
    for name, lines in tables.items():
        (output / f"cl_{name}.inc").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
