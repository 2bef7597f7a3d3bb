import HearthBase
import Synchronization

/// A response body on its way from the task that makes it to libmicrohttpd's thread, with back-pressure.
final class StreamedBody: CallbackBody {
    private static let window = 128 << 10

    private struct State {
        weak var exchange: HTTPExchange?
        var pending: ArraySlice<UInt8> = []
        var room: Promise<Void>?
        var ending: Int?
    }
    private let state: Mutex<State>
    let length: Int?
    private let claim: Budget.Claim

    init(length: Int?, exchange: HTTPExchange, claim: Budget.Claim) {
        self.claim = claim
        self.length = length
        state = Mutex(State(exchange: exchange))
    }

    func fill(by produce: @Sendable (@escaping HTTPResponse.Write) async throws -> Void) async {
        var ending = Self.endOfStream
        do {
            try await produce { [self] bytes in
                try Task.checkCancellation()
                try claim.resize(to: state.withLock { $0.pending.count } + bytes.count)
                let room = update { state in
                    state.pending = (Array(state.pending) + bytes)[...]
                    if state.pending.count > Self.window { state.room = state.room ?? Promise() }
                }
                try await room?.value
                if room != nil { try claim.resize(to: 0) }
            }
        } catch {
            Log.detail("A streamed reply ended: \(Failure(error))")
            ending = Self.endWithError
        }
        _ = update { $0.ending = ending }
    }

    private func update(_ change: (inout State) -> Void) -> Promise<Void>? {
        let (exchange, room) = state.withLock { state in
            change(&state)
            return (state.exchange, state.room)
        }
        exchange?.resume()
        return room
    }

    func drain(into buffer: UnsafeMutableRawBufferPointer) -> Int {
        guard let exchange = state.withLock({ $0.exchange }) else { return Self.endWithError }
        if exchange.suspend(if: { state.withLock { $0.pending.isEmpty && $0.ending == nil } }) { return 0 }
        let (result, room) = state.withLock { state -> (Int, Promise<Void>?) in
            let part = state.pending.prefix(buffer.count)
            guard !part.isEmpty else { return (state.ending ?? Self.endWithError, nil) }
            part.withUnsafeBytes { buffer.copyMemory(from: $0) }
            state.pending = state.pending.dropFirst(part.count)
            return (part.count, state.pending.count <= Self.window / 2 ? state.room.take() : nil)
        }
        room?.succeed(())
        return result
    }
}
