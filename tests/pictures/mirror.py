"""Makes docs/images/mirror.png: an agent works in two windows behind a person's notes."""

import contextlib

from harness import ROOT, Desktop, PlainApp, Server, assert_completed, wait_until
from harness.actions import click
from harness.apps import browser
from harness.elements import find_all, observe_tree
from harness.mirror import Mirror, screenshot

SCREEN = (860, 610)


def open_page(desktop, name, title, rect):
    url = (ROOT / "tests/pictures" / name).as_uri()
    page = browser(desktop, "chromium", f"--app={url}", title)
    page.resize(*rect[2:])
    desktop.run("xdotool", "windowmove", page.id, *rect[:2])
    return page


def main():
    with Desktop("xfwm4", size=SCREEN) as desktop, Server(desktop) as server:
        client = server.client()
        PlainApp(desktop, kind="desktop", rect=(0, 0, *SCREEN), colour=0xD9DCEA)
        booking = open_page(desktop, "booking.html", "Night train", (95, 52, 720, 400))
        budget = open_page(desktop, "budget.html", "Budget", (65, 72, 720, 400))
        notes = open_page(desktop, "notes.html", "Notes", (35, 92, 790, 480))
        for page in (budget, notes):
            observe_tree(client, page, "heading")
        flags = ("-w", booking.id, "-w", budget.id, "--owner", notes.id, "--size", 250)
        with Mirror(server, *flags) as mirror:
            wait_until(lambda: len(mirror.tiles()) == 2, "both tiles")
            follower, lead = mirror.tiles()
            mirror.hover(follower.middle)

            seen = observe_tree(client, booking, "radio")
            berth = find_all(seen, "radio")[1].bounds
            point = (berth.x + 300, berth.y + 10)
            assert_completed(client.act(seen, click(*point)))
            x, y = lead.at(*(round(value * lead.width / seen.image.width) for value in point))

            def catch_a_ripple():
                shot = screenshot(desktop, 0, 0, *SCREEN)
                return shot if shot.getpixel((x - 12, y))[1] < 200 else None

            def click_again():
                client.act(client.observe(booking), click(*point), refresh={"skip": True})
                with contextlib.suppress(TimeoutError):
                    return wait_until(catch_a_ripple, timeout=2)

            shot = wait_until(click_again, "a ripple")
    shot.save(ROOT / "docs/images/mirror.png", optimize=True)


if __name__ == "__main__":
    main()
