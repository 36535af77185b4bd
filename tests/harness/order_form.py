"""A page that takes fields, the wheel, and both kinds of drag."""

import urllib.parse

from harness import actions
from harness.elements import centre
from harness.waiting import wait_until


def fill_in_order(agent, pages):
    """`agent` looks at order_form.html, which `pages` serves."""
    agent.do(
        actions.click(agent.find("textbox", "Name")),
        actions.type_text("Zoë Ångström"),
        actions.set_value(agent.find("textbox", "Remarks"), "Ring twice.\n谢谢"),
        actions.set_value(agent.find("combobox", "Country"), "Côte d'Ivoire"),
        actions.click(agent.find("checkbox", "Gift wrap")),
        actions.set_value(agent.find("slider", "Quantity"), "12"),
    )
    assert "offscreen" in agent.find("button", "Send order").states

    agent.do(actions.scroll(agent.find("document", "Order form"), dy=20))
    wait_until(lambda: agent.look() and agent.find("button", "Send order").HasField("bounds"))

    for thing, place, news in (("Parcel", "Van", "loaded"), ("Coupon", "Till", "redeemed")):
        agent.do(actions.drag(centre(agent.find(name=thing)), centre(agent.find(name=place))))
        agent.look(text_appears=f"{thing} {news}")

    agent.do(actions.click(agent.find("button", "Send order")))
    wait_until(lambda: pages.posts, "the order")

    ((path, body),) = pages.posts
    assert path == "/order"
    assert dict(urllib.parse.parse_qsl(body.decode())) == {
        "name": "Zoë Ångström",
        "remarks": "Ring twice.\r\n谢谢",
        "country": "Côte d'Ivoire",
        "gift": "on",
        "quantity": "12",
        "wheeled": "yes",
        "loaded": "parcel",
        "redeemed": "SPRING",
    }
