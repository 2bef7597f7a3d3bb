import HearthBase
import HearthNet
import MediaModel
import Synchronization

/// A receiver that has agreed to play a stream.
package final class AirPlaySession: Sendable {
    /// shairport-sync is silent in the session that follows one which ended as it was starting.
    private static let shortestLife = Duration.milliseconds(500)

    package let connection: RTSPConnection
    package let earliestEnd = ContinuousClock.now + shortestLife
    private let lease: ReturnPorts.Lease
    private let target: String
    private let soundPort: Endpoint
    private let controlPort: Endpoint

    /// Agrees on a stream that begins at `place`.
    ///
    /// - Parameter level: The volume to begin with. Some take none this early, so tell it again afterwards.
    /// - Throws: `conflict` if someone else is playing, and `forbidden` for want of the password.
    package init(
        on connection: RTSPConnection, habits: AirPlayReceiver.Habits, lease: ReturnPorts.Lease, streamID: UInt32,
        from place: StreamPlace, level: Int?
    ) async throws {
        self.connection = connection
        self.lease = lease
        target = "rtsp://\(connection.local)/\(streamID)"
        try await connection.ask("OPTIONS", "*").checkSuccess()
        if habits.needsAuthSetup {
            // Its answer would prove that it is licensed, which is no concern of a sender's.
            _ = try await connection.ask(
                "POST", "/auth-setup", headers: ["Content-Type": "application/octet-stream"],
                body: [1] + X25519Key().publicKey)
        }
        let description = Self.description(of: streamID, from: connection.local, to: connection.remote)
        try await connection.ask(
            "ANNOUNCE", target, headers: ["Content-Type": MIMEType.sdp], body: Array(description.utf8)
        )
        .checkSuccess()

        let ports = "control_port=\(lease.control.local.port);timing_port=\(lease.timing.local.port)"
        let setUp = try await connection.ask(
            "SETUP", target, headers: ["Transport": "RTP/AVP/UDP;unicast;interleaved=0-1;mode=record;" + ports])
        try setUp.checkSuccess()
        func endpoint(_ name: String) throws -> Endpoint {
            guard let port = setUp.parameter(name, of: "Transport").flatMap({ UInt16($0) }), port > 0 else {
                throw Failure(.refused, "It did not tell where to send the sound.")
            }
            return Endpoint(connection.remote, port: port)
        }
        soundPort = try endpoint("server_port")
        controlPort = try endpoint("control_port")
        lease.peerPort.withLock { [controlPort] in $0 = controlPort.port }
        // After RECORD, shairport-sync applies the volume that it had then, and may so undo one that comes just after.
        if let level { try await tell(level: level) }
        try await connection.ask("RECORD", target, headers: ["Range": "npt=0-", "RTP-Info": place.header])
            .checkSuccess()
    }

    package func send(_ datagram: PacketSchedule.Datagram) {
        switch datagram {
        case .sound(let bytes): lease.control.send(bytes, to: soundPort)
        case .control(let bytes): lease.control.send(bytes, to: controlPort)
        }
    }

    /// Has it drop what it holds. The stream goes on at `place`.
    package func flush(to place: StreamPlace) async throws {
        try await connection.ask("FLUSH", target, headers: ["RTP-Info": place.header]).checkSuccess()
    }

    package func end() async throws {
        try await Task.sleep(until: earliestEnd)
        _ = try await connection.ask("TEARDOWN", target)
    }

    /// Shows that the sender is still there.
    package func keepAlive() async throws { _ = try await connection.ask("OPTIONS", "*") }

    /// From 0 to 100. Nil if it does not tell.
    package func volume() async throws -> Int? {
        let reply = try await connection.ask(
            "GET_PARAMETER", target, headers: ["Content-Type": "text/parameters"], body: Array("volume\r\n".utf8))
        return reply.status == 200 ? AirPlayVolume.level(in: reply.body) : nil
    }

    package func setVolume(_ level: Int) async throws { try await tell(level: level).checkSuccess() }

    // A receiver that cannot show these still plays, so their refusal is no failure.

    package func show(title: String?, artist: String?, album: String?, from frame: UInt32) async throws {
        func tagged(_ tag: String, _ value: [UInt8]) -> [UInt8] {
            tag.utf8 + UInt32(value.count).bigEndianBytes + value
        }
        let fields = [("minm", title), ("asar", artist), ("asal", album)].flatMap { tag, text in
            tagged(tag, Array((text ?? "").cut(toScalars: 250).utf8))
        }
        try await set(tagged("mlit", fields), as: "application/x-dmap-tagged", from: frame)
    }

    /// Nil takes the last one away.
    package func show(cover: (mimeType: String, bytes: [UInt8])?, from frame: UInt32) async throws {
        try await set(cover?.bytes ?? [], as: cover?.mimeType ?? "image/none", from: frame)
    }

    /// The frames at which the track begins, is now, and ends.
    package func showProgress(start: UInt32, now: UInt32, end: UInt32) async throws {
        try await set(Array("progress: \(start)/\(now)/\(end)\r\n".utf8), as: "text/parameters")
    }

    @discardableResult
    private func tell(level: Int) async throws -> RTSPMessage {
        try await set(Array(AirPlayVolume.parameter(for: level).utf8), as: "text/parameters")
    }

    @discardableResult
    private func set(_ body: [UInt8], as type: String, from frame: UInt32? = nil) async throws -> RTSPMessage {
        var headers: HTTPHeaders = ["Content-Type": type]
        headers["RTP-Info"] = frame.map { "rtptime=\($0)" }
        return try await connection.ask("SET_PARAMETER", target, headers: headers, body: body)
    }

    private static func description(of streamID: UInt32, from local: IPv4Address, to remote: IPv4Address) -> String {
        [
            "v=0", "o=iTunes \(streamID) 0 IN IP4 \(local)", "s=iTunes", "c=IN IP4 \(remote)", "t=0 0",
            "m=audio 0 RTP/AVP 96", "a=rtpmap:96 AppleLossless",
            "a=fmtp:96 \(AirPlay.packetFrames) 0 16 40 10 14 2 255 0 0 \(AirPlay.format.rate)", "",
        ].joined(separator: "\r\n")
    }
}

