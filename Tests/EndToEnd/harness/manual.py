"""The manual's pages, and a reader who types their commands in the home that the examples speak of."""

import re
import shlex
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import yaml

from .collection import srt
from .hearthcast import Hearthcast
from .library import picture, tracks
from .player import Site
from .processes import PROGRAM, ROOT, address, wait_for
from .radio import Directory
from .screens import wait_for_announced_screen

FENCED = re.compile(r"^ *(```+|~~~+)([^\n]*)\n(.*?)^ *\1 *$", re.MULTILINE | re.DOTALL)
SPAN = re.compile(r"`([^`]+)`")


@dataclass(frozen=True)
class Page:
    path: Path

    def __str__(self):
        return str(self.path.relative_to(ROOT))

    @cached_property
    def blocks(self):
        """Each fenced block as its kind and its text."""
        return [(kind.strip(), text) for _, kind, text in FENCED.findall(self.path.read_text())]

    @cached_property
    def prose(self):
        return FENCED.sub("", self.path.read_text())

    @property
    def spans(self):
        return [" ".join(span.split()) for span in SPAN.findall(self.prose)]

    @property
    def links(self):
        """The targets of links and pictures, in each way that Markdown has of writing one."""
        ways = r"\]\(<?([^\s)>]+)|^\[[^\]]+\]: +(\S+)|\b(?:href|src)=\"([^\"]+)"
        return ["".join(found) for found in re.findall(ways, SPAN.sub("", self.prose), re.MULTILINE)]

    @property
    def anchors(self):
        """As GitHub makes them of headings."""
        headings = re.findall(r"^#+ +(.*)", re.sub(r"\]\([^)]*\)", "]", self.prose), re.MULTILINE)
        names = [re.sub(r"[^\w -]", "", heading.strip().lower()).replace(" ", "-") for heading in headings]
        return {f"{name}-{names[:n].count(name)}" if name in names[:n] else name for n, name in enumerate(names)}


PAGES = [Page(path) for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]]


