"""The TLS port: who gets in, and that whoever does not sends no event."""

import hashlib
import json
import re
import shutil
import ssl
import stat
import subprocess

import grpc
import pytest
from cryptography import x509

from harness import (
    BIN,
    ROOT,
    Network,
    RemoteServer,
    Server,
    actions,
    assert_completed,
    assert_refused,
    pb,
    rpc_error,
    wait_until,
)
from harness.receipts import open_receipt
from harness.remote import free_port, read_settings
from harness.server import READY
from harness.waiting import PATIENCE

Code = grpc.StatusCode


@pytest.fixture(scope="module")
def server(desktop):
    with RemoteServer(desktop) as server:
        yield server


@pytest.fixture(scope="module")
def stranger(desktop):
    """Another desktop's credentials, with the same names."""
    return RemoteServer(desktop, start=False)


def statement(result):
    return json.loads(result.receipt.payload)


def served_certificate(server):
    host, port = server.address.split(":")
    return x509.load_pem_x509_certificate(ssl.get_server_certificate((host, port)).encode())


@pytest.mark.parametrize("certificate", [False, True], ids=["token", "certificate"])
def test_a_caller_is_the_name_in_its_credential(server, app, certificate):
    remote = server.remote_client("agent", certificate=certificate)
    remote.metadata += [("backseat-caller", "local"), ("backseat-desktop", "any")]
    described = remote.call("GetDesktop")
    assert (described.caller, described.scopes) == ("agent", ["observe", "act", "launch"])
    result = assert_completed(remote.act(remote.observe(app), actions.click(30, 40)))
    assert app.clicks() == [(30, 40, 1)]
    assert statement(result)["caller"] == "agent"
    assert result.receipt.signatures[0].keyid in remote.settings["receipt_keys"]


def test_a_lease_and_a_request_id_outlive_a_change_of_credential(server, app):
    before = server.remote_client("renewing")
    after = server.remote_client("renewing", certificate=True)
    seen = before.observe(app)
    assert_completed(after.act(seen, actions.click(1, 2), request_id="once"))
    assert before.start_act(seen, actions.click(1, 2), request_id="once").result().replayed
    assert app.clicks() == [(1, 2, 1)]


def test_a_wrong_certificate_sends_nothing(server, stranger, app):
    good = server.remote_client("agent", certificate=True)
    seen = good.observe(app)
    foreign = read_settings(stranger.authorize("agent", certificate=True))
    servers_own = [(server.credentials / name).read_text() for name in ("server.pem", "server.key")]
    for certificate, key in ((foreign["certificate"], foreign["key"]), servers_own):
        wrong = server.connect(good.settings | {"certificate": certificate, "key": key})
        assert rpc_error(wrong.act, seen, actions.click(1, 2)).code() == Code.UNAVAILABLE
        wrong.close()
    assert app.events() == []
    assert_completed(good.act(seen, actions.click(1, 2)))


def test_without_a_known_credential_only_health_answers(server, stranger, app):
    good = server.remote_client("agent")
    seen = good.observe(app)
    foreign = read_settings(stranger.authorize("agent"))["token"]
    nobody = server.connect({name: good.settings[name] for name in ("address", "ca")})
    for metadata, words in (
        ([], "neither"),
        ([("backseat-caller", "agent")], "neither"),
        ([("authorization", good.settings["token"])], "Bearer"),
        ([("authorization", f"Bearer {foreign}")], "does not know"),
    ):
        nobody.metadata = metadata
        error = rpc_error(nobody.act, seen, actions.click(1, 2))
        assert (error.code(), words in error.details()) == (Code.UNAUTHENTICATED, True)
    assert app.events() == []
    health = nobody.channel.unary_unary("/grpc.health.v1.Health/Check")
    assert health(b"", timeout=PATIENCE) == b"\x08\x01"


