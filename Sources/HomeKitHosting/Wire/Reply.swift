import HearthBase

/// An answer to a request, or an event.
struct Reply {
    enum Status: String {
        case ok = "200 OK"
        case noContent = "204 No Content"
        case multiStatus = "207 Multi-Status"
        case badRequest = "400 Bad Request"
        case notFound = "404 Not Found"
        case unverified = "470 Connection Authorization Required"
    }

    let status: Status
    private(set) var body: [UInt8] = []
    private var type: String?
    /// With the last answer of pair-verify: the secret by which everything after it is encrypted.
    var sessionSecret: [UInt8]?

    init(_ status: Status) { self.status = status }

    init(_ status: Status = .ok, json: JSON) throws {
        self.status = status
        body = try JSON.encode(json)
        type = "application/hap+json"
    }

    init(_ status: Status, _ outcome: Outcome) throws { try self.init(status, json: ["status": outcome.json]) }

    init(_ message: TLV) {
        status = .ok
        body = message.bytes
        type = "application/pairing+tlv8"
    }

    var bytes: [UInt8] { bytes(as: "HTTP/1.1") }
    var eventBytes: [UInt8] { bytes(as: "EVENT/1.0") }

    private func bytes(as protocolName: String) -> [UInt8] {
        var head = "\(protocolName) \(status.rawValue)\r\n"
        if let type { head += "Content-Type: \(type)\r\n" }
        if status != .noContent { head += "Content-Length: \(body.count)\r\n" }
        return Array((head + "\r\n").utf8) + body
    }
}

/// How a request, or one item of it, went.
enum Outcome: Int, Error {
    case success = 0
    case unverified = -70401
    case unreachable = -70402
    case busy = -70403
    case readOnly = -70404
    case writeOnly = -70405
    case noEvents = -70406
    case unknown = -70409
    case badValue = -70410

    var json: JSON { JSON(rawValue) }
}

extension JSON {
    /// A whole number. Controllers send 0 and 1 for Booleans, and the other way round.
    var integer: Int? {
        switch self {
        case .number(let number): Int(exactly: number)
        case .bool(let flag): flag ? 1 : 0
        default: nil
        }
    }
}
