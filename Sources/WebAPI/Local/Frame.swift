import HearthBase
import HearthNet

/// One message between the command line and the hub on their Unix socket: a letter, JSON, and a line feed.
struct Frame {
    enum Kind: Character {
        // From the command line
        case operation = "o", input = "i"
        /// Open files ride along with this one.
        case files = "d"
        // From the hub
        case item = "t", result = "r"
        case heard = "h"
        case filesWanted = "w"
        // From either
        case failure = "f"
    }

    let kind: Kind
    let json: [UInt8]

    init(_ kind: Kind, json: [UInt8]) {
        self.kind = kind
        self.json = json
    }
    init(_ kind: Kind, _ value: some Encodable) throws { self.init(kind, json: try JSON.encode(value)) }

    /// The next frame. A `failure` frame is thrown.
    init(readFrom stream: SocketStream) async throws {
        // Room for the longest queue.
        guard let line = try await stream.read(until: [10], limit: 256 << 20),
            let kind = line.first.flatMap({ Kind(rawValue: Character(Unicode.Scalar($0))) })
        else { throw Failure(.disconnected, "The hub went away.", hint: "Start it again with `hearthcast serve`.") }
        self.init(kind, json: Array(line.dropFirst()))
        if kind == .failure { throw try JSON.decode(Failure.self, from: json) }
    }

    var bytes: [UInt8] { Array(kind.rawValue.utf8) + json + [10] }
}
