"""ReadJournal, `backseat log`, and `backseat trace` as a real browser shows it."""

import hashlib
import json
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import grpc
import pytest

from harness import PlainApp, Server, assert_completed, assert_refused, pb, rpc_error
from harness.actions import click, drag, type_text
from harness.apps import Probe
from harness.devtools import HeadlessPage
from harness.elements import find, observe_tree
from harness.journal import database, unpack_rows

MARKUP = """</bdi></h2><img src=x onerror="alert(1)"><script>alert(2)</script>'"&amp;<!-- \u202e"""
POLICY = """version = 1
[callers.ada]
scopes = ["observe", "act"]
[callers.auditor]
scopes = ["observe", "admin"]
deny_apps = ["Bank"]
"""
BLUE, GREEN, MARK = (0x20, 0x60, 0xC0), (0x20, 0xA0, 0x40), (0x6D, 0x5D, 0xFC)


@pytest.fixture(scope="module")
def server(desktop):
    (desktop.folder / "policy.toml").write_text(POLICY)
    with Server(desktop, "--policy", desktop.folder / "policy.toml") as server:
        yield server


@pytest.fixture(scope="module", autouse=True)
def story(desktop, server):
    """Five actions: ada's click, her refused one and her batch, then two by a hostile name."""
    ada, other = server.client("ada"), server.client("<b>bob</b>")
    with PlainApp(desktop, MARKUP, app="<i>App", rect=(50, 50, 400, 300), colour=0x2060C0) as app:
        app.on_click("paint", window=app.id, rect=(0, 0, 400, 300), colour=0x20A040)
        first = assert_completed(ada.act(ada.observe(app), click(100, 80), request_id=MARKUP))
        assert_refused(ada.act(first.observation, click(999, 10)), pb.REASON_POINT_OUTSIDE)
        batch = drag((20, 250), (200, 250), (380, 100)), type_text("hunter2")
        assert_completed(ada.act(first.observation, *batch))
    with PlainApp(desktop, "Account", app="Bank") as bank:
        jpeg = other.observe(bank, image={"format": pb.IMAGE_FORMAT_JPEG})
        assert_completed(other.act(jpeg, click(5, 5, count=2, button=pb.BUTTON_RIGHT)))
    with Probe(desktop, "gtk3") as probe:
        seen = observe_tree(other, probe, "button", "OK")
        button = find(seen, "button", "OK")
        assert_completed(other.act(seen, click(button)))
    return SimpleNamespace(window=app.id, first=first, button=button)


@pytest.fixture(scope="module")
def page(desktop):
    with HeadlessPage(desktop) as page:
        yield page


@pytest.fixture
def copy(server, tmp_path):
    """The state directory, with no server on it."""
    copy = tmp_path / "state"
    shutil.copytree(server.state_dir, copy, ignore=shutil.ignore_patterns("run", "journal.*"))
    with database(server.state_dir) as journal, database(copy) as target:
        journal.backup(target)
    return copy


def read(client, **fields):
    stream = client.stub.ReadJournal(pb.ReadJournalRequest(**fields), metadata=client.metadata)
    return [response.entry for response in stream]


def numbers(entries):
    return [entry.statement.sequence for entry in entries]


def logged(server, *flags):
    done = server.cli("log", "--json", *flags)
    assert done.returncode == 0, done.stderr
    lines = done.stdout.splitlines()
    return [int(json.loads(line)["entry"]["statement"]["sequence"]) for line in lines]


def test_a_caller_reads_its_own_actions_and_an_admin_all_that_it_may_see(server, client):
    assert numbers(read(client)) == [1, 2, 3, 4, 5]
    assert numbers(read(server.client("ada"))) == [1, 2, 3]
    assert numbers(read(server.client("ada"), last=1)) == [3]
    assert numbers(read(server.client("auditor"))) == [1, 3, 5]
    assert numbers(read(server.client("auditor"), last=2)) == [3, 5]
    error = rpc_error(read, server.client("ada"), filter={"caller": "<b>bob</b>"})
    assert error.code() == grpc.StatusCode.PERMISSION_DENIED
    assert "filter.outcomes" in rpc_error(read, client, filter={"outcomes": [77]}).details()


def test_an_entry_is_what_act_answered_with_images_only_on_request(client, story):
    bare, whole = (read(client, include_images=wanted)[0] for wanted in (False, True))
    assert whole.result.receipt == story.first.receipt
    assert whole.result.observation.image == story.first.observation.image
    assert whole.spent.image.data.startswith(b"\x89PNG")
    assert bare.spent.image.data == bare.result.observation.image.data == b""
    assert read(client, last=1)[0].result.steps[0].element.name == "OK"


