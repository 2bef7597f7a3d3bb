import HearthBase
import HearthNet
import MediaModel
import Synchronization

/// Frames on a WebSocket: in clear text until it is given keys. Any task may send while one task receives.
final class Channel: Sendable {
    private struct State {
        var framing = Framing()
        var keys: NoiseHandshake.Keys?
        var isQuiet = false
    }

    let socket: WebSocket
    let clock: any SoundClock
    private let state = Mutex(State())
    /// Messages must leave in the order in which they were encrypted.
    private let sending = AsyncLock()

    init(_ socket: WebSocket, clock: any SoundClock) {
        self.socket = socket
        self.clock = clock
    }

    var dialect: Dialect {
        get { state.withLock(\.framing.dialect) }
        set { state.withLock { $0.framing.dialect = newValue } }
    }

    /// While the keys are being changed nothing else may be sent, so `send` then drops what it is given.
    var isQuiet: Bool {
        get { state.withLock(\.isQuiet) }
        set { state.withLock { $0.isQuiet = newValue } }
    }

    /// That of the last handshake.
    var hash: [UInt8]? { state.withLock(\.keys?.hash) }

    func use(_ keys: NoiseHandshake.Keys) { state.withLock { $0.keys = keys } }

    func send(_ payload: some Payload) async throws { try await send([.message(try Message(payload))]) }

    /// They are made when it is their turn, so that the times in them are fresh.
    func send(_ frames: @autoclosure () throws -> [Frame]) async throws {
        try await sending.withLock { if !isQuiet { try await socket.send(messages: encode(frames())) } }
    }

    /// Sends a step of a handshake, and falls quiet.
    ///
    /// - Parameter keys: Those to use from then on, if this step is the last.
    func send(handshake step: [UInt8], then keys: NoiseHandshake.Keys? = nil) async throws {
        try await sending.withLock {
            isQuiet = true
            let messages = try encode([.message(Message(Handshake(data: step.base64URL)))])
            if let keys { use(keys) }
            try await socket.send(messages: messages)
        }
    }

    /// The next frame, and when it arrived.
    func receive() async throws -> (frame: Frame, at: Microseconds) {
        while let received = try await socket.receiveMessage() {
            let time = clock.now
            if let frame = try decode(received) { return (frame, time) }
        }
        throw Failure.hungUp
    }

    func receiveMessage() async throws -> Message {
        guard case .message(let message) = try await receive().frame else { throw Failure.malformed("sound too early") }
        return message
    }

    private func encode(_ frames: [Frame]) throws -> [WebSocket.Message] {
        let now = clock.now
        return try state.withLock { state in
            var encoded: [WebSocket.Message] = []
            for frame in frames {
                let plain: [UInt8]
                switch frame {
                case .message(let message) where state.keys == nil:
                    encoded.append(.text(String(decoding: message.text, as: UTF8.self)))
                    continue
                case .message(let message): plain = state.framing.bytes(of: message)
                case .sound(let packet): plain = state.framing.bytes(of: packet, now: now)
                }
                for piece in state.keys == nil ? [plain] : state.framing.pieces(of: plain) {
                    encoded.append(.binary(try state.keys?.sending.seal(piece) ?? piece))
                }
            }
            return encoded
        }
    }

    private func decode(_ received: WebSocket.Message) throws -> Frame? {
        try state.withLock { state in
            switch received {
            case .text(let text):
                guard state.keys == nil else { throw Failure.malformed("clear text on an encrypted connection") }
                return .message(try Message(parsing: Array(text.utf8)))
            case .binary(let bytes):
                let plain = try state.keys?.receiving.open(bytes) ?? bytes
                return try state.framing.read(plain)
            }
        }
    }
}

extension [UInt8] {
    /// A key as it is written in a message. Only its one spelling is taken, since it also serves as an id.
    init(key text: String) throws {
        guard let bytes = [UInt8](base64URL: text), bytes.count == X25519Key.size, bytes.base64URL == text else {
            throw Failure.malformed("a malformed key")
        }
        self = bytes
    }
}

extension Handshake {
    var bytes: [UInt8] { [UInt8](base64URL: data) ?? [] }
}
