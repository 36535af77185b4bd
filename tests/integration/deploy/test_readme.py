"""The first pages' lines work as pasted, and the manual is whole."""

import re
import sys
from pathlib import Path

import PIL.Image
import pytest

from harness import BIN, ROOT, Desktop, pb
from harness.clients import examples
from harness.waiting import PATIENCE

README = ROOT / "README.md"
MANUAL = sorted(ROOT.glob("docs/**/*.md"))
PAGES = sorted(ROOT.glob("*.md")) + MANUAL


@pytest.fixture
def shell():
    """Runs a script in what looks like the repository after the quickstart; returns its lines."""
    with Desktop(window_manager=None, size=(200, 200)) as desktop:
        (desktop.home / "build").mkdir()
        (desktop.home / "build/bin").symlink_to(BIN)
        (desktop.home / "clients").symlink_to(ROOT / "clients")
        # Debian's own Python is the one that has Debian's modules.
        path = f"{Path(sys.executable).parent}:{desktop.env['PATH']}"
        env = {"PATH": path, "TMPDIR": str(desktop.folder)}

        def run(script):
            output = desktop.folder / "output"
            with output.open("w") as file:
                bash = desktop.spawn(["bash", "-eo", "pipefail", "-c", script], env, stdout=file)
            assert bash.wait(2 * PATIENCE) == 0, output.read_text()
            return output.read_text().splitlines()

        run.folder = desktop.home
        yield run


def test_the_python_lines_of_the_readme_work_twice_over(shell):
    [setup] = [block for block in examples("../README.md", "sh") if " serve " in block]
    [program] = examples("../README.md", "python")
    [python] = re.findall(r"`(PYTHONPATH=.*?)`", README.read_text())
    (shell.folder / "first.py").write_text(program)
    output = shell(f"""{setup.splitlines()[-1]} &
        until build/bin/backseat health; do sleep 0.1; done
        {python} first.py
        while [[ $(build/bin/backseat apps) == *Mousepad* ]]; do sleep 0.1; done
        {python} first.py
        kill %1; wait %1""")
    assert output[-2:] == ["Hello from the back seat"] * 2
    PIL.Image.open(shell.folder / "editor.png").verify()


def test_the_tutorial_prints_what_it_shows(shell):
    script = "".join(examples("guide/tutorial.md", "sh"))
    script = re.sub(r"(.*)# exits with (\d)", r"code=0; \1|| code=$?; test $code = \2", script)
    output = shell(f'{script}wait "$server"')
    rest = iter(output)
    for line in "".join(examples("guide/tutorial.md", "text")).splitlines():
        pattern = ".*".join(map(re.escape, line.split("…")))
        assert any(re.fullmatch(pattern, printed) for printed in rest), (line, output)


@pytest.mark.conda
def test_the_grpcurl_lines_type_once(shell):
    start, act, reflect = examples("guide/grpcurl.md", "sh")
    read_back = """call Observe '{"window": {"app": "mousepad"}}' |
        jq '.observation.elements[] | select(.value // "" | contains("Hello")) | .value'"""
    output = shell(f'{start}{reflect}{act}{read_back}\nkill "$server"; wait "$server"')
    assert "backseat.v1.DesktopService.Act" in output
    assert output[-3:] == ['"OUTCOME_COMPLETED"', "true", '"Hello"']


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text())


def links(page):
    """Each relative link, as its file and its anchor or ""."""
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    found = re.findall(r'(?:\]\(|src=")(?!\w+:)([^)"#]*)#?([^)"]*)', text)
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in found]


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [
        f"{page.relative_to(ROOT)}: {file.name}#{anchor}"
        for page in PAGES
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert not broken, "\n".join(broken)


def test_the_readme_links_to_every_page():
    assert set(PAGES) - {file for file, _ in links(README)} == {README}


def test_every_reason_has_its_row():
    rows = re.findall(r"(?m)^\| `(\w+)` \|", (ROOT / "docs/reference/reasons.md").read_text())
    names = [value.name for value in pb.Reason.DESCRIPTOR.values if value.number]
    assert sorted(f"REASON_{row}" for row in rows) == sorted(names)


def test_pages_for_users_have_none_of_the_internal_words():
    found = [
        f"{page.relative_to(ROOT)}: {word}"
        for page in PAGES
        if page.parent.name != "internals" and page.name != "CHANGELOG.md"
        for word in re.findall(r"(?i)\b(?:fenc|grant|survey)\w*", page.read_text())
    ]
    assert not found, "\n".join(found)
