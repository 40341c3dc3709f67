"""The tables of OpenCL come whole from any release of the headers, or not at all."""

import re
import shutil
import sys

import pytest

from tests.e2e.harness import ROOT

MEMBER = re.compile(r"(?:cl_api_\w+\s+|cl\w+_t \*)(cl\w+);")


def generate(stillframe, rewrite):
    headers = shutil.copytree("/usr/include/CL", stillframe.folder / "CL")
    head, mark, table = (headers / "cl_icd.h").read_text().rpartition("struct _cl_icd_dispatch")
    table, changed = MEMBER.subn(rewrite, table)
    assert changed >= 133
    (headers / "cl_icd.h").write_text(head + mark + table)
    return stillframe.bare(sys.executable, "-B", ROOT / "wrappers/cl/registry/write_tables.py",
                           headers, "tables")


@pytest.mark.parametrize("member", [
    r"cl_api_\1 \1;",  # until 2023.04
    r"\1_t *\1;",  # from 2023.12
    r"union { \1_t *\1; intptr_t \1_icd2_tag; };"])  # some, from 2025
def test_each_form_of_the_dispatch_table_is_read(stillframe, member):
    assert generate(stillframe, member).returncode == 0
    assert (stillframe.folder / "tables/cl_names.inc").read_text().count("CORE(") == 133


def test_a_form_that_is_not_understood_fails_the_build(stillframe):
    result = generate(stillframe, r"MEMBER(\1)")
    assert result.returncode == 1 and "core functions" in result.stderr
    assert not (stillframe.folder / "tables").exists()
