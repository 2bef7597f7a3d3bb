"""`hearthcast remote` in a pseudo-terminal, read through the pyte terminal emulator."""

import os
import select
import signal
import termios

import pyte
import pytest
from harness.processes import wait_for
from harness.roku import known_roku

ENTER_SCREEN, LEAVE_SCREEN, SHOW_CURSOR = b"\x1b[?1049h", b"\x1b[?1049l", b"\x1b[?25h"


class Terminal:
    def __init__(self, hearthcast):
        self.keyboard, self.tty = os.openpty()
        self.settings = termios.tcgetattr(self.tty)
        self.screen = pyte.Screen(80, 24)
        self.stream = pyte.ByteStream(self.screen)
        self.output = b""
        self.process = hearthcast.start("remote", stdin=self.tty, stdout=self.tty)

    def text(self):
        while select.select([self.keyboard], [], [], 0)[0]:
            chunk = os.read(self.keyboard, 65536)
            self.output += chunk
            self.stream.feed(chunk)
        return "\n".join(self.screen.display)

    def shows(self, text):
        wait_for(lambda: text in " ".join(self.text().split()), text)

    def type(self, text):
        os.write(self.keyboard, text.encode())

    def is_restored(self):
        self.process.wait(20)
        self.text()
        tail = self.output[self.output.rindex(ENTER_SCREEN) :]
        is_untouched = termios.tcgetattr(self.tty) == self.settings and os.get_blocking(self.tty)
        return is_untouched and LEAVE_SCREEN in tail and SHOW_CURSOR in tail


@pytest.fixture
def roku(home, hearthcast):
    return known_roku(home, hearthcast)


@pytest.fixture
def terminal(hearthcast, roku):
    terminal = Terminal(hearthcast)
    terminal.shows("App Home")
    yield terminal
    os.close(terminal.keyboard)
    os.close(terminal.tty)


def test_buttons_typing_apps_and_live_status(roku, terminal):
    terminal.type("\x1b[A\x1bOB\x1b[C\r+")
    terminal.shows("Volume 13")
    assert roku.keys() == ["Up", "Down", "Right", "Select", "VolumeUp"]

    terminal.type("atube")
    terminal.shows("> YouTube")
    terminal.type("\r")
    terminal.shows("App YouTube")

    roku("press", "search")
    terminal.type("tqé hx\x7f")
    terminal.shows("Text qé h_")
    terminal.type("\r")

    roku("mode", "disabled")
    terminal.shows("set to Disabled")
    terminal.type("q")
    assert terminal.is_restored() and terminal.process.returncode == 0


@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGABRT", "Ctrl-C"])
def test_always_restores_the_terminal(terminal, how):
    if how == "Ctrl-C":
        terminal.type("\x03")
    else:
        terminal.process.send_signal(signal.Signals[how])
    assert terminal.is_restored()


def test_needs_a_terminal(hearthcast):
    assert "needs a terminal" in hearthcast.fails("remote", code=2)
