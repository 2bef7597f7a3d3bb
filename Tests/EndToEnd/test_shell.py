"""Help, exit codes, the manual page and completions, in the real shells."""

import os

import pytest
from harness.peers import gmediarender
from harness.processes import BUILD, wait_for

ON_PATH = {"PATH": f"{BUILD}:{os.environ['PATH']}"}


def test_wrong_usage_exits_2_and_suggests(hearthcast):
    assert "Did you mean `volume`?" in hearthcast.fails("volme", code=2)
    assert "from 1 to 65535" in hearthcast.fails("serve", "--port", "70000", code=2)
    assert "hearthcast devices rename" in hearthcast("devices", "--help").stdout
    assert hearthcast("help", "devices").stdout == hearthcast("devices", "-h").stdout


def test_the_manual_page_is_clean_and_has_every_command(home, hearthcast):
    page = home.folder / "hearthcast.1"
    page.write_text(hearthcast("help", "--manual").stdout)
    shown = home.run("man", "--warnings", "-l", page, env={"MANWIDTH": "200"})
    assert shown.stderr == ""
    starts = {line.split()[0] for line in shown.stdout.splitlines() if line.strip()}
    assert {word for word in hearthcast("completions", "for").stdout.split() if word[0] != "-"} <= starts


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_tab_completes_commands_devices_and_files(home, hearthcast, shell):
    gmediarender(home, "Living room")
    wait_for(lambda: "Living room" in home.run("hearthcast", "devices", env=ON_PATH).stdout)
    script = home.folder / "_hearthcast"
    script.write_text(hearthcast("completions", shell).stdout)
    (home.folder / "song.flac").touch()
    start, load = {
        "bash": ("bash --norc", f"source {script}"),
        "zsh": ("zsh -f", f"fpath+={home.folder}; autoload compinit; compinit -u"),
        "fish": ("fish --no-config", f"source {script}"),
    }[shell]
    tmux = ["tmux", "-S", home.folder / "tmux"]
    home.run(*tmux, "new-session", "-d", "-x", 200, "-c", home.folder, start, env=ON_PATH)
    home.undo.append(lambda: home.run(*tmux, "kill-server"))

    def type_until(keys, expected):
        home.run(*tmux, "send-keys", *keys)
        wait_for(lambda: expected in home.run(*tmux, "capture-pane", "-p").stdout, expected)

    type_until([f"{load}; echo loa''ded", "Enter"], "loaded")
    type_until(["hearthcast devices", "Enter"], "Found Living room")
    type_until([], "gmediarender")
    type_until(["hearthcast devices ren", "Tab"], "hearthcast devices rename")
    type_until(["C-u", "hearthcast play -d Liv", "Tab"], r"hearthcast play -d Living\ room")
    type_until(["so", "Tab"], r"hearthcast play -d Living\ room song.flac")
