"""The installed SDKs run their docs' examples over TLS, from another network namespace."""

import json
import re
import shutil
import sys
import tarfile

import PIL.Image
import pytest

from harness import BIN, FIXTURES, wait_until
from harness.clients import PYTHON_CLIENT, TYPESCRIPT_CLIENT, examples
from harness.network import Network
from harness.processes import check
from harness.remote import RemoteServer, read_settings

POLICY = """
version = 1
[launch.editor]
command = ["mousepad", "--disable-server"]
allow_arguments = true
[callers.agent]
scopes = ["observe", "act", "launch", "clipboard"]
launch = ["editor"]
"""


@pytest.fixture(scope="module")
def server(desktop):
    with RemoteServer(desktop, policy=POLICY, network=Network(desktop)) as server:
        yield server


def install_python(project):
    """Returns the commands that run the docs' first example, the others, and that for asyncio."""
    # pip builds in the source's folder, so it gets a copy.
    shutil.copytree(PYTHON_CLIENT, project / "source")
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--target", project]
    check(sys.executable, "-m", "pip", "install", *offline, project / "source")
    assert {"py.typed", "desktop_pb2.pyi"} <= {file.name for file in project.glob("backseat/**/*")}
    first, *rest, in_asyncio = examples("guide/python.md", "python")
    assert len(first.splitlines()) <= 10
    rest.append((FIXTURES / "sdk_tour.py").read_text())
    return [[sys.executable, "-c", code] for code in (first, "".join(rest), in_asyncio)]


def install_typescript(project):
    check("npm", "pack", "--ignore-scripts", "--pack-destination", project, cwd=TYPESCRIPT_CLIENT)
    with tarfile.open(*project.glob("*.tgz")) as archive:
        archive.extractall(project)
    modules = project / "node_modules"
    modules.mkdir()
    (project / "package").rename(modules / "backseat-desktop")
    needed = json.loads((modules / "backseat-desktop/package.json").read_text())["dependencies"]
    for name in [*needed, "@types/node"]:
        (modules / name).parent.mkdir(exist_ok=True)
        (modules / name).symlink_to(TYPESCRIPT_CLIENT / "node_modules" / name)
    first, *rest = examples("guide/typescript.md", "ts")
    assert len(first.splitlines()) <= 10
    (project / "first.mts").write_text(first)
    (project / "rest.mts").write_text("".join(rest) + (FIXTURES / "sdk_tour.ts.txt").read_text())
    flags = ["--strict", "--skipLibCheck", "--types", "node"]
    flags += ["--module", "nodenext", "--target", "es2022"]
    check(TYPESCRIPT_CLIENT / "node_modules/.bin/tsc", *flags, "first.mts", "rest.mts", cwd=project)
    return [["node", "first.mjs"], ["node", "rest.mjs"]]


@pytest.fixture(
    scope="module",
    params=[install_python, pytest.param(install_typescript, marks=pytest.mark.conda)],
)
def project(request, tmp_path_factory):
    """A folder with one SDK installed, and the commands that run its examples there."""
    folder = tmp_path_factory.mktemp("project")
    return folder, request.param(folder)


def run(server, project, number, settings):
    folder, commands = project
    (folder / "settings.json").write_text(json.dumps(settings))
    return server.network.run(commands[number], cwd=folder)


def test_the_examples_write_and_save_a_file_and_use_the_whole_api(desktop, server, client, project):
    notes = desktop.home / "notes.txt"
    notes.unlink(missing_ok=True)
    settings = read_settings(server.authorize("agent"))
    assert settings["receipt_keys"] == [key.keyid for key in client.call("GetDesktop").public_keys]
    first = run(server, project, 0, settings)
    assert re.fullmatch(r"receipt \d+\n", first.stdout), first.stderr
    assert notes.read_text() == "Written from afar.\n"
    for number in range(2, len(project[1])):
        assert run(server, project, number, settings).stderr == ""
        wait_until(lambda: notes.read_text().endswith("In turn."), "the second save")

    rest = run(server, project, 1, read_settings(server.authorize("agent", certificate=True)))
    assert (rest.returncode, rest.stderr) == (0, "")
    assert notes.read_text().startswith("A batch.\nFilmed.Pasted.")
    refusal, size, *journal, clipboard = rest.stdout.splitlines()
    assert (refusal, clipboard) == ("POINT_OUTSIDE", "For the person")
    assert size == "{} {}".format(*PIL.Image.open(project[0] / "before.png").size)
    assert [re.search("[A-Z]+$", line)[0] for line in journal] == [
        "REFUSED",
        "COMPLETED",
        "COMPLETED",
    ]
    assert (project[0] / "video.mp4").read_bytes()[4:8] == b"ftyp"
    wait_until(lambda: not client.windows({"app": "mousepad"}), "the editor to quit")


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"token": "wrong"}, "UNAUTHENTICATED"),
        ({"server_name": "another.example"}, "check the address and the certificates"),
        ({"server_name": "192.0.2.9"}, "check the address and the certificates"),
        ({"receipt_keys": ["0" * 64]}, "none of the keys in receipt_keys"),
    ],
)
def test_wrong_settings_fail_before_anything_is_launched(server, client, project, change, error):
    before = client.call("ListApps").running
    failed = run(server, project, 0, read_settings(server.authorize("agent")) | change)
    assert error in failed.stderr
    assert client.call("ListApps").running == before


def test_the_mcp_server_takes_the_same_settings(server, app):
    meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    params = {"name": "list_windows", "_meta": meta}
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
    command = [BIN / "backseat", "mcp", "--settings", server.authorize("agent")]
    result = json.loads(server.network.run(command, input=request).stdout)["result"]
    assert str(app.id) in result["content"][0]["text"]
