import HearthBase
import HubLive
import WebAPI

extension CommandGroup {
    static let phone = CommandGroup(title: "iPhone and Mac", commands: [.airPlay, .homeKit])
}

extension Command {
    fileprivate static let airPlay = Command(
        "airplay", "[on|off]", summary: "Make a room an AirPlay speaker, or list those that are",
        options: [Option("password", "TEXT", help: "With on: what a phone must give. An empty one removes it")],
        examples: [
            "airplay on -d kitchen", "airplay on -d study --password secret", "airplay off -d kitchen", "airplay",
        ]
    ) { invocation in
        let password = invocation.value(of: "password")
        let word = invocation.arguments.first?.lowercased()
        guard password == nil || word == "on" else { throw Failure(.invalid, "--password goes with `airplay on`.") }
        guard word != "on" else {
            let room = try await invocation.call(
                API.switchAirPlayOn, API.AirPlayRoom(device: invocation.device, password: password))
            try await invocation.noteIfNoHub("Phones see it")
            if let problem = room.problem { Log.note(problem) }
            let line = "\(room.name) is an AirPlay speaker\(room.hasPassword ? ", with a password" : "")."
            return try invocation.show(room, or: [line])
        }
        let rooms =
            if word == nil { try await invocation.call(API.listAirPlay, Nothing()) } else {
                try await invocation.call(API.switchAirPlayOff, OnDevice(invocation.device))
            }
        if rooms.isEmpty { Log.note("No room is an AirPlay speaker. `hearthcast airplay on -d ROOM` makes one.") }
        let rows = rooms.map { [$0.name, $0.hasPassword ? "password" : "open", $0.problem ?? ""] }
        try invocation.show(rooms, or: table(rows))
    }

    fileprivate static let homeKit = Command(
        "homekit", "[on|off]", summary: "Put a TV or a room in Apple Home, or list those that are",
        examples: ["homekit on -d den", "homekit off -d den", "homekit"]
    ) { invocation in
        let word = invocation.arguments.first?.lowercased()
        guard word != "on" else {
            let accessory = try await invocation.call(API.switchHomeKitOn, OnDevice(invocation.device))
            try await invocation.noteIfNoHub("The Home app finds it")
            if !accessory.paired { invocation.draw(qr: accessory.qr) }
            return try invocation.show(accessory, or: accessory.instructions)
        }
        let accessories =
            if word == nil { try await invocation.call(API.listHomeKit, Nothing()) } else {
                try await invocation.call(API.switchHomeKitOff, OnDevice(invocation.device))
            }
        if accessories.isEmpty { Log.note("Nothing is in Apple Home. `hearthcast homekit on -d DEVICE` adds one.") }
        let rows = accessories.map { [$0.name, $0.code, $0.paired ? "paired" : "not paired yet", $0.problem ?? ""] }
        try invocation.show(accessories, or: table(rows))
    }
}

extension API.HomeAccessory {
    fileprivate var instructions: [String] {
        guard !paired else {
            return ["\(name) is in a home already. To move it to another, switch it off and on. Its code is \(code)."]
        }
        return [
            "In the Home app, choose Add Accessory and scan the QR code.",
            "Or choose More options, then \(name), and type \(code).",
            "iOS warns that it is uncertified: choose Add Anyway.",
        ]
    }
}

extension Invocation {
    fileprivate func noteIfNoHub(_ effect: String) async throws {
        if try await !hasHub() { Log.note("No hub is running. \(effect) once you start `hearthcast serve`.") }
    }
}
