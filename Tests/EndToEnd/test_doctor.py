"""`doctor` names each cause that it claims to know."""

import json
import socket

from harness.peers import EmulatedRoku, gmediarender
from harness.processes import wait_for


def problems(hearthcast, verdict="problem", **options):
    done = hearthcast("doctor", "--json", check=False, **options)
    findings = json.loads(done.stdout)
    assert done.returncode == any(finding["verdict"] == "problem" for finding in findings)
    return [(f["topic"], f["message"] + " " + f.get("advice", "")) for f in findings if f["verdict"] == verdict]


def test_a_healthy_home_has_no_problem(home, hearthcast):
    gmediarender(home)
    home.simulate("roku", "Den", host=2)
    topics = {topic for topic, _ in problems(hearthcast, "ok")}
    assert topics == {"interfaces", "multicast", "events", "roku", "software", "ports"}
    assert "lan0 (192.168.77.1) is used" in hearthcast("doctor").stdout


def test_lost_multicast_is_told_from_an_empty_network(home, hearthcast):
    home.firewall("ip daddr 224.0.0.0/4 drop", hook="output"), home.firewall("ip daddr 224.0.0.0/4 drop")
    EmulatedRoku(home)
    [(topic, said)] = problems(hearthcast)
    assert topic == "multicast" and "multicast is being lost" in said


def test_a_firewall_in_front_of_callbacks_is_named(home, hearthcast):
    gmediarender(home)
    hearthcast.serve()
    home.firewall("ip saddr 192.168.77.3 tcp dport 8721 reject with tcp reset")
    [(topic, said)] = problems(hearthcast)
    assert topic == "events" and "Kitchen" in said and "TCP port 8721" in said


def test_a_rokus_mode_a_taken_port_and_missing_plugins_are_named(home, hearthcast):
    home.simulate("roku", "Den", host=2)("mode", "disabled")
    bare = {"GST_PLUGIN_SYSTEM_PATH_1_0": str(home.folder), "GST_REGISTRY": str(home.folder / "registry")}
    with socket.create_server(("", 8720)):
        said = "\n".join(f"{topic}: {text}" for topic, text in problems(hearthcast, env=bare))
    assert "roku: Den has control by mobile apps set to disabled" in said and "Advanced system settings" in said
    assert "ports: Another program has TCP port 8720" in said
    assert "software: gstreamer1.0-plugins-good is missing" in said


def test_the_optional_programs_are_named(home, hearthcast):
    said = [text for topic, text in problems(hearthcast, "note", env={"PATH": str(home.folder)}) if topic == "software"]
    assert "apt install yt-dlp" in said[0] and "apt install shairport-sync" in said[1]


def test_a_service_that_fails_is_named_and_comes_back_by_itself(home, hearthcast):
    home.simulate("roku", "Den", host=2)
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as squatter:
        squatter.bind(("", 5353))
        hub = hearthcast.serve("--no-player")
        [(topic, said)] = problems(hearthcast)
        assert topic == "services" and "mDNS has stopped" in said and "5353" in said
    wait_for(lambda: "mDNS is running again" in hub.output, hub, timeout=60)
    assert hub.output.count("mDNS has stopped") == 1
    assert problems(hearthcast) == []
