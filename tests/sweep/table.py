"""A sweep's results: a tab-separated file that grows by a line a case, so that it can resume."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from tests.sweep.fidelity import Verdict


class Table:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.verdicts: dict[str, Verdict] = {}
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        for line in path.read_text().splitlines():
            if line.count("\t") == 2:  # an interrupted run may have cut the last line
                kind, name, detail = line.split("\t")
                self.verdicts[name] = Verdict(kind, detail)
        self.compact()

    def add(self, name: str, verdict: Verdict) -> None:
        self.verdicts[name] = Verdict(verdict.kind, " ".join(verdict.detail.split())[:600])
        with self.path.open("a") as file:
            file.write(self.line(name))

    def line(self, name: str) -> str:
        kind, detail = self.verdicts[name]
        return f"{kind}\t{name}\t{detail}\n"

    def compact(self) -> None:
        """Keeps only each case's newest line."""
        fresh = self.path.with_suffix(".new")
        fresh.write_text("".join(sorted(map(self.line, self.verdicts))))
        fresh.replace(self.path)

    def counts(self, names: Iterable[str]) -> Counter[str]:
        return Counter(self.verdicts[name].kind for name in names if name in self.verdicts)
