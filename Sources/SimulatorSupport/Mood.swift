import HearthBase
import Synchronization

/// How a simulated device treats requests, whatever its protocol.
package enum Mood: String, CaseIterable, Sendable {
    case normal
    /// It carries out each request a few milliseconds late.
    case slow
    /// It takes requests, and neither answers them nor carries them out.
    case silent
    /// It carries out nothing, and begins replies that never end.
    case endless
    /// It drops each connection.
    case gone

    /// Whether requests are carried out.
    package var obeys: Bool { self == .normal || self == .slow }
}

/// A simulator's mood, which a test may change at any time.
///
/// A simulator asks for the `treatment` of each request. When a spell of a mood ends, the connections that it left
/// hanging are dropped, so that nothing from the spell is answered late and no test waits for a timeout.
package final class MoodSwitch: Sendable {
    package enum Treatment: Sendable {
        /// Carry the request out, and answer it.
        case obey
        /// Begin a reply, go on with it through `dribble`, and then close the connection.
        case ramble
        /// Close the connection without an answer.
        case hangUp
    }

    private static let delay = Duration.milliseconds(3)
    private static let dribblePause = Duration.milliseconds(10)

    private let state = Mutex(Mood.normal)
    private let changes = Broadcast<Void>()

    package init() {}

    package var current: Mood { state.withLock { $0 } }

    package func set(_ mood: Mood) {
        state.withLock { $0 = mood }
        changes.send(())
    }

    /// What to do with a request that has just come. It waits as the mood demands: while silent, for the whole spell.
    package func treatment() async -> Treatment {
        switch current {
        case .normal: return .obey
        case .slow: return await nap(for: Self.delay) ? .obey : .hangUp
        case .endless: return .ramble
        case .gone: return .hangUp
        case .silent:
            await wait { $0 != .silent }
            return .hangUp
        }
    }

    /// Whether to carry out a request on a stream, which must otherwise be closed. While endless, it first writes
    /// `opening` and then ever more of `piece`.
    package func allows(
        ramblingWith opening: [UInt8], then piece: [UInt8] = [0], to write: @Sendable ([UInt8]) async throws -> Void
    ) async throws -> Bool {
        let treatment = await treatment()
        if treatment == .ramble {
            try await write(opening)
            try await dribble { try await write(piece) }
        }
        return treatment == .obey
    }

    /// Sends one more piece of a reply every few milliseconds, for as long as the mood is `endless`.
    package func dribble(_ sendPiece: () async throws -> Void) async throws {
        while current == .endless {
            try await sendPiece()
            try await Task.sleep(for: Self.dribblePause)
        }
    }

    /// Returns once the mood meets `condition`, or on cancellation.
    package func wait(until condition: (Mood) -> Bool) async {
        for await _ in changes.subscribe(keeping: 1, startingWith: ()) where condition(current) { return }
    }
}
