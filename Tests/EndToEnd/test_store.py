"""Commands that share one state folder."""


def test_commands_may_use_the_store_at_once(hearthcast):
    commands = [hearthcast.start("pair", "--token", f"n{n}") for n in range(12)]
    assert [command.wait() for command in commands] == [0] * 12
    assert len(hearthcast.json("pair", "list")) == 12
