import HearthBase
import HearthNet
import SimulatorSupport
import Synchronization
import UPnPKit

/// A household of Sonos speakers, each on port 1400 of an address of its own.
package final class SimulatedSonos: Simulator {
    private struct Speaker {
        let server: HTTPServer
        let amplifier = Amplifier()
        let transportEvents = EventPublisher(lastChange: .transport)
        let queueEvents = EventPublisher()
    }

    /// Sonos has more play modes than the standard.
    private enum PlayModes: String, UPnPService {
        case setPlayMode = "SetPlayMode(InstanceID: ui4, NewPlayMode)"

        static let declaration = ServiceDeclaration(.upnp, "AVTransport", Self.self)
    }

    private enum DeviceProperties: String, UPnPService {
        case getHouseholdID = "GetHouseholdID() -> CurrentHouseholdID"

        static let declaration = ServiceDeclaration(.upnp, "DeviceProperties", Self.self)
    }

    /// That of every speaker.
    package let mood = MoodSwitch()
    private let speakers: [Speaker]
    private let zones: Mutex<[SonosZone]>
    /// Each room's volume when its group's was last snapshot, by its place.
    private let snapshots = Mutex<[Int: Int]>([:])
    private let topologyEvents = EventPublisher()

    /// - Parameter rooms: Each as `NAME=ADDRESS`, with an address of this machine. With `s1` among them, the
    ///   household runs the first generation of the software.
    package init(rooms: [String], clock: SimulatedClock = SimulatedClock()) throws {
        let zones = try rooms.filter { $0 != "s1" }.map { room in
            guard let (name, text) = room.split(once: "="), let address = IPv4Address(String(text)) else {
                throw Failure(.invalid, "\(room) is not of the form NAME=ADDRESS.")
            }
            return SonosZone(name: String(name), address: address, isS1: rooms.contains("s1"), clock: clock)
        }
        speakers = try zones.map { Speaker(server: try HTTPServer(address: $0.address, port: 1400)) }
        self.zones = Mutex(zones)
    }

    package func run() async throws {
        defer { for zone in zones.withLock({ $0 }) { zone.reader.end() } }
        try await withThrowingDiscardingTaskGroup { group in
            for (index, zone) in zones.withLock({ $0 }).enumerated() {
                group.addTask {
                    try await self.device(index, zone).serve(
                        on: self.speakers[index].server, at: zone.address, mood: self.mood)
                }
            }
            try await keepTicking { change { zones in for index in zones.indices { zones[index].advance() } } }
        }
    }

    /// `state ROOM` tells of a room, `buffer BYTES` sets how much of a station each room wants before it plays, and
    /// `break CODEC` has them all fail on a codec.
    package func obey(_ verb: String, _ argument: String) throws -> JSON {
        switch verb {
        case "state": return try summary(of: room(named: argument).zone)
        case "buffer":
            guard let size = Int(argument) else { throw Failure(.invalid, "buffer takes a number.") }
            change { zones in for index in zones.indices { zones[index].tuner.bufferSize = size } }
        case "break": change { zones in for index in zones.indices { zones[index].brokenCodec = argument } }
        default: throw Failure.unknownVerb(verb)
        }
        return .null
    }

    private func summary(of zone: SonosZone) -> JSON {
        var summary = zone.deck.summary
        summary["status"] = .string(zone.status)
        summary["verdict"] = zone.reader.verdict(on: zone.deck.disc.uri)?.summary ?? .null
        summary["received"] = JSON(zone.reader.reading?.count ?? 0)
        return .object(summary)
    }

    package func facts(of name: String) throws -> PlayerFacts {
        let room = try room(named: name)
        var facts = room.zone.facts
        facts.volume = room.speaker.amplifier.volume
        facts.isMuted = room.speaker.amplifier.isMuted
        return facts
    }

    private func room(named name: String) throws -> (zone: SonosZone, speaker: Speaker) {
        guard let room = zip(zones.withLock { $0 }, speakers).first(where: { $0.0.name == name }) else {
            throw Failure(.invalid, "There is no room called \(name).")
        }
        return room
    }

    private func change<Value: Sendable>(_ body: (inout [SonosZone]) throws -> Value) rethrows -> Value {
        try zones.withLock { zones in
            defer {
                for (zone, speaker) in zip(zones, speakers) {
                    speaker.transportEvents.publish(zone.variables)
                    speaker.queueEvents.publish(["ContainerUpdateIDs": "Q:0,\(zone.updateID)"])
                }
                topologyEvents.publish(["ZoneGroupState": Self.topology(of: zones)])
            }
            return try body(&zones)
        }
    }

    private func device(_ index: Int, _ zone: SonosZone) -> HostedDevice {
        let speaker = speakers[index]
        var transport = HostedService(AVTransport.self, events: speaker.transportEvents) { [self] action, call in
            try change { try $0[index].perform(action, call) }
        }
        transport.add(SonosService.Transport.self) { [self] action, call in
            try change { try $0[index].perform(action, call) }
        }
        transport.add(PlayModes.self) { [self] _, call in
            try change { try $0[index].perform(AVTransport.setPlayMode, call) }
        }
        let directory = HostedService(ContentDirectory.self, events: speaker.queueEvents) { [self] action, call in
            guard action == .browse, call["ObjectID"] == "Q:0" else { throw UPnPFault(701) }
            return change { $0[index].browseQueue(from: call.int("StartingIndex"), count: call.int("RequestedCount")) }
        }
        let topology = HostedService(SonosService.ZoneGroupTopology.self, events: topologyEvents) { [self] _, _ in
            [change { Self.topology(of: $0) }]
        }
        let rendering: [(String, HostedService)] = [
            ("AVTransport", transport), ("RenderingControl", speaker.amplifier.service),
            ("GroupRenderingControl", groupRendering(index)),
            ("ConnectionManager", .sink(SonosZone.types)),
        ]

        func device(
            _ kind: String, at path: String, suffix: String, folder: String, _ services: [(String, HostedService)]
        ) -> HostedDevice {
            let placed = services.map { name, service in
                var service = service
                service.paths = .init(
                    scpd: "/xml/\(name)1.xml", control: "\(folder)/\(name)/Control", events: "\(folder)/\(name)/Event")
                return service
            }
            var device = HostedDevice(
                path: path, type: "urn:schemas-upnp-org:device:\(kind):1", udn: "uuid:\(zone.uid)\(suffix)",
                name: "\(zone.address) - Sonos One", services: placed)
            device.details.manufacturer = "Sonos, Inc."
            device.details.modelName = "Sonos One (simulated)"
            device.details.extras = [("roomName", zone.name), ("serialNum", "\(zone.uid.dropFirst(7).prefix(12)):0")]
            device.details.extras.append(("swGen", zone.isS1 ? "1" : "2"))
            return device
        }
        var root = device(
            "ZonePlayer", at: "/xml/device_description.xml", suffix: "", folder: "",
            [
                ("ZoneGroupTopology", topology),
                ("DeviceProperties", HostedService(DeviceProperties.self) { _, _ in ["Sonos_Simulated"] }),
            ])
        root.embedded = [
            device(
                "MediaServer", at: "/server", suffix: "_MS", folder: "/MediaServer", [("ContentDirectory", directory)]),
            device("MediaRenderer", at: "/renderer", suffix: "_MR", folder: "/MediaRenderer", rendering),
        ]
        return root
    }

    private func groupRendering(_ index: Int) -> HostedService {
        HostedService(SonosService.GroupRenderingControl.self) { [self] action, call in
            let zones = zones.withLock { $0 }
            guard zones[index].leader == nil else { throw UPnPFault(701) }
            let members = zones.indices.filter { $0 == index || zones[$0].leader == zones[index].uid }
            let levels = members.map { speakers[$0].amplifier.volume }
            if action == .getGroupVolume { return [levels.reduce(0, +) / members.count] }
            let before = snapshots.withLock { snapshots in
                for (member, level) in zip(members, levels)
                where action == .snapshotGroupVolume || snapshots[member] == nil {
                    snapshots[member] = level
                }
                return members.compactMap { snapshots[$0] }
            }
            guard action == .setGroupVolume else { return [] }
            let change = call.int("DesiredVolume") - before.reduce(0, +) / members.count
            for (member, level) in zip(members, before) {
                speakers[member].amplifier.adjust(volume: min(max(level + change, 0), 100))
            }
            return []
        }
    }

    private static func topology(of zones: [SonosZone]) -> String {
        var writer = XMLWriter(declaration: false)
        writer.open("ZoneGroupState")
        writer.element("ZoneGroups") { writer in
            for leader in zones where leader.leader == nil {
                writer.element("ZoneGroup", ["Coordinator": leader.uid, "ID": "\(leader.uid):1"]) { writer in
                    for zone in zones where (zone.leader ?? zone.uid) == leader.uid {
                        let location = "http://\(zone.address):1400/xml/device_description.xml"
                        writer.empty(
                            "ZoneGroupMember",
                            ["UUID": zone.uid, "Location": location, "ZoneName": zone.name, "BootSeq": "1"])
                    }
                }
            }
        }
        writer.close()
        return writer.string
    }
}
