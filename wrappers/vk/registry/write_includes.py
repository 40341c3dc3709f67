"""Writes the tables of calls/api.h, and the layer's hooks. Arguments: VK_XML FOLDER"""

import re
import sys
from pathlib import Path
from xml.etree.ElementTree import Element

from vk_xml import Command, Field, Registry
from corrections import Rules
from type_rows import TypeRows

HERE = Path(__file__).parent
ENCODINGS = {"UNORM": "Unorm", "SRGB": "Unorm", "SNORM": "Snorm", "UINT": "Uint", "SINT": "Sint",
             "USCALED": "Uint", "SSCALED": "Sint", "UFLOAT": "Float", "SFLOAT": "Float"}
# Those of an instance whose arguments a capture holds.
OF_THE_INSTANCE = ("vkCreateInstance", "vkCreateDevice")


def is_of_device(command: Command) -> bool:
    return command.parameters[0].type in ("VkDevice", "VkQueue", "VkCommandBuffer") and \
        command.name != "vkGetDeviceProcAddr"


def short(name: str) -> str:
    return name[2:] if name.startswith("vk") else "Sf" + name[2:]


def arguments_of(command: Command, entry: int) -> str:
    if command.base != command.name:
        return f"using {short(command.name)} = {short(command.base)};"
    fields = [re.sub(r"(\w+)\[\w+\]$", r"* \1", one.text) for one in command.parameters]
    if command.result != "void":
        fields.append(f"{command.result} result")
    return (f"struct {short(command.name)} {{ static constexpr Entry entry = {entry}; "
            f"{''.join(one + '; ' for one in fields)}}};")


def call_type(command: Command, types: TypeRows) -> None:
    owner = f"args::{short(command.name)}"
    members = [types.member(owner, command.name, one, command.parameters)
               for one in command.parameters]
    if command.result != "void":
        members.append(f'{{"result", {types.add(command.result)}, offsetof({owner}, result), '
                       "Shape::Inline, Member::Output}")
    listed = types.array("Member", f"membersOf{command.name}", members)
    types.rows[command.name] = \
        f'"{command.name}", Kind::Struct, sizeof({owner}), false, 0, 0, {listed}'


def dynamic_state(command: Command, registry: Registry) -> str:
    """The specification names each state after the call that sets it."""
    def stem(name: str) -> str:
        return re.sub(r"^(vkCmdSet|VK_DYNAMIC_STATE)|_|(EXT|KHR|NV)$", "", name).upper()
    return next((one for one in registry.constants["VkDynamicState"]
                 if stem(one) == stem(command.base)), "VK_DYNAMIC_STATE_MAX_ENUM")


def command_row(command: Command, registry: Registry, rules: Rules) -> str:
    base = short(command.base)
    traits = rules.about("trait", command.base)
    if command.name.startswith("sf"):
        traits.append("Pseudo")
    elif command.name.startswith("vkCmd"):
        traits.append("Recorded")
        if not any(one.type == "VkPipelineLayout" or one.element.get("stride") or
                   registry.types[registry.resolve(one.type)].findtext("member/name") == "sType"
                   for one in command.parameters):
            traits.append("Flat")
    passed = ", ".join(f"o.{one.name}" for one in command.parameters)
    invoke = "nullptr" if "Pseudo" in traits else (
        f"[](PFN_vkVoidFunction f, void* p) {{ auto& o = *static_cast<args::{base}*>(p); "
        f"{'o.result = ' * (command.result != 'void')}"
        f"reinterpret_cast<PFN_{command.name}>(f)({passed}); }}")
    draw, cost = (next(iter(rules.about(kind, command.base)), usual)
                  for kind, usual in (("draw", "None"), ("cost", "Other")))
    return (f'{{"{command.name}", &typeOf_{command.base}, {invoke}, '
            f'{" | ".join(f"Trait::{one}" for one in traits) or 0}, args::{base}::entry, '
            f'DrawKind::{draw}, Cost::{cost}, {dynamic_state(command, registry)}}}')


def quick_value(command: Command, one: Field, types: TypeRows) -> str | None:
    """As QuickLog takes it, if it can."""
    kind = types.registry.resolve(one.type)
    category = types.registry.types[kind].get("category")
    length = one.element.get("len", "")
    if one.dimensions or one.element.get("stride") or kind == "VkCommandBuffer" or any(
            types.rules.about(rule, f"{command.base}.{one.name}") for rule in ("valid", "omitted")):
        return None
    if one.pointers == 0:
        return one.name if kind != "size_t" and category not in ("struct", "union") else None
    counters = [other.name for other in command.parameters
                if other.type == "uint32_t" and other.pointers == 0]
    if one.pointers > 1 or length not in counters:
        return None
    if kind == "void":
        return f"Many{{static_cast<const std::uint8_t*>({one.name}), {length}}}"
    is_plain = kind in types.words or kind == "VkDeviceSize" or category == "handle"
    return f"Many{{{one.name}, {length}}}" if is_plain else None


