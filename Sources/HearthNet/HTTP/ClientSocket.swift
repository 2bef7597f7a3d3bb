import CSystem
import Glibc
import HearthBase
import Synchronization

/// A connection that libmicrohttpd owns, as tasks may use it. The library does not look at a connection while its
/// answer is being made, so this is what notices that the client has left.
final class ClientSocket: Sendable {
    /// A request that is answered within this time is carried out even if its client does not wait.
    private static let grace = Duration.milliseconds(250)
    private static let longestSilenceMilliseconds: UInt32 = 50_000
    /// `TCP_RTO_MAX_MS`, which Debian's headers lack.
    private static let longestRetryOption: Int32 = 44
    private static let longestRetryMilliseconds: Int32 = 15_000

    /// Nil once the library has closed it, when the number may be another's.
    private let number: Mutex<Int32?>
    private let watch: UInt64
    private let hangUp = Promise<Void>()

    init(_ socket: Int32) {
        number = Mutex(socket)
        watch = Poller.shared.watchForHangUp(socket) { [hangUp] in hangUp.succeed(()) }
    }

    func noteClosed() {
        number.withLock { if let socket = $0.take() { Poller.shared.forget(socket, id: watch) } }
        hangUp.succeed(())
    }

    /// Breaks the connection off. The library closes it when it next looks.
    func cut() { using(hc_cut) }

    /// A descriptor of the caller's own for the same connection.
    func duplicate() throws -> Descriptor {
        guard let copy = using({ fcntl($0, F_DUPFD_CLOEXEC, 0) }), copy >= 0 else {
            throw Failure(.disconnected, "The connection is closed.")
        }
        return Descriptor(taking: copy)
    }

    /// Returns when the client has closed the connection.
    ///
    /// One that has only finished sending, as `nc` does, looks the same until it is sent something. So it gets one
    /// byte of urgent data, which is no part of the stream, and which a closed socket answers with a reset.
    func untilClosed() async throws {
        try await hangUp.value
        try await Task.sleep(for: Self.grace)
        using(hc_send_urgent_byte)
        var pause = Duration.milliseconds(10)
        while using(Self.isBroken) == false {
            try await Task.sleep(for: pause)
            pause = min(pause * 2, .seconds(1))
        }
    }

    /// Returns when the client's machine has gone silent. Keepalive does not tell while data waits to be sent, and a
    /// timeout on that would cut off a player that is only paused, and still acknowledges.
    func untilVanished() async throws {
        // TCP asks a paused reader ever more rarely, up to every two minutes. Linux before 6.15 refuses this option.
        using { setsockopt($0, Int32(IPPROTO_TCP), Self.longestRetryOption, [Self.longestRetryMilliseconds], 4) }
        while using({ hc_unanswered_milliseconds($0) < Self.longestSilenceMilliseconds }) == true {
            try await Task.sleep(for: .seconds(5))
        }
    }

    private static func isBroken(_ socket: Int32) -> Bool {
        var state = pollfd(fd: socket, events: 0, revents: 0)
        return poll(&state, 1, 0) > 0
    }

    @discardableResult
    private func using<Value: Sendable>(_ call: (Int32) -> Value) -> Value? { number.withLock { $0.map(call) } }
}
