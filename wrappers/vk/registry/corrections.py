"""What vk.xml does not say, from rules.txt."""

import re
from pathlib import Path


class Rules:
    # These have a word before their pattern, and the rest have theirs after it.
    NAMING = {"mark", "type", "trait", "draw", "cost"}

    def __init__(self, path: Path):
        self.rules: dict[str, list[tuple[re.Pattern[str], str, str]]] = {}
        self.unused: set[str] = set()
        for line in path.read_text().splitlines():
            if not line.strip() or line.startswith("#"):
                continue
            kind, *words = line.split()
            pattern = words.pop(1 if kind.rstrip("?") in self.NAMING else 0)
            self.rules.setdefault(kind.rstrip("?"), []).append(
                (re.compile(pattern), " ".join(words), line))
            if not kind.endswith("?"):
                self.unused.add(line)

    def about(self, kind: str, name: str) -> list[str]:
        """What the rules of that kind say of it, in their order."""
        said = []
        for pattern, words, line in self.rules[kind]:
            if pattern.fullmatch(name) or pattern.fullmatch(name.rpartition(".")[2]):
                self.unused.discard(line)
                said.append(words)
        return said

    def check(self) -> None:
        if self.unused:
            raise SystemExit(f"rules.txt: these rules match nothing: {sorted(self.unused)}")
