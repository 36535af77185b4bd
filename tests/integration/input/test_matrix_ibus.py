"""Under IBus, text and chords reach a covered app exact and unconverted, or are refused.

The table in docs/guide/apps.md must show which. BACKSEAT_WRITE_DOCS=1 rewrites it.
"""

import contextlib
import shutil
from pathlib import Path

import pytest

from harness import (
    FIXTURES,
    Desktop,
    Person,
    actions,
    apps,
    assert_completed,
    assert_refused,
    ibus,
    pb,
    toolkit_table,
    wait_until,
)
from harness.gestures import LAG, await_pad, for_keys

pytestmark = pytest.mark.unguarded

ENGINES = {"IBus US": ibus.US, "IBus Hangul": ibus.HANGUL}
# One for each way to reach IBus: GTK's module, Qt's, and XIM. The others are long.
FOR_EVERY_CHANGE = ("gtk3", "qt", "xterm")
TEXT = "hello, Wörld 1."
CASES = [
    pytest.param(column, toolkit, marks=[] if toolkit in FOR_EVERY_CHANGE else pytest.mark.long)
    for column in ENGINES
    for toolkit in apps.ALL_PROBES
]


@pytest.fixture(scope="module")
def column(request):
    return request.param


@pytest.fixture(scope="module")
def desktop(column):
    with Desktop() as desktop:
        ibus.start(desktop, ENGINES[column])
        yield desktop


@pytest.mark.parametrize(("column", "toolkit"), CASES, indirect=["column"], scope="module")
def test_keys_arrive_unconverted_or_are_refused(desktop, client, column, toolkit):
    with apps.Probe(desktop, toolkit) as app:
        left, top, _, _ = await_pad(client, app)

        def act(*steps, **fields):
            return client.act(client.observe(app), *steps, allow_content_change=True, **fields)

        text = for_keys(TEXT, toolkit)
        keys = actions.type_text(text), actions.key("ctrl+l")
        with Person(desktop) as person:
            with person.working():
                result = act(*keys)
            person.assert_undisturbed()
            if result.outcome == pb.OUTCOME_COMPLETED:
                cell = toolkit_table.cell_of(result)
            elif result.reason == pb.REASON_BACKGROUND_UNAVAILABLE:
                assert_refused(result, pb.REASON_BACKGROUND_UNAVAILABLE)
                cell = toolkit_table.REFUSED
                result = act(*keys, delivery=pb.DELIVERY_AUTO)
                person.assert_seat_given_back()

            if column == "IBus Hangul" and result.outcome == pb.OUTCOME_REFUSED:
                assert_refused(result, pb.REASON_ACTION_UNAVAILABLE)
                # The click follows any key that has leaked, and ends a composition.
                assert_completed(act(actions.click(left + 30, top + 20), delivery=pb.DELIVERY_AUTO))
                app.wait_for("click")
                assert app.events("change", "chord") == []
                cell = toolkit_table.NEVER
            else:
                assert_completed(result)
                with contextlib.suppress(TimeoutError):
                    wait_until(
                        lambda: app.value("Name") == text and app.events("chord"), timeout=LAG
                    )
                assert app.value("Name") == text
                assert [event.chord for event in app.events("chord")] == ["ctrl+l"]
                assert app.events("change", "chord")[-1].kind == "chord", "it overtook the text"
        toolkit_table.assert_shown(toolkit, {column: cell})


@pytest.mark.long
@pytest.mark.parametrize("column", ENGINES, indirect=True)
def test_keys_reach_a_spreadsheet_unconverted(desktop, client, column):
    path = Path(shutil.copy(FIXTURES / "matrix.fods", desktop.home))
    with apps.calc(desktop, path) as app:
        await_pad(client, app)
        # Calc would capitalize a first letter.
        keys = actions.type_text(f"A {TEXT}\n"), actions.key("ctrl+s")
        with Person(desktop) as person:
            with person.working():
                result = client.act(client.observe(app), *keys, allow_content_change=True)
                assert_completed(result)
                wait_until(lambda: f">A {TEXT}<" in path.read_text(), "the text to be saved")
            person.assert_undisturbed()
    toolkit_table.assert_shown("calc", {column: toolkit_table.cell_of(result)})
