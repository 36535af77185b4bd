"""The container image, built by buildah on a bare Debian 12. It needs root, but no registry."""

import os

import pytest

from harness import ROOT
from harness.processes import check


@pytest.mark.long
def test_the_image_runs_the_demo_as_its_own_user(tmp_path):
    (tmp_path / "storage.conf").write_text(
        f'[storage]\ndriver = "vfs"\nrunroot = "{tmp_path}/run"\ngraphroot = "{tmp_path}/graph"\n'
    )
    env = os.environ | {
        "CONTAINERS_STORAGE_CONF": str(tmp_path / "storage.conf"),
        "BUILDAH_ISOLATION": "chroot",
    }

    def run(*command):
        return check(*command, env=env, timeout=1800).strip()

    run("/usr/sbin/debootstrap", "--variant=minbase", "bookworm", tmp_path / "root")
    base = run("buildah", "from", "scratch")
    run("buildah", "add", base, tmp_path / "root", "/")
    run("buildah", "commit", "--rm", base, "bare-debian")
    run(
        ROOT / "deploy/image/build", "backseat:test", "--pull-never", "--build-arg=BASE=bare-debian"
    )

    container = run("buildah", "from", "--pull-never", "backseat:test")
    inside = ["buildah", "run", container, "--"]
    assert run(*inside, "id", "-u") == "10001"
    assert "lease_consumed" in run(
        *inside, "tini", "-s", "--", "/usr/share/backseat/demo", "results"
    )
    assert "café, naïve, привет" in run(*inside, "cat", "results/note.txt")
