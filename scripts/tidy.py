"""Runs clang-tidy on a build's sources in parallel, skipping those that have passed unchanged.

Usage: tidy.py BUILD [FOLDER_OR_FILE...]

A pass is remembered under a hash of the compile commands, the configuration, clang-tidy's version
and the contents of every file that the compiler read. Checkouts share these records.

Most of clang-tidy's time goes on library headers, so files with the same options are checked in
batches, each included in one file. A batch that does not compile that way is halved.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "stillframe-tidy"
# The commands are GCC's, and may hold options that clang lacks.
# Templates that nothing uses are most of the library headers, and are left unparsed.
OPTIONS = ["--quiet", "--extra-arg=-Wno-unknown-warning-option",
           "--extra-arg=-fdelayed-template-parsing"]
BATCH_SIZE = 16


@dataclass
class Source:
    commands: list[str] = field(default_factory=list)
    options: tuple[str, ...] = ()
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


@functools.cache
def mingw_options(compiler: str) -> tuple[str, ...]:
    """What clang must be told to read the headers of that compiler, if it is MinGW."""
    if "mingw" not in Path(compiler).name:
        return ()
    target = output_of(compiler, "-dumpmachine").strip()
    library = output_of(compiler, "-print-file-name=include/c++").strip()
    return (f"--target={target}", f"-isystem{library}", f"-isystem{library}/{target}")


def find_sources(build: Path) -> dict[Path, Source]:
    inputs = inputs_by_object(build)
    sources: dict[Path, Source] = defaultdict(Source)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        path = Path(entry["file"]).resolve()
        own = path.suffix in (".c", ".cpp") and not path.is_relative_to(build)
        if not own and path.parent.name != "Unity":
            continue
        # Clang cannot read GCC's precompiled headers. This way it reads their source.
        words = shlex.split(re.sub(r" -include (\S+/cmake_pch\.hxx)",
                                   r" -Xclang -include -Xclang \1", entry["command"]))
        target = words[words.index("-o") + 1]
        source = sources[path]
        source.commands.append(entry["command"])
        source.options = (*words[1:words.index("-o")], *mingw_options(words[0]))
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


def local_names(path: Path) -> set[str]:
    """Roughly, what the file declares for itself alone, and another in its batch must not."""
    text = "".join(re.findall(r"^namespace {$.*?^} // namespace$", path.read_text(), re.M | re.S))
    return set(re.findall(r"^(?:struct|class|enum class) (\w+)", text, re.M)
               + re.findall(r"^(?!namespace|class|struct)\w[^(={\n]*?(\w+) ?[(={]",
                            text, re.M))


def batches(paths: list[Path], sources: dict[Path, Source]) -> list[list[Path]]:
    made: dict[object, list[tuple[list[Path], set[str]]]] = defaultdict(list)
    for path in sorted(paths):
        names = local_names(path)
        alone = path.suffix != ".cpp" or len(sources[path].commands) > 1
        alike = made[path if alone else sources[path].options]
        for batch, taken in alike:
            if len(batch) < BATCH_SIZE and not names & taken:
                batch.append(path)
                taken |= names
                break
        else:
            alike.append(([path], names))
    return [batch for alike in made.values() for batch, _ in alike]


def tidy(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["clang-tidy", *OPTIONS, *arguments], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def tidy_together(build: Path, batch: list[Path],
                  options: tuple[str, ...]) -> subprocess.CompletedProcess[str]:
    with tempfile.NamedTemporaryFile("w", suffix=".cpp", dir=build) as joined:
        for number, path in enumerate(batch):
            joined.write(f'#define main main{number}\n#include "{path}" // NOLINT\n#undef main\n')
        joined.flush()
        return tidy(f"--config-file={ROOT / '.clang-tidy'}", joined.name, "--", *options)


def check(build: Path, sources: dict[Path, Source], batch: list[Path]) -> list[Path]:
    """Returns the files that pass."""
    if len(batch) == 1 and not re.search("cmake_pch|-mingw", sources[batch[0]].commands[0]):
        result = tidy("-p", build, batch[0])
    else:
        result = tidy_together(build, batch, sources[batch[0]].options)
        if "[clang-diagnostic-error]" in result.stdout and len(batch) > 1:
            return check(build, sources, batch[::2]) + check(build, sources, batch[1::2])
    if result.returncode == 0:
        return batch
    print(result.stdout, flush=True)
    blamed = set(map(Path, re.findall(r"^(.+?):\d+:\d+: error:", result.stdout, re.M)))
    return [path for path in batch if path not in blamed] if blamed and blamed <= {*batch} else []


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
    for path, source in sources.items():
        record = pass_record(build, path, source, version) if source.inputs_known else None
        if not (record and record.exists()):
            due[path] = record
    print(f"Checking {len(due)} of {len(sources)} files; the rest passed unchanged", flush=True)
    # The longest jobs go first, so that no core is left with one at the end.
    jobs = sorted(batches(list(due), sources), key=len, reverse=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for passed in pool.map(functools.partial(check, build, sources), jobs):
            for path in passed:
                if record := due.pop(path):
                    record.touch()
    return 1 if due else 0


if __name__ == "__main__":
    sys.exit(main())
