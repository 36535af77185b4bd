"""backseat.aio. It runs the blocking client, so only what it adds is tested here."""

import asyncio

import pytest

import backseat
from backseat import actions, aio, pb
from harness import wait_until


@pytest.fixture
def run(server):
    async def main(work):
        async with await aio.connect(socket=server.socket) as desktop:
            return await work(desktop)

    return lambda work: asyncio.run(main(work))


@pytest.mark.parametrize("name", ["Desktop", "Session", "View"])
def test_it_offers_all_that_the_blocking_client_does(name):
    blocking = {each for each in dir(getattr(backseat, name)) if not each.startswith("_")}
    assert blocking <= set(dir(getattr(aio, name)))


def test_parallel_actions_on_one_view_arrive_in_order_and_end_at_a_failure(run, app):
    async def work(desktop):
        view = desktop.window(app.id)
        await asyncio.gather(*map(view.type, "abcdef"), view.observe())
        calls = view.click((9000, 1)), view.type("X")
        errors = await asyncio.gather(*calls, return_exceptions=True)
        assert list(map(type, errors)) == [backseat.RefusedError, backseat.NotMetError]
        await view.type("g")

    run(work)
    assert app.text() == "abcdefg"


def test_a_cancelled_task_stops_its_action_and_the_view_works_on(run, app):
    async def work(desktop):
        view = desktop.window(app.id)
        steps = actions.click((1, 1)), actions.wait(100), actions.click((2, 2))
        task = asyncio.create_task(view.act(*steps, request_id="cancelled"))
        await asyncio.to_thread(wait_until, app.clicks, "the first click")
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        assert (await desktop.result("cancelled")).reason == pb.REASON_CANCELLED
        await view.click((90, 90))

    run(work)
    assert app.clicks() == [(1, 1, 1), (90, 90, 1)]


def test_an_action_that_is_cancelled_on_its_way_never_runs_to_its_end(run, app):
    async def work(desktop):
        view = desktop.window(app.id)
        for tenths in range(10):
            await view.observe()
            with pytest.raises(asyncio.TimeoutError):
                await asyncio.wait_for(
                    view.act(actions.wait(100), actions.click((2, 2))), (tenths + 1) / 5000
                )
        # It would wait behind any that still ran.
        await view.click((90, 90))

    run(work)
    assert app.clicks() == [(90, 90, 1)]


def test_long_waits_hold_up_nothing_and_can_be_cancelled(run, app):
    async def work(desktop):
        view = desktop.window(app.id)
        waits = [desktop.wait_for_window(title="never", timeout=3600) for _ in range(40)]
        waiting = asyncio.gather(*waits, view.wait_for_text("never", timeout=300))
        await asyncio.sleep(0)
        await view.type("a")
        waiting.cancel()
        with pytest.raises(asyncio.CancelledError):
            await waiting

    run(work)
    assert app.text() == "a"


def test_streams_end_with_their_window_or_their_task(run, app):
    async def work(desktop):
        events = desktop.events()
        assert (await anext(events)).event.HasField("watching")

        async def listen():
            async for _ in events:
                pass

        listening = asyncio.create_task(listen())
        sizes = set()
        async for frame in desktop.window(app.id).frames():
            if not sizes:
                app.close()
            sizes.add((frame.width, frame.height))
        listening.cancel()
        with pytest.raises(asyncio.CancelledError):
            await listening
        return sizes

    assert run(work) == {(640, 480)}


def test_a_session_closes_and_leaves_the_connection_open(run, app):
    async def work(desktop):
        async with await desktop.session(claim=pb.WindowSelector(id=app.id)) as session:
            await session.window(app.id).type("a")
        await desktop.window(app.id).type("b")

    run(work)
    assert app.text() == "ab"
