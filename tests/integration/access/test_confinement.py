"""The apps of a private desktop that takes remote callers are kept from the server's files."""

import subprocess

import pytest

from harness import BIN, FIXTURES, Server, actions, assert_completed, assert_refused, pb, wait_until
from harness.agent import Agent
from harness.confined import ConfinedServer
from harness.processes import group_members
from harness.remote import RemoteServer
from harness.waiting import PATIENCE

STATE = ".local/state/backseat"
SECRETS = [
    *(f"{STATE}/{name}" for name in ("keys/signing.key", "keys/secret", "journal.sqlite")),
    *(f"credentials/{name}" for name in ("server.key", "ca.key", "issued.toml", "policy.toml")),
]
READABLE = "Documents/plain.txt"
FILES = {
    READABLE: "Anyone may read this.",
    ".bashrc": "",
    "Documents/office/user/registrymodifications.xcu": (
        FIXTURES / "libreoffice_settings.xcu"
    ).read_text(),
    "Documents/page.html": "<title>A page</title><input aria-label=Name autofocus>",
    # Notes which files it can read, under the name that it is given.
    "report": f"""
        for file in {" ".join([*SECRETS, READABLE])}; do
          head -c 1 "HOME/$file" >/dev/null && echo "$file"
        done >"HOME/Documents/$1.draft"
        mv "HOME/Documents/$1.draft" "HOME/Documents/$1"
    """,
    f"{STATE}/home/.local/share/dbus-1/services/test.Report.service": (
        "[D-BUS Service]\nName=test.Report\nExec=/bin/sh HOME/report bus\n"
    ),
    f"{STATE}/home/.config/openbox/rc.xml": """
        <openbox_config xmlns="http://openbox.org/3.4/rc"><keyboard><keybind key="F7">
          <action name="Execute"><command>sh HOME/report manager</command></action>
        </keybind></keyboard></openbox_config>
    """.strip(),
    "credentials/policy.toml": """
        version = 1
        launch.report.command = ["sh", "HOME/report", "launch"]
        launch.terminal.command = ["xterm", "-e", "sh"]
        launch.missing.command = ["no-such-program"]
        launch.editor.command = ["mousepad"]
        launch.browser.command = [
          "chromium", "--disable-gpu", "--no-first-run", "--password-store=basic",
          "--host-resolver-rules=MAP * ~NOTFOUND", "HOME/Documents/page.html"]
        launch.calc.command = [
          "env", "SAL_USE_VCLPLUGIN=gtk3", "soffice", "--norestore", "--nologo",
          "-env:UserInstallation=file://HOME/Documents/office", "--calc"]
        [callers.agent]
        scopes = ["observe", "act", "launch", "foreground"]
    """,
}


@pytest.fixture(scope="module")
def server(desktop):
    with ConfinedServer(desktop, FILES) as server:
        yield server


def launch(server, name, title):
    assert_completed(server.agent.act_without_lease(actions.launch_app(name)))
    [window] = wait_until(lambda: server.agent.windows({"title": title}), f"a window of {name}")
    return Agent(server.agent, window)


def quit_app(server, window):
    assert_completed(server.agent.act_without_lease(actions.quit_app(window, force=True)))


def reported(server, name):
    report = server.home / "Documents" / name
    wait_until(report.exists, f"the report of {name}")
    return report.read_text().split()


def test_the_same_user_reads_them_all_from_outside(server):
    server.outside("sh", "report", "outside")
    assert reported(server, "outside") == [*SECRETS, READABLE]


def test_a_program_that_is_run_there_reads_no_secret(server):
    server.inside("sh", "report", "run")
    assert reported(server, "run") == [READABLE]


def test_nor_does_one_that_the_policy_launches(server):
    server.agent.act_without_lease(actions.launch_app("report"), refresh={"skip": True})
    assert reported(server, "launch") == [READABLE]


def test_nor_does_one_that_the_bus_starts(server):
    ask = ["--session", "--print-reply", "--dest=test.Report", "/", "test.Report.Start"]
    # The program never takes the name that it is started for.
    server.inside("dbus-send", "--reply-timeout=1000", *ask, succeeds=False)
    assert reported(server, "bus") == [READABLE]


def test_nor_does_one_that_a_terminal_or_the_window_manager_starts(server):
    terminal = launch(server, "terminal", "sh")
    terminal.look()
    terminal.do(actions.type_text(f"sh {server.home}/report terminal\n"))
    assert reported(server, "terminal") == [READABLE]
    assert_completed(
        server.agent.act(terminal.seen, actions.key("F7"), delivery="DELIVERY_FOREGROUND")
    )
    assert reported(server, "manager") == [READABLE]
    quit_app(server, terminal.window)


