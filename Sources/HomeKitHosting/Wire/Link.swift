import HearthBase
import HearthNet
import Synchronization

/// A controller's connection: in the clear until pair-verify, and in frames from then on.
final class Link: Sendable {
    /// A controller that leaves its answers unread for this long has gone.
    private static let patience = Duration.seconds(10)

    private let stream: any ByteStream
    private let incoming = Mutex<(reader: RequestReader, frames: Frames?)>((RequestReader(), nil))
    private let outgoing = Mutex<Frames?>(nil)
    /// Keeps an event out of the middle of an answer, and frames in the order of their counters.
    private let writing = AsyncLock()

    init(_ stream: any ByteStream) { self.stream = stream }

    /// Nil once the controller has closed.
    func nextRequest() async throws -> HTTPRequest? {
        while true {
            if let request = try incoming.withLock({ try $0.reader.next() }) { return request }
            guard let bytes = try await stream.read() else { return nil }
            try incoming.withLock { incoming in
                let plain = try incoming.frames?.open(bytes) ?? bytes
                incoming.reader.add(plain)
            }
        }
    }

    func send(_ bytes: [UInt8]) async throws {
        try await writing.withLock {
            let sealed = try outgoing.withLock { try $0?.seal(bytes) } ?? bytes
            try await withDeadline(Self.patience, waitingFor: "A controller") { [stream] in
                try await stream.write(sealed)
            }
        }
    }

    func encrypt(by secret: [UInt8]) throws {
        try outgoing.withLock { $0 = try .toController(secret: secret) }
        try incoming.withLock { incoming in
            incoming.frames = try .fromController(secret: secret)
            // Anyone on the way could have put a request in the clear behind the controller's.
            stream.unread(incoming.reader.takeRest())
        }
    }

    func close() { stream.close() }
}
