"""What the headers do not say, from rules.txt. A rule that nothing matches fails the build."""

import re
from collections.abc import Iterator
from pathlib import Path


class Rules:
    def __init__(self, path: Path):
        text = re.sub(r"\\\n\s*", "", re.sub(r"#.*", "", path.read_text()))
        self.lines = [line.split() for line in text.splitlines() if line.strip()]
        self.unused = {tuple(line) for line in self.lines}

    def all(self, kind: str) -> list[list[str]]:
        self.unused = {line for line in self.unused if line[0] != kind}
        return [line[1:] for line in self.lines if line[0] == kind]

    def each(self, kind: str, name: str) -> Iterator[list[str]]:
        """The rules whose pattern is the end of the name."""
        for line in self.lines:
            if line[0] == kind and re.search(rf"(^|::|\.)({line[1]})$", name):
                self.unused.discard(tuple(line))
                yield line

    def matches(self, kind: str, name: str) -> list[str]:
        """The first of those; nothing if there is none."""
        return next(self.each(kind, name), [])

    def find(self, kind: str, name: str) -> list[str]:
        """What that rule says."""
        return self.matches(kind, name)[2:]

    def check(self) -> None:
        if self.unused:
            raise SystemExit(f"rules.txt: these rules match nothing: {sorted(self.unused)}")