@pytest.mark.parametrize("offline", [False, True])
def test_each_filter_narrows_the_log(server, client, story, copy, offline):
    third = read(client)[2].statement.end_time.ToJsonString()
    cases = {
        (): [1, 2, 3, 4, 5],
        ("--by", "ada", "--last", 2): [2, 3],
        ("--window", story.window, "--by", "ada"): [1, 3],
        ("--outcome", "refused", "--outcome", "unknown"): [2],
        ("--since", third): [3, 4, 5],
        ("--until", third): [1, 2],
        ("--since", "1d", "--after", 3): [4, 5],
        ("--until", "2001-02-03"): [],
        ("--request-id", MARKUP): [1],
        ("--after", 2**63 - 1): [],
    }
    source = ("--state-dir", copy) if offline else ()
    assert {flags: logged(server, *flags, *source) for flags in cases} == cases


def test_the_log_is_a_line_for_each_action_without_typed_text(server):
    heading, *lines = server.cli("log").stdout.splitlines()
    assert heading.split() == ["NUMBER", "TIME", "CALLER", "OUTCOME", "TARGET", "ACTIONS"]
    assert "refused (point_outside)" in lines[1]
    assert lines[2].endswith("drag 20,250 to 380,100 (3 points); type_text (7 characters)")
    assert lines[3].endswith("click 5,5 button=right count=2")
    assert len(lines) == 5


def test_mistakes_are_named_and_leave_an_earlier_page_alone(server, tmp_path):
    out = tmp_path / "trace.html"
    out.write_text("earlier")
    cases = {
        ("--since", "yesterday"): (2, "such as 30s"),
        ("--outcome", "fine"): (2, "completed, refused"),
        ("--state-dir", tmp_path): (1, "holds no journal"),
        ("--socket", server.folder / "none"): (1, "give --state-dir"),
        ("--caller", "ada", "--by", "local"): (1, "scope admin"),
    }
    for flags, (code, words) in cases.items():
        done = server.cli("trace", "--out", out, *flags)
        assert (done.returncode, words in done.stderr) == (code, True), done.stderr
    assert out.read_text() == "earlier"
    assert "No space left" in server.cli("trace", "--out", "/dev/full").stderr


def test_a_long_journal_streams_in_flat_memory(desktop):
    def peak():
        status = Path(f"/proc/{server.pids()['coordinator']}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) << 10

    # The sanitizers would hold on to what has been freed, and to 32 MB of each thread's history.
    small = {"ASAN_OPTIONS": "quarantine_size_mb=1", "TSAN_OPTIONS": "history_size=2"}
    env = {name: f"{os.environ.get(name, '')}:{option}" for name, option in small.items()}
    with Server(desktop, env=env) as server, database(server.state_dir) as journal:
        client = server.client()
        result = client.act(pb.Observation(id="none"), click(1, 1))
        result.message = "x" * 20_000
        rows = ((n, str(n), result.SerializeToString()) for n in range(2, 5001))
        journal.execute("BEGIN")
        journal.executemany(
            "INSERT INTO actions VALUES (?, 'local', ?, '', '', 0, ?, x'', '', '', '')", rows
        )
        journal.execute("COMMIT")
        before = peak()
        stream = client.stub.ReadJournal(pb.ReadJournalRequest())
        next(stream)
        # A reader that stalls holds no transaction, which would keep the log from being reset.
        journal.execute("PRAGMA busy_timeout = 30000")
        assert journal.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] == 0
        assert sum(1 for _ in stream) == 4999
        assert peak() - before < 40 << 20, "of 100 MB"
        server.stop()
        done = server.cli("log", "--last", 2)
        assert (len(done.stdout.splitlines()), str(server.state_dir) in done.stderr) == (3, True)


def show(server, page, out, *flags, code=0):
    done = server.cli("trace", "--out", out, *flags)
    assert done.returncode == code, done.stderr
    page.open(out)
    return done


