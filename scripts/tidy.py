"""Runs clang-tidy on a build's sources in parallel, skipping those that have passed unchanged.

Usage: tidy.py BUILD [FOLDER_OR_FILE...]

A pass is remembered under a hash of the compile commands, the configuration, clang-tidy's version
and the contents of every file that the compiler read. Checkouts share these records.
"""

import functools
import hashlib
import json
import os
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "stillframe-tidy"
# The commands are GCC's, and may hold options that clang lacks.
OPTIONS = ["--quiet", "--extra-arg=-Wno-unknown-warning-option"]


@dataclass
class Source:
    commands: list[str] = field(default_factory=list)
    inputs: set[str] = field(default_factory=set)
    inputs_known: bool = True


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def inputs_by_object(build: Path) -> dict[str, list[str]]:
    """What the compiler read for each object file that is up to date."""
    if not (build / "build.ninja").exists():
        return {}
    inputs = {}
    for record in output_of("ninja", "-C", build, "-t", "deps").split("\n\n"):
        heading, *lines = record.split("\n")
        if heading.endswith("(VALID)"):
            inputs[heading.split(": #deps")[0]] = [line.strip() for line in lines]
    return inputs


def find_sources(build: Path) -> dict[Path, Source]:
    inputs = inputs_by_object(build)
    sources: dict[Path, Source] = defaultdict(Source)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        path = Path(entry["file"]).resolve()
        if path.suffix not in (".c", ".cpp") or path.is_relative_to(build):
            continue
        words = shlex.split(entry["command"])
        target = words[words.index("-o") + 1]
        source = sources[path]
        source.commands.append(entry["command"])
        source.inputs.update(inputs.get(target, []))
        source.inputs_known &= target in inputs
    return sources


@functools.cache
def content_hash(build: Path, name: str) -> str:
    path = build / name
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else "gone"


def pass_record(build: Path, path: Path, source: Source, version: str) -> Path:
    configs = [str(folder / ".clang-tidy") for folder in path.parents
               if (folder / ".clang-tidy").exists()]
    parts = [version, *OPTIONS]
    parts += [command.replace(str(build), "BUILD").replace(str(ROOT), "ROOT")
              for command in source.commands]
    parts += sorted(content_hash(build, name) for name in [*source.inputs, *configs])
    return CACHE / hashlib.sha256("\n".join(parts).encode()).hexdigest()


def check(build: Path, path: Path, record: Path | None) -> bool:
    result = subprocess.run(["clang-tidy", *OPTIONS, "-p", build, path], text=True,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if result.returncode != 0:
        print(f"{path.relative_to(ROOT)}:\n{result.stdout}", flush=True)
    elif record:
        record.touch()
    return result.returncode == 0


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    build = Path(sys.argv[1]).resolve()
    wanted = [Path(name).resolve() for name in sys.argv[2:]] or [ROOT]
    sources = {path: source for path, source in find_sources(build).items()
               if any(path.is_relative_to(place) for place in wanted)}
    if not sources:
        sys.exit(f"{build} compiles nothing from {', '.join(map(str, wanted))}")
    version = output_of("clang-tidy", "--version").split("Host CPU")[0]
    CACHE.mkdir(parents=True, exist_ok=True)

    due = {}
    # The longest jobs go first, so that no core is left with one at the end.
    for path, source in sorted(sources.items(), key=lambda item: -len(item[1].inputs)):
        record = pass_record(build, path, source, version) if source.inputs_known else None
        if not (record and record.exists()):
            due[path] = record
    print(f"Checking {len(due)} of {len(sources)} files; the rest passed unchanged", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(functools.partial(check, build), due, due.values()))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
