"""The rows of protocol/calls/types.h, for the types that are asked for and all that they hold."""

import re

from vk_xml import Field, Registry
from corrections import Rules

SCALARS = {"float": "Float", "double": "Float", "size_t": "Size", "int": "Signed",
           **{f"int{bits}_t": "Signed" for bits in (8, 16, 32, 64)},
           **{f"uint{bits}_t": "Unsigned" for bits in (8, 16, 32, 64)}}
WIDE = {"double", "size_t", "int64_t", "uint64_t", "VkFlags64", "VkDeviceSize", "VkDeviceAddress"}
NARROW = {"char", "void", "int8_t", "uint8_t", "int16_t", "uint16_t"}


def function(owner: str, result: str, expression: str) -> str:
    """Of a structure `o`."""
    return (f"[](const void* p) -> {result} {{ [[maybe_unused]] const auto& o = "
            f"*static_cast<const {owner}*>(p); return {expression}; }}"
            if expression else "nullptr")


class TypeRows:
    def __init__(self, registry: Registry, rules: Rules):
        self.registry, self.rules = registry, rules
        self.rows: dict[str, str] = {}
        self.arrays: list[str] = []
        self.words: set[str] = set()  # the plain types that consist of 32-bit values alone
        self.chained: dict[int, str] = {}

    def array(self, element: str, name: str, items: list[str]) -> str:
        if items:
            self.arrays.append(f"const {element} {name}[] = {{{', '.join(items)}}};")
        return name if items else "{}"

    def is_stored(self, name: str) -> bool:
        """Not a function, another system's type, or a union that may hold a pointer."""
        element = self.registry.types[self.registry.resolve(name)]
        if element.get("category") == "union":
            return bool(self.rules.about("opaque", name)) or all(
                one.pointers == 0 and self.is_stored(one.type)
                and self.registry.types[one.type].findtext("member/name") != "sType"
                for one in Field.all_of(element, "member"))
        if element.get("category") == "basetype":
            return element.findtext("type") in SCALARS
        return name in (*SCALARS, "char", "void") or \
            element.get("category") in ("enum", "bitmask", "handle", "struct")

    def add(self, name: str) -> str:
        """Returns the address of its row."""
        name = self.registry.resolve(name)
        if name not in self.rows:
            self.rows[name] = ""
            self.rows[name] = self.row(name)
        return f"&typeOf_{name}"

    def row(self, name: str) -> str:
        element = self.registry.types[name]
        category = element.get("category")
        marks = " | ".join(f"TypeMark::{one}" for one in self.rules.about("type", name)) or "0"
        if category == "handle":
            sort = element.attrib["objtypeenum"]
            return f'"{name[2:].lower()}", Kind::Handle, sizeof({name}), false, {sort}, {marks}'
        if category in ("struct", "union"):
            return self.compound(name, category == "union", marks)
        if name in ("char", "void"):
            return f'"{name}", Kind::Bytes, 1, true'
        bits = element.get("requires") or element.get("bitvalues") or ""
        constants = self.registry.constants.get(bits if category == "bitmask" else name, [])
        constants = {"VkBool32": ["VK_FALSE", "VK_TRUE"], "VkDeviceSize": ["VK_WHOLE_SIZE"]}.get(
            name, constants)
        listed = self.array("Constant", f"constantsOf{name}", [
            f'{{"{one}", std::make_unsigned_t<{name}>({one})}}' for one in constants])
        kind = {"bitmask": "Flags", "enum": "Enum"}.get(category or "",
                                                        SCALARS.get(name, "Unsigned"))
        if not {name, element.findtext("type")} & (WIDE | NARROW) and "FlagBits2" not in name:
            self.words.add(name)
        plain = int(name != "size_t")
        return f'"{name}", Kind::{kind}, sizeof({name}), {plain}, 0, 0, {{}}, {listed}'

    def compound(self, name: str, is_union: bool, marks: str) -> str:
        fields = Field.all_of(self.registry.types[name], "member")
        if self.rules.about("opaque", name) or any(re.search(r":\d+$", one.text) for one in fields):
            return f'"{name}", Kind::Bytes, sizeof({name}), true'
        members = [self.member(name, name, one, fields) for one in fields]
        if all("Shape::Inline, 0," in row and self.registry.resolve(one.type) in self.words
               for one, row in zip(fields, members)):
            self.words.add(name)
        tag = fields[0].element.get("values", "0")
        if tag in self.registry.tags and self.registry.types[name].get("structextends"):
            self.chained[self.registry.tags[tag]] = name
        listed = self.array("Member", f"membersOf{name}", members)
        return (f'"{name}", Kind::{"Bytes" if is_union else "Struct"}, sizeof({name}), '
                f'{int(is_union or name in self.words)}, {tag}, {marks}, {listed}')

    def length(self, field: Field, siblings: list[Field]) -> str:
        """An expression of the structure `o`; empty for one value."""
        text = field.element.get("altlen") or field.element.get("len", "").split(",")[0]
        by_name = {one.name: one for one in siblings}
        if text in ("", "null-terminated"):
            return ""
        if (first := text.split("->")[0]) in by_name and by_name[first].pointers:
            return f"o.{first} ? {'o.' + text if '->' in text else '*o.' + text} : 0"
        return re.sub(r"\w+", lambda word: "o." * (word[0] in by_name) + word[0], text)

    def shape(self, whole_name: str, field: Field, length: str) -> str:
        if field.element.get("values"):
            return "Tag"
        if field.name == "pNext":
            return "Next"
        if field.type == "char" and not self.rules.about("omitted", whole_name):
            return ("InlineText", "Text", "Texts")[field.pointers]
        is_data = field.type == "void"
        if self.rules.about("omitted", whole_name) or not self.is_stored(field.type) or \
                field.pointers > 1 or (is_data and not (length and field.text.startswith("const"))):
            return "Omitted"
        return "Pointer" if field.pointers else "Inline"

    def member(self, owner: str, name: str, field: Field, siblings: list[Field]) -> str:
        """`owner` is the structure in C++, and `name` is how the rules know it."""
        whole_name, is_call = f"{name}.{field.name}", owner != name
        if chosen := self.rules.about("choices", whole_name):
            return self.choices(owner, field, chosen[0].split())
        length = self.length(field, siblings)
        shape = self.shape(whole_name, field, length)
        if flat := self.rules.about("flattened", whole_name):
            shape, length = "Pointer", flat[0]
        count = " * ".join(field.dimensions) or "1"
        if is_call and field.dimensions:
            shape, length, count = "Pointer", count, "1"
        start = f'"{field.name}", {{}}, offsetof({owner}, {field.name}), Shape::{shape}'
        if shape in ("Tag", "Omitted", "Next"):
            return "{" + start.format("&chainType" if shape == "Next" else "nullptr") + "}"

        kind = self.registry.resolve(field.type)
        marks = [f"MemberMark::{one}" for one in self.rules.about("mark", whole_name)]
        if marks or self.rules.about("watched", kind) or \
                self.registry.types[kind].get("category") == "handle":
            marks.append("Member::Watched")
        if shape != "Inline" and (self.rules.about("required", whole_name) or not (
                field.element.get("optional", "").startswith("true") or
                field.element.get("noautovalidity"))):
            marks.append("Member::Required")
        if is_call and field.pointers and not field.text.startswith("const"):
            marks.append("Member::Output")
        valid = "".join(self.rules.about("valid", whole_name))
        return (f"{{{start.format(self.add(kind))}, {' | '.join(marks) or 0}, {count}, "
                f"{function(owner, 'std::uint64_t', '' if shape == 'Inline' else length)}, "
                f"{function(owner, 'bool', valid)}}}")

    def choices(self, owner: str, union: Field, names: list[str]) -> str:
        rows = []
        for one in Field.all_of(self.registry.types[union.type], "member"):
            if one.name in names:
                chosen = f"o.{union.element.get('selector')} == {one.element.get('selection')}"
                rows.append(
                    f'{{"{one.name}", {self.add(one.type)}, offsetof({owner}, {union.name}), '
                    f'Shape::Choice, 0, 1, nullptr, {function(owner, "bool", chosen)}}}')
        return ", ".join(rows)

    def text(self) -> str:
        chain = self.array("Member", "chainedTypes", [
            f'{{"", &typeOf_{name}}}' for _, name in sorted(self.chained.items())])
        return "\n".join([
            *(f"extern const Type typeOf_{name};" for name in self.rows), *self.arrays,
            *(f"constinit const Type typeOf_{name}{{{row}}};" for name, row in self.rows.items()),
            f'constinit const Type chainType{{"", Kind::Chain, 0, false, 0, 0, {chain}}};'])
