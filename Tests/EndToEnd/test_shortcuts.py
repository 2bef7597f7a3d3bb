"""A shortcut's token does its one thing, and nothing else."""

from harness.hearthcast import request
from harness.peers import gmediarender
from harness.player import Site
from harness.players import wait_for_status
from harness.processes import wait_for
from harness.roku import known_roku


def call(hearthcast, shortcut, method="POST", path="/shortcut", body=None):
    return hearthcast.request(method, path, body, {"Authorization": f"Bearer {shortcut['token']}"})


def test_each_action_and_no_other(home, hearthcast):
    roku = known_roku(home, hearthcast)
    gmediarender(home)
    hub = hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Kitchen")
    hearthcast("radio", "add", "Jazz", Site(home) / home.tone("radio.mp3", 90))
    hearthcast("favourite", "add", "Jazz")
    wishes = [
        {"action": "key", "device": "Lounge", "value": "mute"},
        {"action": "app", "device": "Lounge", "value": "netflix"},
        {"action": "favourite", "device": "Kitchen", "value": "jazz"},
        {"action": "pause-all"},
    ]
    key, app, favourite, hush = made = [hearthcast.api("POST", "/shortcuts", wish) for wish in wishes]
    names = ["Press mute on Lounge", "Open Netflix on Lounge", "Play Jazz on Kitchen", "Pause everywhere"]
    assert [each["name"] for each in made] == names
    assert key["url"] == f"{hearthcast.url}/api/v1/shortcut"
    for mistake, status in ({"value": "muet"}, 400), ({"value": ""}, 400), ({"device": "Kitchen"}, 422):
        assert hearthcast.request("POST", "/shortcuts", wishes[0] | mistake).status == status

    assert hub.stop() == 0
    hearthcast.serve("--no-player")
    # What it sends cannot change what it does.
    assert call(hearthcast, key, body={"action": "key", "value": "home", "device": "Kitchen"}).status == 200
    assert roku.keys() == ["VolumeMute"]
    assert call(hearthcast, app).status == 200
    assert roku["app"] == "12"
    assert call(hearthcast, favourite).status == 200
    wait_for_status(hearthcast, lambda status: status["state"] == "playing", "Kitchen")
    assert call(hearthcast, hush).status == 200
    wait_for(lambda: hearthcast.json("status", "-d", "Kitchen")["state"] != "playing", "the pause")

    routes = request(hearthcast.address, 8720, "GET", "/api/v1/openapi.json").json["paths"]
    guarded = [
        (method.upper(), path.removeprefix("/api/v1"))
        for path, methods in routes.items()
        for method, operation in methods.items()
        if operation.get("security") != [] and not path.endswith("/shortcut")
    ]
    assert len(guarded) > 100
    for method, path in [*guarded, ("GET", "/media-port/description.xml"), ("GET", "/shortcut")]:
        assert call(hearthcast, key, method, path).status == 403, (method, path)
    assert hearthcast.request("POST", "/shortcut").status == 403

    assert [each.get("only", {}).get("action") for each in hearthcast.json("pair", "list")][:2] == [None, "key"]
    hearthcast("pair", "revoke", key["id"])
    assert call(hearthcast, key).status == 401
