"""A release's files, each used by an ordinary user outside the checkout."""

import contextlib
import json
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

from harness import ROOT, wait_until
from harness.conda import prefix_with
from harness.mcp import key, type_text
from harness.paths import BUILD
from harness.processes import check, end_group
from harness.users import AS_USER, node_for_user, open_folder
from harness.waiting import read_line


class User:
    def __init__(self, folder):
        self.folder, self.home = folder, folder / "odd home"
        self.home.mkdir()
        self.home.chmod(0o777)
        self.env = {"PATH": "/usr/bin:/bin", "HOME": str(self.home)}

    def pack(self, kind, pattern):
        check(ROOT / "deploy/pack", BUILD, self.folder, kind, timeout=300)
        [file] = self.folder.glob(pattern)
        return file

    def run(self, *command):
        return check(*AS_USER, *command, env=self.env, cwd=self.home, timeout=300)

    def assert_edits_a_file_by_mcp(self, *backseat):
        note = self.home / "note.txt"
        self.run("touch", note)
        command = [*AS_USER, *backseat, "mcp", "--allow-launch", "editor=mousepad note.txt"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        server = subprocess.Popen(
            command, env=self.env, cwd=self.home, start_new_session=True, **pipes
        )

        def call(method, **params):
            request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
            server.stdin.write(f"{json.dumps(request)}\n".encode())
            server.stdin.flush()
            result = json.loads(read_line(server.stdout, method))["result"]
            assert not result.get("isError"), result

        try:
            call("initialize", protocolVersion="2025-06-18", capabilities={})
            call("tools/call", name="launch_app", arguments={"name": "editor"})
            steps = [type_text("Installed."), key("ctrl+s")]
            call("tools/call", name="act", arguments={"app": "mousepad", "actions": steps})
            wait_until(lambda: note.read_text() == "Installed.", "the saved file")
        finally:
            server.stdin.close()
            end_group(server, grace=30)
        wait_until(lambda: not self.has_processes(), "the desktop and its apps to end")

    def has_processes(self):
        for variables in Path("/proc").glob("[0-9]*/environ"):
            with contextlib.suppress(OSError):
                if f"HOME={self.home}".encode() in variables.read_bytes():
                    return True
        return False

    def assert_carries_its_libraries(self):
        [program] = self.home.rglob("backseat-coordinator")
        loaded = [line.split(" => ") for line in check("ldd", program).splitlines()]
        foreign = {name.strip() for name, *path in loaded if path and str(self.home) not in path[0]}
        assert foreign <= {"libc.so.6", "libgcc_s.so.1", "libm.so.6", "libstdc++.so.6"}
        assert list(program.parents[1].glob("lib/backseat/licenses/grpc_*"))


@pytest.fixture
def user():
    with open_folder() as folder:
        yield User(folder)


def test_every_package_has_the_version_of_the_programs():
    version = check(BUILD / "bin/backseat", "--version").split()[1]
    python = tomllib.loads((ROOT / "clients/python/pyproject.toml").read_text())["project"]
    npm = json.loads((ROOT / "clients/typescript/package.json").read_text())
    chart = yaml.safe_load((ROOT / "deploy/helm/backseat/Chart.yaml").read_text())
    values = yaml.safe_load((ROOT / "deploy/helm/backseat/values.yaml").read_text())
    assert {python["version"], npm["version"], chart["version"], chart["appVersion"]} == {version}
    assert values["image"] == f"backseat:{version}"


def test_the_archive_works_wherever_it_is_unpacked(user):
    user.run("tar", "--strip-components=1", "-xf", user.pack("archive", "*.tar.gz"))
    user.assert_carries_its_libraries()
    user.assert_edits_a_file_by_mcp(user.home / "bin/backseat")


def test_pip_gives_the_command_and_the_client(user):
    wheel = user.pack("wheel", "*manylinux*.whl")
    options = "--user", "--break-system-packages", "--no-index"
    user.run(sys.executable, "-m", "pip", "install", *options, wheel)
    user.run(sys.executable, "-c", "import backseat.aio")
    user.assert_carries_its_libraries()
    user.assert_edits_a_file_by_mcp(user.home / ".local/bin/backseat")


@pytest.mark.conda
def test_npx_gives_the_command(user):
    package = user.pack("npm", "*.tgz")
    user.env["PATH"] = f"{node_for_user(user.folder).parent}:{user.env['PATH']}"
    # With the registry and the certificates that this machine's npm has.
    check("npm", "install", "--no-audit", "--prefer-offline", "--prefix", user.home, package)
    user.assert_carries_its_libraries()
    user.assert_edits_a_file_by_mcp("npx", "--offline", "backseat-desktop")


@pytest.mark.conda
@pytest.mark.parametrize(
    "protobuf", [7, *(pytest.param(major, marks=pytest.mark.long) for major in (5, 6))]
)
def test_the_python_package_builds_alone_and_works_on_a_later_protobuf(
    server, app, tmp_path, protobuf
):
    """Debian's Python has protobuf 4."""
    packages = f"protobuf={protobuf} grpcio cryptography pip python-build setuptools"
    python = prefix_with(packages, "pyproject-build") / "bin/python"
    shutil.copytree(ROOT / "clients/python", tmp_path / "source")
    # No protoc is on this PATH. The wheel is built from the sdist.
    env = {"PATH": str(tmp_path), "PYTHONWARNINGS": "error::UserWarning"}
    check(
        python, "-m", "build", "--no-isolation", "--outdir", tmp_path, tmp_path / "source", env=env
    )
    check(
        python, "-m", "pip", "install", "--no-deps", "--target", tmp_path, *tmp_path.glob("*.whl")
    )
    script = f"""
import asyncio, backseat.aio, google.protobuf
async def main():
    async with await backseat.aio.connect(socket={str(server.socket)!r}) as desktop:
        await desktop.window({app.id}).type(google.protobuf.__version__)
asyncio.run(main())"""
    check(python, "-c", script, cwd=tmp_path)
    assert app.text().startswith(f"{protobuf}.")
