"""The README's commands and a release's files, on systems that have nothing installed."""

import shutil

import pytest

from harness import ROOT
from harness.bare_system import BareSystem
from harness.processes import check

pytestmark = pytest.mark.long


@pytest.fixture(params=["bookworm", "trixie"])
def system(request, tmp_path):
    system = BareSystem(request.param, tmp_path)
    yield system
    shutil.rmtree(system.root)


@pytest.fixture(scope="module")
def archive():
    check(ROOT / "deploy/release", timeout=3600)
    [archive] = ROOT.glob("build/release/*-linux-*.tar.gz")
    return archive


def test_the_archive_runs_with_no_compiler_and_no_grpc(system, archive):
    shutil.copy(archive, system.root / "opt")
    shutil.copytree(ROOT / "deploy/packages", system.root / "opt/packages")
    shutil.copy(ROOT / "deploy/install-packages", system.root / "opt")
    system.run("""cd /opt; ./install-packages run quickstart
        tar --strip-components=1 -xf *.tar.gz
        useradd --create-home someone
        su - someone -c 'PATH=/opt/bin:$PATH /opt/share/backseat/demo results'""")
    assert "café, naïve, привет" in (system.root / "home/someone/results/note.txt").read_text()
    assert [*system.root.glob("usr/bin/g++"), *system.root.glob("usr/lib/*/libgrpc*")] == []


def test_both_commands_of_the_readme_pass(system):
    check("git", "clone", ROOT, system.root / "opt/backseat")
    system.run("cd /opt/backseat; deploy/quickstart; tests/run")
