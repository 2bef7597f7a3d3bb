import HearthBase
import HearthNet

/// One line of the control connection. It has no type field: its keys tell what it is.
enum BeamMessage: Equatable, Sendable {
    /// `name` is an extension, which a stock host ignores.
    case request(role: String, code: String, name: String?)
    case accepted(session: String, mediaPort: UInt16?, message: String?)
    case refused(message: String?)
    case mediaPort(UInt16)
    case broadcast(isOn: Bool)
    case heartbeat

    /// Compact JSON and a line feed.
    var line: [UInt8] {
        let fields: [String: JSON?] =
            switch self {
            case .request(let role, let code, let name):
                [
                    "app": "beamroom", "ver": .number(1), "role": .string(role), "code": .string(code),
                    "name": name.map(JSON.string),
                ]
            case .accepted(let session, let port, let message):
                [
                    "ok": true, "sessionID": .string(session), "udpPort": port.map { .number(Double($0)) },
                    "message": message.map(JSON.string),
                ]
            case .refused(let message): ["ok": false, "message": message.map(JSON.string)]
            case .mediaPort(let port): ["udpPort": .number(Double(port))]
            case .broadcast(let isOn): ["on": .bool(isOn)]
            case .heartbeat: ["hb": .number(1)]
            }
        // Strings, Booleans and whole numbers always encode.
        return ((try? JSON.encode(fields.compactMapValues(\.self))) ?? []) + [0x0A]
    }

    /// The first shape that fits, in the stock app's order. Nil for any other line, which is to be ignored.
    init?(line: [UInt8]) {
        // A line that is not JSON is ignored like any other unknown line.
        guard let json = try? JSON.decode(JSON.self, from: line) else { return nil }
        let port: UInt16? = if case .number(let number) = json["udpPort"] { UInt16(exactly: number) } else { nil }
        if let role = json["role"]?.string, let code = json["code"]?.string {
            self = .request(role: role, code: code, name: json["name"]?.string)
        } else if case .bool(let isOn) = json["on"] {
            self = .broadcast(isOn: isOn)
        } else if case .bool(let isAccepted) = json["ok"] {
            let session = isAccepted ? json["sessionID"]?.string : nil
            let message = json["message"]?.string
            self =
                session.map { .accepted(session: $0, mediaPort: port, message: message) } ?? .refused(message: message)
        } else if let port {
            self = .mediaPort(port)
        } else if case .number = json["hb"] {
            self = .heartbeat
        } else {
            return nil
        }
    }
}

/// A control connection, which several tasks may write to.
struct BeamConnection: Sendable {
    let stream: SocketStream

    /// The next message that is understood, or nil at the end.
    func receive() async throws -> BeamMessage? {
        while let line = try await stream.read(until: [0x0A], limit: BeamRoom.maximumLineBytes) {
            if let message = BeamMessage(line: line) { return message }
        }
        return nil
    }

    func send(_ messages: BeamMessage...) async throws {
        try await withDeadline(.seconds(10), waitingFor: "\(stream.remote)") {
            try await stream.write(messages.flatMap(\.line))
        }
    }

    func sendHeartbeats(after first: Duration, every interval: Duration) async throws {
        try await Task.sleep(for: first)
        while true {
            try await send(.heartbeat)
            try await Task.sleep(for: interval)
        }
    }
}
