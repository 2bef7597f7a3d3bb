import HearthBase
import HearthNet
import Synchronization

/// Fetches what a simulated player plays, one address at a time, decodes it, and keeps the first bytes as proof.
package final class MediaReader: Sendable {
    package struct Reading: Sendable {
        package let url: String
        package var mimeType: String?
        /// Up to `headSize` bytes.
        package var head: [UInt8] = []
        package var count = 0
        /// True once nothing more will come, for whatever reason.
        package var isOver = false
        /// Set once the decoder has tried it.
        package var verdict: Decoder.Verdict?
    }

    private struct State {
        var reading: Reading?
        var task: Task<Void, Never>?
        /// Tells the current reading from those that were given up.
        var serial = 0
    }

    package static let headSize = 256
    /// How much of a file shows that it can be played.
    package static let sampleSize = 65_536

    private let source: IPv4Address?
    private let state = Mutex(State())

    /// - Parameter source: The player's address, if its machine has several. The hub serves live sound only to that.
    package init(source: IPv4Address? = nil) { self.source = source }

    package var reading: Reading? { state.withLock(\.reading) }

    /// The first bytes that came from `url`, if that is what it last read.
    package func head(of url: String?) -> [UInt8] { reading.flatMap { $0.url == url ? $0.head : nil } ?? [] }

    /// Reads up to `limit` bytes in the background, in place of what it was reading.
    ///
    /// - Parameter decoder: Nil for what is live, which cannot be fetched a second time.
    package func begin(
        _ url: String, limit: Int = .max, decoder: Decoder? = nil,
        judged: @escaping @Sendable (Decoder.Verdict) async -> Void = { _ in }
    ) {
        state.withLock { state in
            let serial = Self.replace(in: &state, with: url)
            state.task = Task {
                await attempt("Fetching \(url)") {
                    var call = HTTPCall("GET", url)
                    call.source = source
                    let reply = try await call.stream()
                    if reply.head.isSuccess { try await consume(reply, limit: limit, serial: serial) }
                }
                update(serial) { $0.isOver = true }
                if let verdict = await decode(url, with: decoder, serial: serial) { await judged(verdict) }
            }
        }
    }

    /// Reads the start of a reply, in place of what it was reading, and then decodes in the background.
    package func sample(_ reply: HTTPReplyStream, from url: String, decoder: Decoder?) async throws {
        let serial = state.withLock { Self.replace(in: &$0, with: url) }
        defer { update(serial) { $0.isOver = true } }
        try await consume(reply, limit: Self.sampleSize, serial: serial)
        state.withLock { state in
            if state.serial == serial { state.task = Task { _ = await decode(url, with: decoder, serial: serial) } }
        }
    }

    /// What the decoder made of `url`, if that is what it last read.
    package func verdict(on url: String?) -> Decoder.Verdict? { reading.flatMap { $0.url == url ? $0.verdict : nil } }

    /// Hangs up, and keeps what it has read.
    package func end() { state.withLock { $0.task.take() }?.cancel() }

    private func decode(_ url: String, with decoder: Decoder?, serial: Int) async -> Decoder.Verdict? {
        guard let verdict = await decoder?.open(url), !Task.isCancelled else { return nil }
        update(serial) { $0.verdict = verdict }
        return verdict
    }

    private static func replace(in state: inout State, with url: String) -> Int {
        state.task.take()?.cancel()
        state.reading = Reading(url: url)
        state.serial += 1
        return state.serial
    }

    private func consume(_ reply: HTTPReplyStream, limit: Int, serial: Int) async throws {
        update(serial) { $0.mimeType = reply.head.headers.contentType }
        var count = 0
        while count < limit, let bytes = try await reply.read() {
            count += bytes.count
            update(serial) { reading in
                reading.head += bytes.prefix(Self.headSize - reading.head.count)
                reading.count += bytes.count
            }
        }
    }

    private func update(_ serial: Int, _ change: (inout Reading) -> Void) {
        state.withLock { state in
            guard state.serial == serial, var reading = state.reading else { return }
            change(&reading)
            state.reading = reading
        }
    }
}
