"""Packages from conda-forge, in the cache of tests/conda_tools.sh."""

from pathlib import Path

from harness.paths import ROOT
from harness.processes import check


def prefix_with(packages, program):
    script = 'source tests/conda_tools.sh; prefix_with "$@"'
    return Path(check("bash", "-c", script, "-", packages, program, cwd=ROOT, timeout=900).strip())
