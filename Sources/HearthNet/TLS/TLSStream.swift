import HearthBase
import Synchronization

/// A TLS connection over another stream. One task may read while others write.
package final class TLSStream: ByteStream {
    private let transport: any ByteStream
    private let session: Mutex<TLSSession>
    private let putBack = Mutex<[UInt8]>([])
    /// Records must leave in the order in which they were encrypted.
    private let writing = AsyncLock()

    private init(transport: any ByteStream, side: TLSSession.Side) throws {
        self.transport = transport
        session = Mutex(try TLSSession(side))
    }

    /// Takes over `transport`, and closes it if the handshake fails.
    ///
    /// It takes any certificate, since devices sign their own. That hides the bytes, but proves nothing of the peer.
    package static func connectUnverified(over transport: any ByteStream, timeout: Duration) async throws -> TLSStream {
        try await open(over: transport, as: .client, timeout: timeout)
    }

    /// The same for the side that was called.
    package static func accept(over transport: any ByteStream, showing certificate: Certificate) async throws
        -> TLSStream
    {
        try await open(over: transport, as: .server(certificate), timeout: .seconds(10))
    }

    private static func open(over transport: any ByteStream, as side: TLSSession.Side, timeout: Duration) async throws
        -> TLSStream
    {
        let peer = "\(transport.remote)"
        do {
            let stream = try TLSStream(transport: transport, side: side)
            try await withDeadline(timeout, waitingFor: peer) { try await stream.handshake() }
            return stream
        } catch {
            transport.close()
            throw (error as? Failure)?.concerning(peer) ?? error
        }
    }

    package var local: Endpoint { transport.local }
    package var remote: Endpoint { transport.remote }

    /// Nil after the peer's `close_notify`. An end without one throws `.disconnected`, since bytes may be missing.
    package func read() async throws -> [UInt8]? {
        let early = putBack.withLock { exchange(&$0, with: []) }
        guard early.isEmpty else { return early }
        while true {
            switch try session.withLock({ try $0.decrypt() }) {
            case .bytes(let bytes): return bytes
            case .closed: return nil
            case .needsInput: try await exchangeRecords()
            }
        }
    }

    package func unread(_ bytes: [UInt8]) { putBack.withLock { $0 = bytes + $0 } }

    package func write(_ bytes: [UInt8]) async throws { try await send { try $0.encrypt(bytes) } }

    package func close() { transport.close() }

    private func handshake() async throws {
        while try !session.withLock({ try $0.handshake() }) { try await exchangeRecords() }
        try await flush()
    }

    private func exchangeRecords() async throws {
        try await flush()
        guard let bytes = try await transport.read() else {
            throw Failure(.disconnected, "The TLS connection ended without a goodbye.")
        }
        try session.withLock { try $0.receive(bytes) }
    }

    /// Sends what the protocol itself has to say. That is seldom anything, and only then does a reader wait for writers.
    private func flush() async throws {
        if session.withLock({ $0.hasOutput }) { try await send { _ in } }
    }

    private func send(_ produce: @Sendable (borrowing TLSSession) throws -> Void) async throws {
        try await writing.withLock {
            try Task.checkCancellation()
            let records = try session.withLock { session in
                try produce(session)
                return session.takeOutput()
            }
            do {
                try await transport.write(records)
            } catch {
                // Half a record may have left, so nothing can follow it.
                transport.close()
                throw error
            }
        }
    }
}