def test_the_port_speaks_only_tls(server):
    with grpc.insecure_channel(server.address, [("grpc.enable_http_proxy", 0)]) as channel:
        call = pb.DesktopServiceStub(channel).GetDesktop
        assert rpc_error(call, pb.GetDesktopRequest(), timeout=PATIENCE).code() == Code.UNAVAILABLE


@pytest.mark.parametrize("certificate", [False, True], ids=["token", "certificate"])
def test_a_revoked_credential_sends_nothing_on_an_open_connection(server, app, certificate):
    remote = server.remote_client("leaving", certificate=certificate)
    seen = remote.observe(app)
    assert server.manage("revoke", "leaving") == "revoked 1 of leaving's credentials\n"
    error = rpc_error(remote.act, seen, actions.click(1, 2))
    assert (error.code(), "was revoked" in error.details()) == (Code.UNAUTHENTICATED, True)
    assert app.events() == []


def test_a_revocation_ends_what_is_running(server, app):
    remote = server.remote_client("cut")
    waiting = remote.start(
        "WaitFor", window={"id": app.id}, condition={"text_appears": "x"}, timeout={"seconds": 300}
    )
    batch = [actions.button_down(1, 2), actions.wait(200), actions.click(3, 4)]
    acting = remote.start_act(remote.observe(app), *batch, request_id="long")
    wait_until(app.clicks, "the press")
    server.manage("revoke", "cut")
    result = acting.result().result
    assert (result.outcome, result.HasField("observation")) == (pb.OUTCOME_PARTIAL, False)
    assert [event.kind for event in app.events("button_press", "button_release")] == [
        "button_press",
        "button_release",
    ]
    assert rpc_error(waiting.result).code() == Code.UNAUTHENTICATED


def test_a_missing_scope_sends_nothing(server, app):
    watcher = server.remote_client("watcher", "--scopes", "observe")
    result = watcher.act(watcher.observe(app), actions.click(1, 2))
    assert 'the scope "act"' in assert_refused(result, pb.REASON_POLICY_DENIED).message
    assert app.events() == []


def test_another_callers_lease_sends_nothing(server, app):
    owner, other = server.remote_client("owner"), server.remote_client("other")
    other.metadata.append(("backseat-caller", "owner"))
    seen = owner.observe(app)
    assert_refused(other.act(seen, actions.click(1, 2)), pb.REASON_LEASE_UNKNOWN)
    other.call("Release", observation_id=seen.id)
    assert app.events() == []
    assert_completed(owner.act(seen, actions.click(1, 2), request_id="mine"))
    assert rpc_error(other.call, "GetAction", request_id="mine").code() == Code.NOT_FOUND


def test_behind_a_proxys_certificate_the_token_names_the_caller(server):
    proxy = read_settings(server.authorize("proxy", certificate=True))
    token = read_settings(server.authorize("agent"))["token"]
    assert server.connect(proxy | {"token": token}).call("GetDesktop").caller == "agent"
    error = rpc_error(server.connect(proxy | {"token": "wrong"}).call, "GetDesktop")
    assert error.code() == Code.UNAUTHENTICATED


def test_tokens_are_stored_as_digests_and_never_logged(server):
    settings = server.authorize("agent")
    token = read_settings(settings)["token"]
    server.connect(read_settings(settings)).call("GetDesktop")
    files = list(server.credentials.iterdir())
    stored = "".join(file.read_text() for file in files)
    assert hashlib.sha256(token.encode()).hexdigest() in stored
    assert token not in stored + server.log()
    assert {stat.S_IMODE(file.stat().st_mode) for file in [*files, settings]} == {0o600}


def test_a_damaged_list_of_credentials_admits_nobody(server):
    remote = server.remote_client("agent")
    issued = server.credentials / "issued.toml"
    whole = issued.read_text()
    issued.write_text(whole + "[")
    try:
        assert rpc_error(remote.call, "GetDesktop").code() == Code.UNAVAILABLE
        assert "issued.toml:" in server.log()
    finally:
        issued.write_text(whole)
    assert remote.call("GetDesktop").caller == "agent"