def test_markup_stays_text_and_the_page_needs_nothing_else(server, page, tmp_path):
    out = tmp_path / "trace.html"
    done = show(server, page, out)
    assert page.texts("#a1 .title") == page.texts("#a1 .request") == [MARKUP]
    assert page.texts("#a1 .app") + page.texts("#a4 .caller") == ["<i>App", "<b>bob</b>"]
    assert page.texts("script, img, i, .caller *") == []
    assert "hunter2" not in out.read_text()
    methods = {event["method"] for event in page.events}
    assert not methods & {"Log.entryAdded", "Page.javascriptDialogOpening"}
    urls = {e["params"]["request"]["url"] for e in page.events if "request" in e["params"]}
    assert {url for url in urls if not url.startswith("data:")} == {out.as_uri()}

    summary = "5 actions; every receipt verifies; the chain holds"
    assert page.texts(".summary.good") == [summary]
    assert done.stdout == f"{out}: {summary}\n"
    assert page.box("header")[1] < page.box("#a1")[1]
    assert page.texts(".outcome")[:2] == ["completed", "refused (point_outside)"]
    assert page.texts("#a1 .evidence") == ["window_changed"]
    assert page.texts("#a5 .element") == ["OK"]
    assert out.stat().st_mode & 0o777 == 0o600


def test_the_images_show_with_the_point_and_the_path_drawn_on_them(server, page, story, tmp_path):
    show(server, page, tmp_path / "trace.html")
    shot = page.screenshot()

    def colour(figure, x, y, width=400):
        left, top, shown, _ = page.box(f"{figure} svg")
        scale = (shown - 2) / width
        return shot.getpixel((left + 1 + x * scale, top + 1 + y * scale))

    assert (colour("#a1 .before", 300, 200), colour("#a1 .after", 300, 200)) == (BLUE, GREEN)
    assert colour("#a1 .before", 100 + 400 / 45, 80) == MARK
    assert (colour("#a3 .before", 110, 250), colour("#a3 .before", 110, 200)) == (MARK, GREEN)
    assert colour("#a2 .before", 300, 200) == GREEN, "a refusal shows the view that it named"
    assert min(colour("#a4 .before", 300, 300, width=640)) > 250, "a white JPEG"
    assert page.ask("document.querySelector('#a5 rect').x.baseVal.value") == story.button.bounds.x


def test_a_filtered_trace_says_which_links_it_could_not_check(server, page, tmp_path):
    show(server, page, tmp_path / "trace.html", "--outcome", "completed")
    assert page.texts(".link.open") == page.texts("#a3 .link") != []
    assert "with 1 gap" in page.texts(".summary.good")[0]
    show(server, page, tmp_path / "empty.html", "--by", "nobody")
    assert page.texts(".summary") == ["no actions"]


def test_an_altered_receipt_or_image_is_marked_where_it_is(server, page, story, copy, tmp_path):
    unpack_rows(copy)
    with database(copy) as journal:
        (row,) = journal.execute("SELECT result FROM actions WHERE sequence = 4").fetchone()
        row = row.replace(b'"count":2', b'"count":3')
        journal.execute("UPDATE actions SET result = ? WHERE sequence = 4", [row])
    image = copy / "content" / hashlib.sha256(story.first.observation.image.data).hexdigest()
    image.write_bytes(image.read_bytes() + b"!")
    done = show(server, page, tmp_path / "trace.html", "--state-dir", copy, code=1)
    assert "3 receipts failed to verify; the chain breaks in 1 place" in done.stderr
    assert "imageSha256" in page.texts("#a1 .receipt.bad")[0]
    assert "signature does not match" in page.texts("#a4 .receipt.bad")[0]
    assert page.texts(".link.bad") == page.texts("#a5 .link") == ["the chain breaks here"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("DELETE FROM actions WHERE sequence = 2", "action 2 is missing"),
        ("DELETE FROM actions WHERE sequence = 5", "action 5 is missing"),
        ("UPDATE actions SET result = x'ff' WHERE sequence = 3", "action 3 is damaged"),
    ],
)
def test_a_lost_row_is_named_and_the_rest_still_shows(server, page, copy, tmp_path, change, words):
    with database(copy) as journal:
        journal.execute(change)
    assert words in show(server, page, tmp_path / "t.html", "--state-dir", copy, code=1).stderr
    assert words in page.texts(".loss.bad")[0]
    assert len(page.texts("article")) == 4


def test_removed_images_leave_a_trace_that_verifies_but_not_by_another_key(
    desktop, server, page, copy, tmp_path
):
    shutil.rmtree(copy / "content")
    show(server, page, tmp_path / "trace.html", "--state-dir", copy)
    assert page.texts("#a1 .before figcaption") == ["before: the image is no longer kept"]
    desktop.run("openssl", "genpkey", "-algorithm", "ed25519", "-out", tmp_path / "key")
    (tmp_path / "pub").write_text(
        desktop.run("openssl", "pkey", "-pubout", "-in", tmp_path / "key")
    )
    show(server, page, tmp_path / "other.html", "--key", tmp_path / "pub", code=1)
    assert len(page.texts(".receipt.bad")) == 5
