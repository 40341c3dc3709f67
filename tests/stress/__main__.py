"""Puts Stillframe under stress. The exit status is 1 on any finding."""

import argparse
import sys
import tempfile
import traceback
from pathlib import Path

from tests.e2e.harness import Stillframe
from tests.stress import chaos, cycles, sanitizers

PARTS = {"fuzz-capture": sanitizers.fuzz_capture, "fuzz-vulkan": sanitizers.fuzz_vulkan,
         "fuzz-wire": sanitizers.fuzz_wire,
         "fuzz-url": sanitizers.fuzz_url, "round-trips": sanitizers.round_trips,
         "threads": sanitizers.threads, "chaos": chaos.run, "cycles": cycles.run}


def main():
    parser = argparse.ArgumentParser(prog="scripts/stress", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; or all")
    parser.add_argument("--short", action="store_true", help="a few seconds of each, as in CI")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    status = 0
    for name in options.parts or PARTS:
        with tempfile.TemporaryDirectory() as folder, Stillframe(Path(folder), "") as stillframe:
            stillframe.verbose = False
            try:
                print(f"{name}: {PARTS[name](stillframe, options)}", flush=True)
            except AssertionError:
                print(f"{name}: FAILED with --seed {options.seed}\n{traceback.format_exc()}")
                status = 1
    return status


sys.exit(main())