def test_apps_have_folders_to_work_in(server):
    server.inside(
        "sh", "-ec", 'touch ~/a "$TMPDIR/b" Documents/c; mv ~/a Documents; rm "$(mktemp -p /tmp)"'
    )
    assert server.inside("printenv", "HOME").stdout == f"{server.state_dir}/home\n"
    assert "/tmp" not in server.log().replace("/var/tmp", "")


def test_an_app_cannot_type_into_the_terminal_that_started_it(server):
    code = "import fcntl, termios; fcntl.ioctl(0, termios.TIOCSTI, b'x')"
    assert "PermissionError" in server.inside("python3", "-c", code, succeeds=False).stderr


def test_a_shell_cannot_move_itself_there_unconfined(server):
    refused = server.outside("sh", "-c", f". {STATE}/run/desktop.env", succeeds=False)
    assert "backseat run" in refused.stderr


def test_a_missing_program_is_still_refused(server):
    result = server.agent.act_without_lease(actions.launch_app("missing"))
    assert "no-such-program" in assert_refused(result, pb.REASON_ACTION_UNAVAILABLE).message


@pytest.mark.parametrize(
    "command",
    [
        "echo >>credentials/policy.toml",
        "rm credentials/policy.toml",
        "echo >credentials/new",
        "mv credentials Documents/",
        "mv .local/state .local/old",
        f"ln {STATE}/keys/signing.key Documents/",
        f"ln -s $PWD/{STATE}/keys/secret ~/link && cat ~/link",
        f"rm {STATE}/run/app-rules.json",
        f"rm {STATE}/run/backseat.sock",
        "echo >>.bashrc",
        "echo >.bash_login",
        "mv ../bin/backseat-input ../bin/old",
    ],
)
def test_an_app_changes_nothing_that_the_server_or_the_user_relies_on(server, command):
    said = server.inside("sh", "-c", command, succeeds=False).stderr
    assert "Permission denied" in said or "cross-device link" in said


@pytest.mark.parametrize("change", ["-R a+rwX", "u-w"])
def test_modes_that_an_app_changes_are_put_back(server, change):
    names = [STATE, f"{STATE}/keys", "credentials", *SECRETS]

    def modes():
        return {name: (server.home / name).stat().st_mode for name in names}

    before = modes()
    server.inside("chmod", *change.split(), *names[1:])
    wait_until(lambda: modes() == before, "the modes of before")
    wait_until(lambda: "put back the mode of" in server.log(), "the warning")


def test_the_servers_processes_give_nothing_away(server):
    for pid in (server.process.pid, *server.pids().values()):
        for name in ("mem", "environ", "fd/2", f"root{server.home}/{READABLE}", "cwd/."):
            opens = ["sh", "-c", f"exec </proc/{pid}/{name}"]
            if name != "fd/2":
                server.outside(*opens)
            assert "Permission denied" in server.inside(*opens, succeeds=False).stderr
        server.outside("readlink", f"/proc/{pid}/fd/2")
        server.inside("readlink", f"/proc/{pid}/fd/2", succeeds=False)


def with_landlock(answer):
    """What runs a program as on a kernel that gives this answer when asked for its version."""
    call = "landlock_create_ruleset"
    # The leak sanitizer cannot look into a process that is traced.
    strace = ["strace", "-o", "/dev/null", "-E", "LSAN_OPTIONS=detect_leaks=0"]
    return [*strace, "-e", call, "-e", f"inject={call}:{answer}:when=1"]


@pytest.mark.parametrize("kernel", [[], with_landlock("retval=2")], ids=["this", "linux-5.19"])
def test_an_app_cannot_call_a_local_socket_or_truncate_a_secret(server, kernel):
    def fails(*command):
        return server.outside(*kernel, server.program, "run", *command, succeeds=False).stderr

    call = [server.program, "desktop", "--socket", server.socket]
    server.outside(*call)
    assert str(server.socket) in fails(*call)
    assert not kernel or "the peer is a confined app" in server.log()
    for cut in ("truncate(key, 0)", "open(key, O_TRUNC)", "open(key, O_TRUNC | O_ACCMODE)"):
        code = f"from os import *; key = 'credentials/ca.key'; {cut}"
        assert "PermissionError" in fails("python3", "-c", code)
    assert "PRIVATE KEY" in (server.credentials / "ca.key").read_text()


