"""The build keeps the layers apart."""

import subprocess

import pytest

from harness.paths import BUILD, ROOT

CHECK = BUILD / "coordinator/coordinator_leases_includes.cmake"


@pytest.mark.parametrize(
    ("header", "allowed"),
    [
        ("coordinator/journal/journal.h", True),
        ("coordinator/act/act_handler.h", False),
        ("common/x11/connection.h", False),
    ],
)
def test_a_layer_includes_only_what_is_below_it(tmp_path, header, allowed):
    source = tmp_path / "lease_table.cc"
    source.write_text(f'#include "{header}"\n')
    real = str(ROOT / "coordinator/leases/lease_table.cc")
    script = tmp_path / "check.cmake"
    script.write_text(CHECK.read_text().replace(real, str(source)))
    done = subprocess.run(["cmake", "-P", script], capture_output=True, text=True)
    assert (done.returncode == 0, header in done.stderr) == (allowed, not allowed)
