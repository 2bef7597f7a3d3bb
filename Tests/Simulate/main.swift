// Runs one simulator for the end-to-end tests: `simulate KIND [ARGUMENT...]`.
//
// It prints `"ready"` once its ports are open. Each line of standard input is then a verb and its argument, and is
// answered by one line of JSON. It ends with its input.

import ChromecastSimulator
import Glibc
import HearthBase
import HearthNet
import MediaModel
import RokuSimulator
import SendspinSimulator
import SimulatorSupport
import UPnPSimulator

/// The simulators by kind, each made from this host's interface and the remaining arguments.
let kinds: [String: (NetworkInterface, [String]) throws -> any Simulator] = [
    "tv": { try SimulatedTV(habits: $1, on: $0) },
    "sonos": { try SimulatedSonos(rooms: $1) },
    "sendspin": { interface, arguments in
        var options = SimulatedSpeaker.Options()
        options.name = arguments.first ?? options.name
        options.leadTime = 50
        options.formats = [SoundFormat(.pcm, rate: 48_000, channels: 2, bits: 16) ?? .live]
        return try SimulatedSpeaker(options, at: interface.address)
    },
    "chromecast": { try SimulatedChromecast(.init(arguments: $1), at: $0.address) },
    "mdns": { ScriptedMDNS(host: $1.first ?? "scripted") },
    "roku": { interface, arguments in
        var model = RokuModel()
        model.name = arguments.first ?? model.name
        model.serial = "SIMULATED\(interface.address.bits & 255)"
        model.is4K = arguments.contains("4k")
        return try SimulatedRoku(model, on: interface, fetchesMedia: true)
    },
]

func say(_ value: JSON) throws {
    writeAll(try JSON.text(value) + "\n", to: STDOUT_FILENO)
}

func followScript(for simulator: any Simulator) async throws {
    try say("ready")
    while let line = try await offload({ readLine() }) {
        let (verb, argument) = line.split(once: " ") ?? (line[...], "")
        do {
            try say(await simulator.obey(String(verb), String(argument)))
        } catch {
            try say(["error": "\(error)"])
        }
    }
}

guard getenv("SEALED_LAN") != nil, let interface = Network().lan.first,
    let make = CommandLine.arguments.dropFirst().first.flatMap({ kinds[$0] })
else {
    Log.note("usage: scripts/lan simulate \(kinds.keys.sorted().joined(separator: "|")) [ARGUMENT...]")
    exit(2)
}
let simulator = try make(interface, Array(CommandLine.arguments.dropFirst(2)))
try await race({ try await simulator.run() }, { try await followScript(for: simulator) })
