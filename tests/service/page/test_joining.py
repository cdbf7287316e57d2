"""**Use another device**, against a stand-in for the service's switch, so that nothing listens on the network."""

from .steps import expect

LINKS = [[address, f"http://{address}:7575/?token=secret"] for address in ("192.0.2.1", "192.0.2.2")]


def test_sharing_is_switched_on_remembered_and_paired_without_losing_ones_place(site, open_phone):
    sharing = {"on": False, "remembered": False, "switchable": True, "connected": False}

    def answer(route):
        sharing.update(route.request.post_data_json or {})
        route.fulfill(json={**sharing, "links": LINKS if sharing["on"] else []})

    page = open_phone("about:blank")
    page.route("**/internal/sharing", answer)
    page.route("**/internal/pairing", lambda route: route.fulfill(json={"code": "123456"}))
    page.goto(str(site.base_url))
    page.get_by_role("switch").click()
    with page.expect_response(lambda response: response.request.method == "PUT"):
        page.get_by_label("Remember this on this network").check()
    assert (sharing["on"], sharing["remembered"]) == (True, True)

    page.get_by_role("button", name="Connect a TV").click()
    page.get_by_text("Can't connect, or can't scan?").click()
    addresses = page.get_by_role("combobox")
    addresses.focus()
    addresses.select_option("192.0.2.2")
    sharing["connected"] = True
    expect(page.get_by_text("Another device is connected.")).to_be_visible()
    expect(page.locator(".pairing strong")).to_have_text(["192.0.2.2:7575", "123 456"])
    expect(addresses).to_be_focused()
    expect(page.get_by_label("Remember this on this network")).to_be_checked()
