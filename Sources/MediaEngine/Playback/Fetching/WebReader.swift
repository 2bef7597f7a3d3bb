import Dispatch
import HearthBase
import MediaModel
import Synchronization

/// Reads a web resource at any offset, for a GStreamer thread that may block.
final class WebReader: Sendable {
    private struct State {
        var url = ""
        var namedBy = Provenance.network
        var resource: WebResource?
        var connection: WebConnection?
        var wantsRandomAccess = false
        var opening: Result<[UInt8], Failure>?
        var isInterrupted = false
        var wait: Task<Void, Never>?
    }
    private let state = Mutex(State())

    private final class Outcome<Value: Sendable>: Sendable {
        let result = Mutex<Result<Value, any Error>>(.failure(CancellationError()))
    }

    var url: String {
        get { state.withLock { $0.resource?.url ?? $0.url } }
        set {
            state.withLock {
                $0.url = newValue
                $0.resource = nil
                $0.connection = nil
            }
        }
    }

    /// Nil until the first read.
    var resource: WebResource? { state.withLock { $0.resource } }

    /// GStreamer finds the exact ends of MP4 and Ogg files only if it may jump about in them. Other formats are read
    /// straight through, which starts sooner.
    var wantsRandomAccess: Bool { state.withLock { $0.wantsRandomAccess } }

    func act(for namer: Provenance) { state.withLock { $0.namedBy = namer } }

    func disconnect() { state.withLock { $0.connection = nil } }

    /// While set, reads throw `CancellationError`, including one that is waiting.
    func setInterrupted(_ isInterrupted: Bool) {
        state.withLock { state in
            state.isInterrupted = isInterrupted
            if isInterrupted { state.wait?.cancel() }
        }
    }

    /// Whether `open` has finished. If it failed, this throws why.
    func isOpen() throws -> Bool { try state.withLock { $0.opening }?.get() != nil }

    /// The first few bytes, once it is open. Empty if opening failed, which `isOpen` reports.
    var beginning: [UInt8] { (try? state.withLock { $0.opening }?.get()) ?? [] }

    /// Connects ahead of the first read, so that the pipeline can be built to suit the content.
    func open() async {
        do {
            var connection = try await connect(at: 0)
            try await connection.fetch(0..<8)
            let start = connection.bytes(at: 0, count: 8)
            let isIndexed = start.starts(with: "OggS".utf8) || start.dropFirst(4).starts(with: "ftyp".utf8)
            let resource = connection.resource
            state.withLock { [connection] state in
                state.connection = connection
                state.opening = .success(start)
                state.wantsRandomAccess = isIndexed && resource.canSeek && (resource.honoursRanges || resource.isSmall)
            }
        } catch {
            state.withLock { $0.opening = .failure(Failure(error)) }
        }
    }

    /// Up to `count` bytes, and with random access all of them. Empty at the end.
    func read(at offset: Int, count: Int) throws -> [UInt8] {
        // A damaged file can send a demuxer anywhere.
        guard Quantity.bytes.holds(offset), offset < resource?.length ?? .max else { return [] }
        let open = state.withLock { $0.connection.take() }
        let needed = offset + (wantsRandomAccess ? count : 1)
        var connection = open?.isNear(offset) == true ? open : nil
        if (connection?.end ?? 0) < needed {
            connection = try wait { [connection] in try await self.advance(connection, from: offset, to: needed) }
        }
        state.withLock { [connection] in $0.connection = connection }
        return connection?.bytes(at: offset, count: count) ?? []
    }

    private func advance(_ open: WebConnection?, from offset: Int, to end: Int) async throws -> WebConnection {
        if var open {
            do {
                try await open.fetch(offset..<end)
                return open
            } catch let failure as Failure where failure.kind == .disconnected && open.resource.canSeek {
                // Servers drop a reader that has been paused for a while.
            }
        }
        var fresh = try await connect(at: offset)
        try await fresh.fetch(offset..<end)
        return fresh
    }

    private func connect(at offset: Int) async throws -> WebConnection {
        let call = try state.withLock { try MediaAccess.call(to: $0.url, namedBy: $0.namedBy) }
        let connection = try await WebConnection(call, at: offset)
        state.withLock { $0.resource = $0.resource ?? connection.resource }
        return connection
    }

    private func wait<Value: Sendable>(for work: @escaping @Sendable () async throws -> Value) throws -> Value {
        let outcome = Outcome<Value>()
        let done = DispatchSemaphore(value: 0)
        try state.withLock { state in
            guard !state.isInterrupted else { throw CancellationError() }
            state.wait = Task {
                defer { done.signal() }
                do {
                    let value = try await work()
                    outcome.result.withLock { $0 = .success(value) }
                } catch {
                    if !Task.isCancelled { outcome.result.withLock { $0 = .failure(error) } }
                }
            }
        }
        done.wait()
        return try outcome.result.withLock { $0 }.get()
    }
}
