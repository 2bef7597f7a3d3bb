"""The API against its own description, and the recipes in the docs."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness.peers import gmediarender
from harness.processes import ROOT, wait_for
from openapi_spec_validator import validate

# Its workers would import these at their first request, and race.
SCHEMATHESIS = """
import schemathesis.transport.asgi, schemathesis.transport.requests, schemathesis.transport.wsgi
from schemathesis.cli import schemathesis
schemathesis()
"""


def test_the_recipes_in_the_docs_work(home, hearthcast):
    tv = home.simulate("roku", "Den", host=2)
    tv("press", "PowerOff")
    gmediarender(home)
    song = home.tone("web/song.mp3")
    home.start(sys.executable, "-m", "http.server", "-d", song.parent, 8000, host=4).wait_for_port(4, 8000)
    hearthcast.serve()
    [recipes] = re.findall(r"```sh recipes\n(.*?)```", (ROOT / "docs/automation.md").read_text(), re.S)
    url = "http://192.168.77.4:8000/song.mp3?a=1,2&b=3"
    variables = {"TOKEN": hearthcast.token, "HUB": f"{hearthcast.url}/api/v1", "SONG_URL": url}
    home.run("sh", "-ec", recipes, host=4, env=variables)
    assert [entry["param-key"] for entry in tv("journal") if "param-key" in entry][-2:] == ["Home", "Down"]
    assert "YouTube" in hearthcast("power", "-d", "den").stdout
    wait_for(lambda: hearthcast.json("status", "-d", "kitchen")["state"] == "playing")
    assert hearthcast.json("status", "-d", "kitchen").items() >= {"uri": url, "volume": 25}.items()
    assert [timer["deviceName"] for timer in hearthcast.json("sleep")] == ["Kitchen"]
    assert [(alarm["time"], alarm["days"]) for alarm in hearthcast.json("alarm")] == [("07:00", ["sat"])]


@pytest.mark.timeout(300)
def test_the_server_keeps_to_its_openapi_description(home, hearthcast):
    gmediarender(home)
    home.simulate("roku", "Den", host=2)
    hub = hearthcast.serve("--name", "Hall", "--media", home.tone("music/a.mp3", 2).parent)
    for name in ("Den", "Kitchen", "Hall"):
        hearthcast.wait_for_device(name)
    description = hearthcast.api("GET", "/openapi.json")
    validate(description)

    # Streams never end, and the others wait out a search, a scan or a name server by design.
    slow = ["post-search-devices", "post-diagnosis", "post-devices", "delete-devices-device", "put-devices-device-name"]
    # It cannot write SDP, which has a fuzz target of its own, and it would revoke the token that it works with.
    unfit = ["post-whip", "patch-whip-session", "delete-tokens-token"]
    operations = [operation for path in description["paths"].values() for operation in path.values()]
    streams = [
        operation["operationId"]
        for operation in operations
        if any("text/event-stream" in response.get("content", []) for response in operation["responses"].values())
    ]
    left_out = "|".join(slow + unfit + streams)

    def check(device, paths):
        (folder := home.folder / device).mkdir()
        settings = folder / "schemathesis.toml"
        settings.write_text(
            f'[parameters]\ndevice = "{device}"\n'
            '[checks.not_a_server_error]\nexpected-statuses = ["2xx", "4xx", "502", "504"]\n'
        )
        home.run(
            *(sys.executable, "-c", SCHEMATHESIS, "--config-file", settings),
            *("run", f"{hearthcast.url}/api/v1/openapi.json", "--header", f"Authorization: Bearer {hearthcast.token}"),
            *("--checks", "not_a_server_error,content_type_conformance,response_schema_conformance"),
            *("--phases", "fuzzing", "--max-examples", 6, "--generation-deterministic", "--workers", 8),
            *("--include-path-regex", paths, "--exclude-operation-id-regex", f"^({left_out})$"),
            cwd=folder,
            timeout=280,
        )

    # Each mostly waits for devices that do not exist.
    with ThreadPoolExecutor() as pool:
        list(pool.map(check, ["Den", "Kitchen", "Hall"], [".", "device", "device"]))
    assert hub.poll() is None