def test_an_app_cannot_call_the_server_of_another_desktop(desktop):
    with Server(desktop) as other, RemoteServer(desktop, "--headless") as server:
        call = [BIN / "backseat", "desktop", "--socket", other.socket]
        assert "does not answer" in server.cli("run", *call).stderr
        assert "the peer is a confined app" in other.log()


@pytest.mark.parametrize(
    ("answer", "cure"),
    [("error=ENOSYS", "Linux 5.19"), ("retval=1", "Linux 5.19"), ("retval=8", "never logs in")],
)
def test_it_does_not_start_where_apps_cannot_be_confined(desktop, tmp_path, answer, cure):
    (tmp_path / "systemd").mkdir()
    (tmp_path / "systemd/private").touch()
    command = [*with_landlock(answer), *RemoteServer(desktop, "--headless", start=False).command()]
    env = desktop.env | {"XDG_RUNTIME_DIR": str(tmp_path)}
    ended = subprocess.run(command, env=env, capture_output=True, text=True, timeout=PATIENCE)
    assert ended.returncode == 1
    assert cure in ended.stderr


def test_without_remote_callers_apps_are_free_again_and_no_folder_is_left(desktop):
    with RemoteServer(desktop, "--headless") as server:
        key = server.state_dir / "keys/signing.key"
        assert "Permission denied" in server.cli("run", "cat", key).stderr
        assert "no files directly in /tmp" in server.log()
        scratch = server.cli("run", "printenv", "TMPDIR").stdout.strip()
        assert server.cli("run", "test", "-d", scratch).returncode == 0
        server.kill()
        server.command = lambda: Server.command(server)
        server.start()
        assert server.cli("run", "cat", key).returncode == 0
        assert server.cli("run", "test", "-d", scratch).returncode == 1


def test_the_confined_bus_and_window_manager_die_with_the_supervisor(desktop):
    with RemoteServer(desktop, "--headless") as server:
        assert {"dbus-daemon", "openbox"} <= set(group_members(server.process.pid).values())
        server.process.kill()
        wait_until(lambda: not group_members(server.process.pid), "the children to end")
        server.start()


def test_an_editors_dialog_opens_and_saves_a_document_but_no_key(server):
    editor = launch(server, "editor", "Mousepad")
    window = editor.window

    def choose(path):
        editor.turn_to(window)
        editor.look()
        editor.do(actions.key("ctrl+o"))
        [dialog] = wait_until(lambda: server.agent.windows({"title": "Open File"}), "the dialog")
        editor.turn_to(dialog)
        editor.look()
        editor.do(actions.key("ctrl+l"), actions.type_text(str(server.home / path)))
        editor.look()
        editor.do(actions.key("Return"))

    choose(READABLE)
    editor.turn_to(window)
    editor.look(text_appears="Anyone may read this.")
    editor.do(actions.key("ctrl+a"), actions.type_text("Changed."), actions.key("ctrl+s"))
    wait_until(lambda: (server.home / READABLE).read_text() == "Changed.", "the file to be saved")

    choose(SECRETS[0])

    def says_denied():
        mode = pb.OBSERVE_MODE_ACCESSIBILITY
        shown = str(server.agent.observe({"app": "mousepad"}, mode).elements)
        assert "PRIVATE KEY" not in shown
        return "Permission denied" in shown

    wait_until(says_denied, "the editor's complaint")
    quit_app(server, window)


def test_chromium_works_with_its_own_sandbox_and_shows_no_key(server):
    browser = launch(server, "browser", "A page")
    browser.look(element_appears={"role": "textbox", "name": "Name"})
    browser.do(actions.click(browser.find("textbox", "Name")), actions.type_text("Typed here"))
    browser.look(text_appears="Typed here")
    address = f"file://{server.home}/{SECRETS[0]}\n"
    browser.do(actions.key("ctrl+l"), actions.type_text(address))
    assert "PRIVATE KEY" not in str(browser.look(text_appears="ERR_ACCESS_DENIED").elements)
    quit_app(server, browser.window)


@pytest.mark.unguarded
def test_libreoffice_starts_and_takes_input(server):
    calc = launch(server, "calc", "LibreOffice Calc")
    calc.look()
    calc.do(actions.type_text("=6*7007\n"), actions.key("Up"))
    calc.look(text_appears="42042")
    quit_app(server, calc.window)
