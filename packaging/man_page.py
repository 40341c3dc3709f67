"""Makes a man page from a template and the program's own --help, so that the two always agree.

Usage: man_page.py PROGRAM TEMPLATE OUTPUT.gz
"""

import gzip
import re
import subprocess
import sys
from pathlib import Path


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def roff(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-")


def entries(text: str) -> list[tuple[str, str]]:
    """Each indented term, with the help that follows it on its line or on the next."""
    return re.findall(r"^ {2,4}(\S.*?)(?: {2,}|(?<=\d) |\n {20,})(\S.*)$", text, re.MULTILINE)


def options(text: str) -> list[str]:
    lines = []
    for term, meaning in entries(text):
        term = re.sub(r" (REQUIRED|Needs:.*|Excludes:.*)", "", term).replace(",-", ", -")
        if "--help" not in term:
            lines += [".TP", f"\\fB{roff(term)}\\fR", roff(meaning)]
    return lines


def reference(program: str) -> list[str]:
    overview, _, commands = output_of(program, "--help").partition("Subcommands:")
    lines = [".SH OPTIONS", *options(overview)]
    if commands:
        lines.append(".SH COMMANDS")
    for command, meaning in entries(commands):
        text = output_of(program, command, "--help")
        ending = " [-- PROGRAM ARGS]" if "-- PROGRAM" in text else ""
        lines += [f".SS {roff(command + ending)}", roff(meaning + "."), *options(text)]
    return lines


def main(program: str, template: str, output: str) -> None:
    page = Path(template).read_text()
    page = page.replace("@VERSION@", output_of(program, "--version").strip())
    page = page.replace("@REFERENCE@", "\n".join(reference(program)))
    Path(output).write_bytes(gzip.compress(page.encode(), mtime=0))


if __name__ == "__main__":
    main(*sys.argv[1:])
