"""Listing and calling a UPnP device's actions."""

from harness.peers import gmediarender


def test_inspect_and_call(home, hearthcast):
    gmediarender(home)
    assert "SetVolume(InstanceID, Channel, DesiredVolume)" in hearthcast("inspect", "-d", "192.168.77.3").stdout
    hearthcast("call", "renderingcontrol", "setvolume", "DesiredVolume=23", "channel=Master")
    assert hearthcast.json("call", "RenderingControl", "GetVolume", "Channel=Master") == {"CurrentVolume": "23"}
    assert "Channel=VALUE is missing" in hearthcast.fails("call", "RenderingControl", "GetVolume", code=2)
    assert "Did you mean Play?" in hearthcast.fails("call", "AVTransport", "Plya")
    refusal = hearthcast.fails("call", "AVTransport", "Pause")
    assert "Kitchen: It cannot do that in its present state" in refusal and "hearthcast play" in refusal
