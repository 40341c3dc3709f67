"""What vk.xml declares for every platform: types, commands and constants."""

import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element


def is_vulkan(element: Element, attribute: str = "api") -> bool:
    return "vulkan" in element.get(attribute, "vulkan").split(",")


@dataclass(frozen=True)
class Field:
    """A structure's member, or a command's parameter."""
    name: str
    type: str
    text: str  # its whole declaration
    element: Element

    @staticmethod
    def all_of(owner: Element, tag: str) -> list["Field"]:
        fields = []
        for element in filter(is_vulkan, owner.findall(tag)):
            parts = [element.text or ""] + [
                ("" if part.tag == "comment" else part.text or "") + (part.tail or "")
                for part in element]
            fields.append(Field(element.findtext("name", ""), element.findtext("type", ""),
                                " ".join("".join(parts).split()), element))
        return fields

    @property
    def pointers(self) -> int:
        return self.text.count("*")

    @property
    def dimensions(self) -> list[str]:
        return re.findall(r"\[(\w+)\]", self.text)


@dataclass(frozen=True)
class Command:
    name: str
    base: str  # the command that it is another name for, or its own
    result: str
    parameters: list[Field]


class Registry:
    def __init__(self, path: Path, pseudo_commands: Path):
        self.root = ElementTree.parse(path).getroot()
        parts = [one for one in self.root.findall("feature") if is_vulkan(one)] + [
            one for one in self.root.findall("extensions/extension")
            if is_vulkan(one, "supported") and not (one.get("platform") or one.get("provisional"))]
        wanted = [one for part in parts for group in part.findall("require") if is_vulkan(group)
                  for one in group if is_vulkan(one)]
        self.names = {one.get("name", "") for one in wanted}
        self.extensions = [one.attrib["name"] for one in self.root.findall("extensions/extension")
                           if is_vulkan(one, "supported")]
        self.types = {one.get("name") or one.findtext(".//name", ""): one
                      for one in self.root.findall("types/type") if is_vulkan(one)}

        self.constants: dict[str, list[str]] = {}
        for group in self.root.findall("enums"):
            self.constants[group.attrib["name"]] = [
                one.attrib["name"] for one in group.findall("enum")
                if is_vulkan(one) and not one.get("alias")]
        for one in wanted:
            known = self.constants.get(one.get("extends", ""))
            if known is not None and not one.get("alias") and one.get("name") not in known:
                known.append(one.attrib["name"])

        self.tags = self._tags(parts)
        self.commands = self._commands(self.root.findall("commands/command"))
        self.pseudo_commands = self._commands(list(ElementTree.parse(pseudo_commands).getroot()))

    def _tags(self, parts: list[Element]) -> dict[str, int]:
        """The values of VkStructureType, by which chains are searched."""
        tags = {one.attrib["name"]: int(one.attrib["value"])
                for one in self.root.findall(".//enum[@value]")
                if one.attrib["name"].startswith("VK_STRUCTURE_TYPE_")}
        for part in parts:
            for one in part.findall("require/enum[@extends='VkStructureType'][@offset]"):
                extension = int(one.get("extnumber") or part.attrib["number"])
                tags[one.attrib["name"]] = \
                    1_000_000_000 + (extension - 1) * 1000 + int(one.attrib["offset"])
        return tags

    def _commands(self, elements: list[Element]) -> list[Command]:
        own = {one.findtext("proto/name"): one for one in elements if is_vulkan(one)}
        commands = []
        for element in filter(is_vulkan, elements):
            name = element.get("name", element.findtext("proto/name", ""))
            base = own[element.get("alias", name)]
            if name in self.names or name.startswith("sf"):
                commands.append(Command(name, base.findtext("proto/name", ""),
                                        base.findtext("proto/type", ""),
                                        Field.all_of(base, "param")))
        return commands

    def resolve(self, name: str) -> str:
        while alias := self.types[name].get("alias"):
            name = alias
        return name