def test_a_renewed_certificate_is_served_without_a_restart(server):
    open_connection = server.remote_client("agent")
    open_connection.call("GetDesktop")
    old = served_certificate(server)
    assert "127.0.0.1, desk.test" in server.manage("renew", "--host", "desk.test")
    wait_until(lambda: served_certificate(server) != old, "the new certificate")
    by_new_name = server.connect(open_connection.settings | {"server_name": "desk.test"})
    assert by_new_name.call("GetDesktop") == open_connection.call("GetDesktop")


def test_a_new_ca_is_taken_without_a_restart(desktop, stranger):
    with RemoteServer(desktop) as server:
        settings = read_settings(stranger.authorize("first", certificate=True))
        settings["address"] = server.address
        for name in ("ca.pem", "server.key", "server.pem"):
            shutil.copy(stranger.credentials / name, server.credentials / name)
        remote = server.connect(settings)
        grpc.channel_ready_future(remote.channel).result(PATIENCE)
        call = remote.stub.GetDesktop
        assert call(pb.GetDesktopRequest(), wait_for_ready=True, timeout=PATIENCE).caller == "first"


def test_servers_share_credentials_and_only_read_them(desktop, server):
    settings = read_settings(server.authorize("shared", "--no-pin", "--desktop", "two"))
    assert (settings["desktop"], "receipt_keys" in settings) == ("two", False)
    files = {file: file.stat().st_mtime_ns for file in server.credentials.iterdir()}
    address = f"127.0.0.1:{free_port()}"
    with Server(desktop, "--listen", address, "--credentials", server.credentials):
        both = [server.connect(settings), server.connect(settings | {"address": address})]
        assert len({remote.call("GetDesktop").desktop_id for remote in both}) == 2
        assert files == {file: file.stat().st_mtime_ns for file in server.credentials.iterdir()}
        server.manage("revoke", "shared")
        assert {rpc_error(one.call, "GetDesktop").code() for one in both} == {Code.UNAUTHENTICATED}


def test_old_receipts_and_the_journal_verify_after_a_rotation(desktop, app):
    with RemoteServer(desktop) as server:
        client = server.client()

        def click():
            return assert_completed(client.act(client.observe(app), actions.click(1, 2))).receipt

        pinned_early = server.authorize("agent")
        old = click()
        prepared = server.cli("rotate-key", "--prepare").stdout.strip()
        pinned_both = server.authorize("agent")
        assert click().signatures[0].keyid == old.signatures[0].keyid != prepared
        assert server.cli("rotate-key").stdout.strip() == prepared
        new = click()
        server.restart()
        assert click().signatures[0].keyid == new.signatures[0].keyid == prepared

        keys = {key.keyid: key.pem for key in client.call("GetDesktop").public_keys}
        for receipt in (old, new):
            open_receipt(receipt, keys[receipt.signatures[0].keyid])
        assert "a chain of 4 actions" in server.cli("verify", "--journal").stdout
        server.cli("click", "1,2", "-w", app.id, "--receipt", "new.json")
        assert server.cli("verify", "new.json", "--settings", pinned_both).returncode == 0
        assert server.cli("verify", "new.json", "--settings", pinned_early).returncode == 1


