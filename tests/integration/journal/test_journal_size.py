"""What an action and a refusal add to the journal."""

import random

import pytest

from harness import Server, assert_completed, assert_refused, pb, rpc_error
from harness.actions import click, key, select_menu, type_text
from harness.apps import Probe
from harness.elements import find, observe_tree
from harness.journal import database

pytestmark = pytest.mark.unguarded

PROMPT = {"max_wait": {"nanos": 1_000_000}}


def stored_bytes(server):
    """The size of the file once its write-ahead log is in it."""
    with database(server.state_dir) as journal:
        assert journal.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] == 0
    return (server.state_dir / "journal.sqlite").stat().st_size


@pytest.mark.parametrize("count", [30, pytest.param(900, marks=pytest.mark.long)])
def test_an_ordinary_action_takes_under_1500_bytes_and_replays_byte_for_byte(desktop, count):
    with Server(desktop) as server, Probe(desktop, "gtk3") as probe:
        client = server.client()
        empty = stored_bytes(server)
        results = []
        for step in range(count):
            seen = observe_tree(client, probe, "button", "OK")
            action = [click(find(seen, "button", "OK")), type_text("word"), key("Home")][step % 3]
            results.append(assert_completed(client.act(seen, action, refresh=PROMPT)))
        each = (stored_bytes(server) - empty) / count
        print(f"\n{each:.0f} bytes for an action")
        assert each < 1500
        server.restart()
        for result in results:
            replay = client.call("GetAction", request_id=result.request_id).result
            assert replay.SerializeToString() == result.SerializeToString()


def test_a_huge_refusal_stores_little_and_is_still_bound_whole(server, client):
    words = random.Random(1)
    menus = [select_menu(*(words.randbytes(2000).hex() for _ in range(16))) for _ in range(100)]
    nothing, batch = pb.Observation(id="none"), [click(1, 1), *menus]
    before = stored_bytes(server)
    refused = assert_refused(client.act(nothing, *batch, request_id="a"), pb.REASON_LEASE_UNKNOWN)
    assert stored_bytes(server) - before <= 8192
    [entry] = (one.entry for one in client.stub.ReadJournal(pb.ReadJournalRequest(last=1)))
    assert [one.action for one in entry.statement.actions] == [click(1, 1)]
    assert entry.statement.omitted_actions == 100
    assert "and 100 more" in server.cli("log", "--last", 1).stdout

    assert client.act(nothing, *batch, request_id="a") == refused
    batch[-1].select_menu.path[-1] += "!"
    assert rpc_error(client.act, nothing, *batch, request_id="a").reason == "REQUEST_ID_REUSED"
    assert server.cli("verify", "--journal").returncode == 0


def test_a_batch_that_ends_early_keeps_all_that_was_started(desktop, client):
    with Probe(desktop, "gtk3") as probe:
        seen = observe_tree(client, probe, "button", "OK")
        started = [key("Home")] * 200
        unstarted = [select_menu("n" * 4000)] * 50
        result = client.act(seen, *started, *unstarted)
    assert result.outcome == pb.OUTCOME_PARTIAL
    [entry] = (one.entry for one in client.stub.ReadJournal(pb.ReadJournalRequest(last=1)))
    assert [one.action for one in entry.statement.actions] == started
    assert entry.statement.omitted_actions == 50