/// AirPlay's volume runs from −30 to 0, and −144 is silence.
enum AirPlayVolume {
    static func parameter(for level: Int) -> String {
        "volume: \(level > 0 ? Double((min(level, 100) - 100) * 3) / 10 : -144)\r\n"
    }

    static func level(in parameters: [UInt8]) -> Int? {
        guard let (name, value) = String(decoding: parameters, as: UTF8.self).split(once: ":"),
            name.trimmed == "volume",
            let volume = Double(value.trimmed), volume.isFinite
        else { return nil }
        return Int(clamping: 100 + min(max(volume, -30), 0) / 0.3)
    }
}

extension RTSPMessage {
    func checkSuccess() throws(Failure) {
        switch status {
        case 200: return
        case 401: throw .airPlayPassword
        case 453: throw Failure(.conflict, "It is playing for someone else.")
        case 403, 470:
            throw Failure(
                .forbidden, "It does not let the hub play.",
                hint: "In its AirPlay settings, allow everyone on the same network.")
        case 520:
            let ports = "\(ReturnPorts.usualControl) and \(ReturnPorts.usualTiming)"
            throw Failure(
                .refused, "It cannot reach the hub.", hint: "Let this machine's firewall accept UDP \(ports).")
        default:
            throw Failure(.refused, "It answered \(words.dropFirst().joined(separator: " ").prefix(100).printable).")
        }
    }
}

extension Failure {
    package static let airPlayPassword = Failure(
        .forbidden, "It asks for a password that the hub does not have.",
        hint: "Give it with `hearthcast devices password NAME PASSWORD`.")
}