def test_serve_does_not_listen_without_tls(desktop, server, stranger):
    def refusal(*flags):
        idle = Server(desktop, *flags, start=False)
        ended = subprocess.run(
            idle.command(), env=desktop.env, capture_output=True, text=True, timeout=PATIENCE
        )
        assert ended.returncode != 0
        return ended.stderr

    free = f"127.0.0.1:{free_port()}"
    assert "only with TLS" in refusal("--listen", free)
    assert "only with TLS" in refusal("--listen", free, "--credentials", desktop.home)
    mixed = shutil.copytree(server.credentials, desktop.folder / "mixed")
    shutil.copy(stranger.credentials / "server.key", mixed)
    assert "not the certificate's own" in refusal("--listen", free, "--credentials", mixed)
    taken = refusal("--listen", server.address, "--credentials", server.credentials)
    assert f"cannot listen on {server.address}" in taken


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 2}, '"version": 1'),
        ({"tokn": "x"}, 'unknown key "tokn"'),
        ({"address": "https://desk:1"}, "HOST:PORT"),
        ({"token": ""}, "neither a token nor a certificate"),
        ({"ca": "missing.pem"}, "neither PEM nor a file"),
        ({"receipt_keys": "abc"}, "list of texts"),
    ],
)
def test_a_mistake_in_the_settings_is_named(server, change, words):
    file = server.authorize("agent")
    settings = read_settings(file)
    file.write_text(json.dumps(settings | change))
    ended = server.cli("windows", "--settings", file)
    assert (ended.returncode, words in ended.stderr) == (2, True), ended.stderr
    assert settings["token"] not in ended.stderr


def test_the_cli_tells_a_wrong_server_and_a_revoked_token_from_a_lost_action(server, stranger, app):
    ended = server.cli(
        "windows", "--settings", stranger.authorize("a"), "--address", server.address
    )
    assert (ended.returncode, "cannot reach a server" in ended.stderr) == (1, True)
    settings = server.authorize("gone")
    server.manage("revoke", "gone")
    ended = server.cli("click", "1,2", "--observation", "any", "--settings", settings)
    assert (ended.returncode, "was revoked" in ended.stderr) == (1, True)
    assert app.events() == []


def test_the_cli_works_from_another_network_namespace(desktop, app):
    network = Network(desktop)
    with RemoteServer(desktop, network=network) as server:

        def cli(*words, **env):
            ended = network.run([BIN / "backseat", *words], env)
            assert ended.returncode == 0, ended.stderr
            return ended.stdout

        file = server.authorize("agent", certificate=True)
        # As Windows saves it.
        file.write_text("\ufeff" + file.read_text(), newline="\r\n")
        cli("type", "Hi", "-w", app.id, "--receipt", "typed.json", "--settings", file)
        assert app.text() == "Hi"
        assert "verified" in cli("verify", "typed.json", BACKSEAT_SETTINGS=file)
        assert server.address in cli("doctor", BACKSEAT_SETTINGS=file)

        described = cli(
            *("desktop", "--json"),
            BACKSEAT_ADDRESS=server.address,
            BACKSEAT_CA=server.credentials / "ca.pem",
            BACKSEAT_TOKEN=read_settings(server.authorize("other"))["token"],
        )
        assert json.loads(described)["caller"] == "other"


@pytest.mark.conda
def test_the_documented_lines_write_a_file_from_another_network_namespace(desktop):
    blocks = re.findall("```sh\n(.*?)```", (ROOT / "docs/guide/remote.md").read_text(), re.DOTALL)
    on_desktop, on_client, by_hand = blocks[:3]
    network = Network(desktop)
    file, log = desktop.home / "my notes.txt", desktop.folder / "serve.log"
    env = {
        "PATH": f"{BIN}:{desktop.env['PATH']}",
        "DESKTOP": f"{network.server_address}:7443",
        "FILE": str(file),
    }
    with log.open("wb") as output:
        shell = network.on_server("bash", "-ec", on_desktop + "wait")
        serving = desktop.spawn(shell, env, stdout=output, stderr=output)
    try:
        wait_until(lambda: READY in log.read_text() or serving.poll() is not None, "the server")
        ended = network.run(["bash", "-eo", "pipefail", "-c", on_client + by_hand], env)
        assert ended.returncode == 0, ended.stderr + log.read_text()
        assert "OUTCOME_COMPLETED\nverified: " in ended.stdout
        wait_until(lambda: file.exists() and file.read_text() == "Hello from afar\n", "the file")
    finally:
        desktop.end(serving)