def commands(block):
    lines = (line.strip() for line in block.replace("\\\n", " ").splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def words_of(line):
    """A command's words, without its comment, and without `sudo` or variables before it."""
    words = shlex.split(line, comments=True)
    while words and re.match(r"sudo$|\w+=", words[0]):
        words.pop(0)
    return words


def make_library(home):
    """The files that the examples name, under the folder `media`."""
    blue = {"album": "Blue Hour", "artist": "Åse Lund", "genre": "Folk"}
    jazz = {"album": "Cold Front", "artist": "The Tides", "genre": "Jazz"}
    songs = {
        "Music/Blue Hour/1.flac": blue | {"title": "Dusk"},
        "Music/Blue Hour/2.flac": blue | {"title": "River"},
        "Music/Jazz/1.flac": jazz | {"title": "Squall"},
        "Music/Russian/1.flac": {"title": "Река"},
    }
    media = tracks(home, songs, seconds=120)
    (media / "Pictures/Holiday").mkdir(parents=True)
    (media / "Pictures/Holiday/beach.jpg").write_bytes(picture("yellow"))

    film = media / "Videos/Night Ferry (1999).mp4"
    srt(film.with_suffix(".en.srt"), (1, 2, "Hello"))
    home.run(
        *("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "color=size=64x48:rate=1", "-f", "lavfi"),
        *("-i", "anullsrc=r=8000", "-t", 120, "-map", 0, "-map", 1, "-map", 1, "-g", 1, "-pix_fmt", "yuv420p"),
        *("-metadata:s:a:0", "language=eng", "-metadata:s:a:1", "language=fre", film),
    )
    (media / "Videos/Harbour").mkdir()
    for number in 1, 2:
        (media / f"Videos/Harbour/Harbour S01E0{number}.mp4").hardlink_to(film)
    home.tone("media/song.mp3", 120)
    return media


class Reader:
    """Types in a terminal on the hub's machine, Study. The home also has a Roku TV called Den, a Sonos in the Kitchen
    and a Sendspin speaker in the Bedroom. The hub shares ~/Music and ~/Videos."""

    # The commands that run until they are stopped, and what each shows once it does its job.
    SIGNS = {
        "serve": r"is running\.",
        "share .*(-d|--device) ": r"is starting to play",
        "share": r"To watch ",
        "watch": r"Watching ",
        "listen(?! offset)": r"Listening\.",
        "remote": r"q +quit",
        "status .*(-f|--follow)": r"\S",
    }

    def __init__(self, home):
        self.home, self.running = home, {}
        home.simulate("roku", "Den", host=2)
        home.simulate("sonos", f"Kitchen={address(3)}", host=3)
        bedroom = home.simulate("sendspin", "Bedroom", host=4)
        home.sound_server()
        directory = Directory(home)
        (home.folder / "jazz.pls").write_text(f"[playlist]\nFile1={directory.streams / directory['Harbour Jazz'].id}\n")
        # What a reader would replace with their own.
        self.stand_ins = {
            "hearthcast.local": address(1),
            "192.168.1.20": address(2),
            "https://example.org": Site(home).url,
            "STATION_ID": directory["Jazz à Minuit"].id,
        }
        (folder := home.folder / "bin").mkdir()
        (folder / "hearthcast").symlink_to(PROGRAM)
        path, display = f"{folder}:{home.env['PATH']}", home.display("640x360")
        self.variables = {"PATH": path, "DISPLAY": display, "TERM": "xterm", "SHELL": "/bin/bash"}

        self.type(f"hearthcast serve --name Study --media Music --media Videos --radio-directory {directory.url}")
        self.hub = Hearthcast(home, 1, home.folder / ".local/state/hearthcast", PROGRAM)
        self.hub("devices", "add", bedroom("location"))
        for name in "Den", "Kitchen", "Bedroom":
            self.hub.wait_for_device(name)
        parts = {"queue", "sync", "browse"}
        wait_for(lambda: parts <= set(self.hub.wait_for_device("Study")["features"]), "each part of the hub itself")
        wait_for(lambda: not self.hub.api("GET", "/media")["scan"]["isScanning"], "the scan")

    def with_stand_ins(self, text):
        for example, own in self.stand_ins.items():
            text = text.replace(example, own)
        return text

    def type(self, line):
        """Runs a line, which must succeed. Variables that it sets hold for the next."""
        line = self.with_stand_ins(line)
        words = words_of(line)
        for command, sign in self.SIGNS.items():
            if re.match(rf"hearthcast {command}\b", " ".join(words)):
                return self.start(line, words[1], sign)
        saved = self.home.folder / "variables"
        script = f"{line}\nenv -0 > {shlex.quote(str(saved))}"
        self.home.run("bash", "-aeuo", "pipefail", "-c", script, env=self.variables, cwd=self.home.folder)
        self.variables = dict(pair.split("=", 1) for pair in saved.read_text().split("\0") if pair)

    def start(self, line, name, sign):
        """Leaves it running in a terminal of its own, until the same command is given again."""
        self.interrupt(name)
        if name == "watch":
            wait_for_announced_screen()
        command = "script", "--quiet", "--return", "--command", f"stty rows 30 cols 120; exec env {line}", "/dev/null"
        process = self.home.start(*command, env=self.variables, cwd=self.home.folder, stdin=subprocess.PIPE)
        self.running[name] = process
        wait_for(lambda: process.poll() is not None or re.search(sign, process.output), f"{sign} from {line}")
        assert process.poll() is None, f"{line} ended:\n{process.output}"

    def interrupt(self, name):
        """Presses Ctrl-C in that command's terminal."""
        if process := self.running.pop(name, None):
            assert process.poll() is None, f"{name} ended by itself:\n{process.output}"
            process.stdin.write(b"\x03")
            process.stdin.flush()
            assert process.wait(30) in (0, 130), process.output

    def leave(self):
        for name in reversed(list(self.running)):
            self.interrupt(name)

    def send_rest_commands(self, configuration):
        """Sends each request as Home Assistant would."""
        configuration = configuration.replace("!secret hearthcast", f"Bearer {self.hub.token}")
        for command in yaml.safe_load(configuration)["rest_command"].values():
            url = command["url"].replace("{{ device }}", "den").replace("{{ keys }}", "home")
            headers = [word for header in command["headers"].items() for word in ("-H", ": ".join(header))]
            self.type(shlex.join(["curl", "--fail", "--globoff", "-X", command["method"].upper(), *headers, url]))
