"""The Debian package and both SDKs, installed outside the checkout and used by an ordinary user."""

import shutil
import subprocess
import sys

import pytest

from harness import ROOT, wait_until
from harness.clients import examples
from harness.processes import check, end_group
from harness.remote import free_port
from harness.users import AS_USER, node_for_user, open_folder

POLICY = """version = 1
[launch.editor]
command = ["mousepad", "--disable-server"]
allow_arguments = true
[callers.agent]
scopes = ["observe", "act", "launch"]
launch = ["editor"]
"""


class Installation:
    """The package from `source`, unpacked by dpkg under a root of its own."""

    def __init__(self, source, folder):
        self.source = source
        self.folder = folder
        self.prefix = folder / "odd root/usr"
        self.home = folder / "home"
        self.home.mkdir()
        self.home.chmod(0o777)
        self.env = {"PATH": f"{self.prefix}/bin:/usr/bin:/bin", "HOME": str(self.home)}
        check("cpack", "-G", "DEB", "-B", folder, cwd=source / "build")
        [self.package] = folder.glob("*.deb")
        # With this machine's list of packages, dpkg checks the dependencies.
        database = self.prefix.parent / "var/lib/dpkg"
        database.mkdir(parents=True)
        shutil.copy("/var/lib/dpkg/status", database)
        options = [f"--root={self.prefix.parent}", "--force-not-root,bad-path", "--no-triggers"]
        check("dpkg", *options, f"--log={folder}/dpkg.log", "--install", self.package)

    def run(self, *command):
        return check(*AS_USER, *command, env=self.env, cwd=self.home)


def clone_and_build(folder):
    check("git", "clone", ROOT.as_uri(), folder)
    check(folder / "deploy/build", timeout=3600)
    return folder


@pytest.fixture(scope="module", params=["checkout", pytest.param("clone", marks=pytest.mark.long)])
def installed(request):
    with open_folder() as folder:
        source = ROOT if request.param == "checkout" else clone_and_build(folder / "clone")
        yield Installation(source, folder)


def test_the_demo_runs_for_an_ordinary_user(installed):
    assert installed.run("id", "-u") != "0\n"
    assert "lease_consumed" in installed.run(installed.prefix / "share/backseat/demo", "results")
    assert "café, naïve, привет" in (installed.home / "results/note.txt").read_text()


def install_sdks(installed):
    """Returns the commands that run the first example of each one's page."""
    project, sources = installed.folder / "project", installed.folder / "sources"
    project.mkdir()
    typescript = installed.source / "clients/typescript"
    if installed.source == ROOT:
        # pip builds in the source's folder, and other tests use the TypeScript that is built.
        shutil.copytree(ROOT / "clients/python", sources)
        python, packing = sources, ["--ignore-scripts"]
    else:
        python, packing = f"git+{ROOT.as_uri()}#subdirectory=clients/python", []
        check("npm", "ci", cwd=typescript)
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--target", project]
    check(sys.executable, "-m", "pip", "install", *offline, python)
    check("npm", "pack", *packing, "--pack-destination", project, cwd=typescript)
    (project / "package.json").write_text("{}")
    check("npm", "install", "--no-audit", "--prefer-offline", *project.glob("*.tgz"), cwd=project)

    (project / "first.py").write_text(examples("guide/python.md", "python")[0])
    (project / "first.mts").write_text(examples("guide/typescript.md", "ts")[0])
    flags = ["--noCheck", "--module", "nodenext", "--target", "es2022"]
    check(typescript / "node_modules/.bin/tsc", *flags, "first.mts", cwd=project)
    node = node_for_user(installed.folder)
    return [[sys.executable, project / "first.py"], [node, project / "first.mjs"]]


@pytest.mark.conda
def test_both_sdks_edit_a_file_through_the_installed_server(installed):
    address = f"127.0.0.1:{free_port()}"
    # Confined apps have a home of their own.
    notes = installed.home / ".local/state/backseat/home/notes.txt"
    flags = ["--credentials", "credentials"]
    installed.run(
        "backseat", "authorize", "agent", *flags, "--address", address, "-o", "settings.json"
    )
    (installed.home / "credentials/policy.toml").write_text(POLICY)
    for command in install_sdks(installed):
        notes.unlink(missing_ok=True)
        with (installed.folder / "log").open("w") as log:
            server = subprocess.Popen(
                [*AS_USER, "backseat", "serve", *flags, "--listen", address],
                env=installed.env,
                cwd=installed.home,
                stderr=log,
                start_new_session=True,
            )
        try:
            wait_until(lambda: "ready on" in (installed.folder / "log").read_text(), "the server")
            assert installed.run(*command).startswith("receipt ")
        finally:
            end_group(server, grace=30)
        assert notes.read_text() == "Written from afar.\n"


def test_the_man_page_has_every_command_and_no_mistake(installed):
    page = installed.prefix / "share/man/man1/backseat.1"
    shown = subprocess.run(["man", "--warnings", "-l", page], capture_output=True, text=True)
    assert shown.stderr == ""
    for text in ("backseat serve", "backseat mcp", "--request-id KEY", "Exit codes"):
        assert text in shown.stdout


def test_each_shell_completes_commands_and_flags(installed):
    share = installed.prefix / "share"
    bash = 'source "$0"; COMP_WORDS=(backseat "$@") COMP_CWORD=$#; _backseat; echo $COMPREPLY'
    for words, completed in (["obs"], "observe"), (["serve", "--head"], "--headless"):
        script = share / "bash-completion/completions/backseat"
        assert check("bash", "-c", bash, script, *words).split() == [completed]
        fish = f"source $argv[1]; complete -C 'backseat {' '.join(words)}'"
        script = share / "fish/vendor_completions.d/backseat.fish"
        assert installed.run("fish", "-c", fish, script).split()[0] == completed
        # zsh completes only in a terminal.
        zsh = f"""zmodload zsh/zpty; zpty shell zsh -f
            zpty -w shell "fpath+=(${{(q)1}}); autoload compinit; compinit -uD"
            zpty -wn shell $'backseat {" ".join(words)}\\t'
            zpty -r shell seen '*{completed}*'"""
        installed.run("zsh", "-fc", zsh, "zsh", share / "zsh/vendor-completions")


@pytest.mark.parametrize("name", ["backseat.service", "backseat-session.service"])
def test_an_install_to_any_prefix_has_a_unit_that_systemd_accepts(installed, name):
    prefix = installed.folder / "100% local"
    check("cmake", "--install", installed.source / "build", "--prefix", prefix)
    assert check(prefix / "bin/backseat", "--version").startswith("backseat ")
    unit = prefix / "share/systemd/user" / name
    verify = ["systemd-analyze", "--user", "--man=no", "verify", unit]
    env = installed.env | {"XDG_RUNTIME_DIR": str(installed.home)}
    assert name not in subprocess.check_output(verify, env=env, stderr=subprocess.STDOUT, text=True)
    (prefix / "bin/backseat").unlink()
    assert subprocess.run(verify, env=env, capture_output=True).returncode != 0