def quick_way(command: Command, entry: int, types: TypeRows) -> str:
    values = [quick_value(command, one, types) for one in command.parameters[1:]]
    if not command.name.startswith("vkCmd") or command.result != "void" or None in values or \
            "ChangesLayouts" in types.rules.about("trait", command.base):
        return ""
    given = [one.name for one in command.parameters]
    conditions = [f"log.open({given[0]})"]
    conditions += [f"log.holds({one.name})" for one in command.parameters
                   if one.type == "VkPipelineLayout"]
    draws = bool(types.rules.about("draw", command.base))
    conditions += ["log.wantsNoStack()"] * draws
    conditions += [f"log.write({', '.join(map(str, [entry, given[0], *values]))})"]
    return (f"if (QuickLog log; {' && '.join(conditions)}) [[likely]] {{ "
            f"{'log.countDraw(); ' * draws}"
            f"return log.next->{short(command.name)}({', '.join(given)}); }} ")


def hook(command: Command, entry: int, types: TypeRows) -> str:
    declared = ", ".join(one.text for one in command.parameters)
    given = ", ".join(one.name for one in command.parameters)
    way = "interceptRecorded" if command.name.startswith("vkCmd") else "intercept"
    name, quick = short(command.name), quick_way(command, entry, types)
    hooked = f"VKAPI_ATTR {command.result} VKAPI_CALL hook{name}({declared})"
    full = (f"{{ args::{short(command.base)} all{{{given}}}; {way}({entry}, &all); "
            f"{'return all.result; ' * (command.result != 'void')}}}")
    if not quick:
        return f"{hooked} {full}"
    return (f"[[gnu::noinline]] void full{name}({declared}) {full}\n"
            f"{hooked} {{ {quick}full{name}({given}); }}")


def format_row(element: Element) -> str:
    name = element.attrib["name"]
    parts = element.findall("component")
    # vk.xml has some of these in the wrong order, or without their padding.
    named = re.findall(r"([RGBADSEX])(\d+)", name[len("VK_FORMAT_"):].split("_PACK")[0])
    encodings = {one.attrib["name"]: ENCODINGS.get(one.attrib["numericFormat"], "Typeless")
                 for one in parts}
    channels, shift = [], 0
    if not any(element.get(one) for one in ("compressed", "chroma")) and "PACK16" not in name or \
            element.get("packed") == "16" and element.get("blockSize") == "2":
        for letter, bits in reversed(named) if element.get("packed") else named:
            channels.append(f"{{'{letter}', {shift}, {bits}, "
                            f"base::Encoding::{encodings.get(letter, 'Uint')}}}")
            shift += int(bits)
    planes = [f"{{{one.attrib['compatible']}, {one.attrib['widthDivisor']}, "
              f"{one.attrib['heightDivisor']}}}" for one in element.findall("plane")]
    width, height, _ = element.get("blockExtent", "1,1,1").split(",")
    family = re.match(r"VK_FORMAT_BC(\d)", name)
    flags = (bool(family) and "SNORM" in name, "SRGB" in name)
    return (f"{{{name}, {element.attrib['blockSize']}, {width}, {height}, "
            f"{family[1] if family else 0}, {', '.join(str(int(one)) for one in flags)}, "
            f"{{{{{', '.join(channels)}}}}}, {{{{{', '.join(planes)}}}}}}}")


def write(path: Path, text: str) -> None:
    """An untouched file spares the build everything that includes it."""
    if not path.exists() or path.read_text() != text:
        path.write_text(text)


def main(vk_xml: Path, folder: Path) -> None:
    registry = Registry(vk_xml, HERE / "pseudo_commands.xml")
    rules = Rules(HERE / "rules.txt")
    types = TypeRows(registry, rules)
    hooked = sorted(filter(is_of_device, registry.commands), key=lambda one: one.name != one.base)
    commands = hooked + [one for one in registry.commands if one.name in OF_THE_INSTANCE] + \
        registry.pseudo_commands
    for name, element in registry.types.items():
        if name in registry.names and (element.get("structextends") or element.get("objtypeenum")):
            types.add(name)
    for name in ("VkStructureType", "VkObjectType", "VkMemoryPropertyFlags"):
        types.add(name)  # for exported programs
    for command in commands:
        if command.name == command.base:
            call_type(command, types)

    def table(element: str, name: str, rows: list[str]) -> str:
        return (f"const {element} {name}Rows[] = {{\n" + ",\n".join(rows) + "};\n"
                f"constinit const std::span<const {element}> {name} = {name}Rows;")
    tables = [
        table("Command", "commands", [command_row(one, registry, rules) for one in commands]),
        table("TypePointer", "handleTypes",
              [f"&typeOf_{name}" for name, row in types.rows.items() if "Kind::Handle" in row]),
        table("FormatRow", "formatRows", [
            format_row(one) for one in registry.root.findall("formats/format")
            if one.get("name") in registry.constants["VkFormat"]]),
        table("Extension", "extensions", [
            f'{{"{name}", {int(not rules.about("extension", name))}}}'
            for name in registry.extensions])]
    rules.check()

    folder.mkdir(parents=True, exist_ok=True)
    write(folder / "vk_tables.inc", "\n".join([types.text(), *tables, ""]))
    write(folder / "vk_calls.inc", "\n".join([
        "namespace args {", *(arguments_of(one, at) for at, one in enumerate(commands)), "}",
        "struct Functions {", *(f"PFN_{one.name} {short(one.name)};" for one in hooked), "};",
        f"constexpr Entry hookedEntries = {len(hooked)};", ""]))
    write(folder / "vk_hooks.inc", "\n".join([
        *(hook(one, at, types) for at, one in enumerate(hooked)),
        "const PFN_vkVoidFunction hooks[] = {",
        *(f"reinterpret_cast<PFN_vkVoidFunction>(hook{short(one.name)})," for one in hooked),
        "};", ""]))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
