"""One test's share of the sealed network."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from .fixtures import made_once
from .hearthcast import Hearthcast
from .processes import BUILD, PROGRAM, Process, address, on_host, wait_for

# Shared between tests, so that GStreamer's plugins are examined once.
REGISTRY = BUILD / "gstreamer-registry.bin"


class Home:
    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        self.undo = []
        # Made once everything has ended.
        self.checks = []
        # Nothing here may reach the desktop, the sound or the files of whoever runs the tests.
        private = ("DISPLAY", "WAYLAND_", "DBUS_", "PULSE_", "XDG_")
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(private) and "proxy" not in k.lower()}
        self.env |= {"HOME": str(folder), "LANG": "C.UTF-8", "GST_REGISTRY": str(REGISTRY)}

    def start(self, *command, host=1, env=None, **options):
        """Starts a program that is ended with the test."""
        log = self.folder / f"{len(self.processes)}-{Path(command[0]).name}.log"
        process = Process(on_host(host, command), log, env=self.env | (env or {}), **options)
        self.processes.append(process)
        return process

    def run(self, *command, host=1, env=None, check=True, timeout=60, **options):
        """Runs a program to its end, with its output as text."""
        options = {"capture_output": True, "text": True, "stdin": subprocess.DEVNULL} | options
        done = subprocess.run(on_host(host, command), env=self.env | (env or {}), timeout=timeout, **options)
        assert not check or done.returncode == 0, f"{command} gave {done.returncode}:\n{done.stdout}{done.stderr}"
        return done

    def hearthcast(self, host=1, program=PROGRAM):
        """The product on a machine, with a state folder of its own."""
        return Hearthcast(self, host, Path(tempfile.mkdtemp(prefix="state-", dir=self.folder)), program)

    def simulate(self, kind, *arguments, host):
        return Simulator(self, [BUILD / "simulate", kind, *arguments], host)

    def tone(self, name, seconds=30, frequency=440, *options):
        """Makes an audio file in the format that its name says. `options` go to ffmpeg."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        source = f"sine=frequency={frequency}:duration={seconds}:sample_rate=44100"

        def write(path):
            self.run("ffmpeg", "-v", "error", "-f", "lavfi", "-i", source, "-ac", 2, *options, f"file:{path}")

        # A playlist comes with other files.
        if path.suffix == ".m3u8" or "-i" in options:
            write(path)
            return path
        return made_once(path, (source, path.suffix, options), write)

    def firewall(self, rule, host=1, hook="input"):
        """Adds an nftables rule, such as `ip daddr 224.0.0.0/4 drop`. Returns a function that takes it away."""
        table = f"test{len(self.undo)}"
        chain = f"chain rules {{ type filter hook {hook} priority 0; {rule}; }}"
        self.run("nft", f"table inet {table} {{ {chain}; }}", host=host)
        self.undo.append(lambda: self.run("nft", f"delete table inet {table}", host=host, check=False))
        return self.undo[-1]

    def sound_server(self, rate=44100, sinks=None):
        """Starts PulseAudio for every program started after it, with a null sink, heard at `null.monitor`, or with
        these sink modules."""
        sinks = sinks or [f"module-null-sink norewinds=1 format=s16le rate={rate} channels=2"]
        folder = tempfile.mkdtemp(dir="/run")
        self.env |= {"PULSE_SERVER": f"unix:{folder}/socket", "PULSE_RUNTIME_PATH": folder}
        self.start(
            *("pulseaudio", "-n", "--exit-idle-time=-1", "--disable-shm"),
            *("-L", f"module-native-protocol-unix auth-anonymous=1 socket={folder}/socket"),
            *(f"--load={sink}" for sink in sinks),
        )
        wait_for(lambda: "null" in self.run("pactl", "list", "short", "sinks", check=False).stdout, "PulseAudio")

    def display(self, size="1280x720"):
        """Starts an X server, and returns the value for DISPLAY."""
        # The lock files of X are shared between networks, so its own choice of a number is not enough.
        number = int.from_bytes(os.urandom(2)) % 20000 + 100
        server = self.start("Xvfb", f":{number}", "-displayfd", 1, "-noreset", "-screen", 0, f"{size}x24")
        wait_for(lambda: str(number) in server.output.split(), "Xvfb")
        return f":{number}"

    def close(self):
        for process in reversed(self.processes):
            process.stop()
            # pytest shows this only for a test that failed.
            print(f"--- {process.args}\n{process.output[-3000:]}")
        for undo in reversed(self.undo):
            undo()
        for process in self.processes:
            assert "Fatal error" not in process.output and "*** Program crashed" not in process.output, process.args
        for check in self.checks:
            check()


class Simulator:
    """One of our stateful stand-ins for hardware. Calling it gives it a verb and returns its answer."""

    def __init__(self, home, command, host, env=None):
        self.address = address(host)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.process = home.start(*command, host=host, env=env, **pipes)
        assert self.process.stdout.readline().strip() == '"ready"', self.process.output

    def __call__(self, verb, argument=""):
        print(verb, argument, file=self.process.stdin, flush=True)
        answer = json.loads(self.process.stdout.readline())
        assert not (isinstance(answer, dict) and "error" in answer), answer
        return answer
