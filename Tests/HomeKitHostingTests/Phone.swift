import HearthBase
import HearthNet
import HubCore
import Synchronization
import TestSupport
import Testing

@testable import HomeKitHosting

extension SavedAccessory {
    /// That of the published test vectors.
    static let sample = SavedAccessory(
        id: "0E:11:22:33:44:55", device: "d", kind: .room, category: 31, name: "Den TV", model: "M",
        secret: Array(1...32).base64, code: "031-45-154", setupID: "HC01", port: 8820)
}

/// A controller's side of SRP.
struct Proof {
    let publicKey: [UInt8]
    let key: [UInt8]
    let bytes: [UInt8]

    /// - Parameter dropsZeros: As Apple's kit does.
    init(code: String, salt: [UInt8], other: [UInt8], secret: [UInt8] = .random(count: 32), dropsZeros: Bool = true)
        throws
    {
        let (group, hash) = (Modulus.prime3072, { (bytes: [UInt8]) in Digest.sha512(bytes) })
        let form = { (number: [UInt8]) in dropsZeros ? Array(number.drop { $0 == 0 }) : number }
        publicKey = try group.power([5], secret)
        let x = hash(salt + hash(Array("Pair-Setup:\(code)".utf8)))
        let minusOne = group.bytes.dropLast() + [0xFE]
        let multiplier = try group.product(hash(group.bytes + group.sum([5], [])), Array(minusOne))
        let base = try group.sum(other, group.product(multiplier, group.power([5], x)))
        let shared = try group.power(base, group.sum(secret, group.product(hash(publicKey + other), x)))
        key = hash(form(shared))
        let opening = zip(hash(group.bytes), hash([5])).map { $0 ^ $1 } + hash(Array("Pair-Setup".utf8)) + salt
        bytes = hash(opening + form(publicKey) + form(other) + key)
    }
}

/// An appliance that carries out nothing until it is let.
final class SlowAppliance: Appliance {
    let firstInput = ApplianceInput(key: "", name: "Home")
    let inputSwitchesOn = false
    let orders = Mutex<[Order]>([])
    let awake = Promise<Void>()
    let news = AsyncStream<ApplianceNews>.makeStream()

    func follow(_ report: @escaping @Sendable (ApplianceNews) async -> Void) async throws {
        for await item in news.stream { await report(item) }
    }

    func carryOut(_ order: Order) async throws {
        try await awake.value
        orders.withLock { $0.append(order) }
    }
}

/// An accessory on a port, with `admin` and `guest` paired.
struct Rig {
    let appliance = SlowAppliance()
    let port: UInt16
    let store: AccessoryStore

    static func run(_ test: (Rig) async throws -> Void) async throws {
        let folder = try TemporaryFolder()
        var options = Core.Options()
        options.folders = Folders(root: folder.path)
        let core = try Core(options)
        let listener = try SocketListener(address: .loopback, port: 0)
        let rig = Rig(port: listener.port, store: AccessoryStore(core.settings))
        var saved = SavedAccessory.sample
        saved.controllers = try ["admin", "guest"].map {
            SavedController(id: $0, publicKey: try Phone.key(of: $0).publicKey.base64, isAdmin: $0 == "admin")
        }
        try rig.store.edit { $0 = [saved] }
        let accessory = try Accessory(id: saved.id, store: rig.store, appliance: rig.appliance)
        let task = Task { try await accessory.run(on: listener, network: core.network, mdns: core.mdns) }
        defer { task.cancel() }
        try await test(rig)
        withExtendedLifetime(folder) {}
    }

    func phone(_ id: String? = nil) async throws -> Phone {
        let phone = Phone(try await SocketStream.connect(to: Endpoint(.loopback, port: port)))
        if let id { try #require(await phone.verify(as: id)[.error] == nil) }
        return phone
    }
}

/// A controller's side of one connection.
final class Phone {
    let stream: SocketStream
    private var frames: (out: Frames, in: Frames)?
    private var received: [UInt8] = []

    init(_ stream: SocketStream) { self.stream = stream }

    static func key(of id: String) throws -> Ed25519Key { try Ed25519Key(secret: Digest.sha256(id.utf8)) }

    static func request(_ line: String, _ body: [UInt8] = []) -> [UInt8] {
        Array("\(line) HTTP/1.1\r\nContent-Length: \(body.count)\r\n\r\n".utf8) + body
    }

    /// - Parameter following: Is sent in the clear, right behind the last message.
    func verify(as id: String, signedBy signer: String? = nil, following: [UInt8] = []) async throws -> TLV {
        let own = try X25519Key()
        let other = try #require(await pair("/pair-verify", [.state: [1], .publicKey: own.publicKey])[.publicKey])
        let secret = try own.sharedSecret(with: other)
        let signature = try Self.key(of: signer ?? id).signature(of: own.publicKey + id.utf8 + other)
        let sealed = try StepKey(secret, for: "Pair-Verify-Encrypt")
            .seal([.identifier: Array(id.utf8), .signature: signature], as: "PV-Msg03")
        let message: TLV = [.state: [3], .sealed: sealed]
        try await stream.write(Self.request("POST /pair-verify", message.bytes) + following)
        let answer = try TLV(parsing: try #require(await next()).body)
        if answer[.error] == nil { frames = try (.fromController(secret: secret), .toController(secret: secret)) }
        return answer
    }

    func pair(_ path: String, _ message: TLV) async throws -> TLV {
        try TLV(parsing: await send("POST \(path)", message.bytes).body)
    }

    /// The status and the body, as in `200 {}`.
    func ask(_ line: String, _ body: String = "") async throws -> String {
        let reply = try await send(line, Array(body.utf8))
        return "\(reply.line.split(separator: " ")[1]) \(String(decoding: reply.body, as: UTF8.self))".trimmed
    }

    func write(_ items: String) async throws -> String {
        try await ask("PUT /characteristics", #"{"characteristics":[\#(items)]}"#)
    }

    private func send(_ line: String, _ body: [UInt8]) async throws -> (line: String, body: [UInt8]) {
        let request = Self.request(line, body)
        try await stream.write(frames?.out.seal(request) ?? request)
        let reply = try await next()
        return try #require(reply)
    }

    /// The next answer or event, or nil once the connection is closed.
    func next() async throws -> (line: String, body: [UInt8])? {
        while true {
            if let end = received.withUnsafeBytes({ $0.offset(after: "\r\n\r\n") }) {
                let lines = String(decoding: received[..<end], as: UTF8.self).split(whereSeparator: \.isNewline)
                let length = lines.first { $0.hasPrefix("Content-Length") }.flatMap { Int($0.dropFirst(16)) } ?? 0
                if received.count >= end + length {
                    defer { received.removeFirst(end + length) }
                    return (String(lines[0]), Array(received[end...].prefix(length)))
                }
            }
            let bytes = try await withDeadline(.seconds(20), waitingFor: "It") { [stream] in try? await stream.read() }
            guard let bytes else { return nil }
            received += try frames?.in.open(bytes) ?? bytes
        }
    }
}
