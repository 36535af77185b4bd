"""The README's lines work as pasted, and the docs' links lead somewhere."""

import re

from harness import BIN, ROOT
from harness.waiting import PATIENCE


def test_the_grpcurl_lines_type_once(desktop):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    [lines] = [block for block in blocks if "grpcurl" in block]
    (desktop.home / "build").mkdir()
    (desktop.home / "build/bin").symlink_to(BIN)
    read_back = """call Observe '{"window": {"app": "mousepad"}}' |
        jq '.observation.elements[] | select(.value // "" | contains("Hello")) | .value'"""
    output = desktop.folder / "output"
    with output.open("w") as file:
        script = f"{lines}{read_back}\nkill %1; wait %1"
        shell = desktop.spawn(["bash", "-eo", "pipefail", "-c", script], stdout=file)
    assert shell.wait(2 * PATIENCE) == 0
    assert output.read_text().splitlines()[-3:] == ['"OUTCOME_COMPLETED"', "true", '"Hello"']


def test_every_link_leads_to_a_file_and_every_page_is_listed():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    targets = {
        page: {
            (page.parent / link).resolve()
            for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
        }
        for page in pages
    }
    assert [(page, t) for page in targets for t in targets[page] if not t.exists()] == []
    assert set(targets) - targets[ROOT / "README.md"] == {ROOT / "README.md"}
