import HearthBase
import HearthNet
import MediaModel
import Synchronization

/// The two UDP ports at which receivers call back, for the time and for lost packets. All sessions share them, so that
/// a firewall can name them. They are open only while there is a session.
package final class ReturnPorts: Sendable {
    /// One session's use of them.
    package final class Lease: Sendable {
        let control: RealtimeSocket
        let timing: RealtimeSocket
        /// The receiver's own control port, once it has told it.
        let peerPort = Mutex<UInt16?>(nil)
        fileprivate let peer: IPv4Address
        fileprivate let resend: Resend

        fileprivate init(control: RealtimeSocket, timing: RealtimeSocket, peer: IPv4Address, resend: @escaping Resend) {
            self.control = control
            self.timing = timing
            self.peer = peer
            self.resend = resend
        }
    }

    package typealias Resend = @Sendable (_ count: Int, _ first: UInt16) -> [[UInt8]]

    static let usualControl: UInt16 = 8731
    static let usualTiming: UInt16 = 8732

    private let clock: any SoundClock
    private let leases = Mutex<[Lease]>([])

    package init(clock: any SoundClock) { self.clock = clock }

    /// Answers a receiver while `work` runs.
    package func serving<Value>(
        _ peer: IPv4Address, resend: @escaping Resend, during work: (Lease) async throws -> Value
    ) async throws -> Value {
        let (lease, isFirst) = try leases.withLock { leases in
            func open(_ port: UInt16) throws -> RealtimeSocket {
                try listening(preferring: [port]) { try RealtimeSocket(address: .any, port: $0) }
            }
            let lease = Lease(
                control: try leases.first?.control ?? open(Self.usualControl),
                timing: try leases.first?.timing ?? open(Self.usualTiming), peer: peer, resend: resend)
            leases.append(lease)
            return (lease, leases.count == 1)
        }
        let sockets = [lease.control, lease.timing]
        if isFirst { for socket in sockets { startThread(named: "airplay") { self.answer(on: socket) } } }
        defer {
            leases.withLock { $0.removeAll { $0 === lease } }
            for socket in sockets { socket.wake() }
        }
        return try await work(lease)
    }

    /// It has a thread of its own, since any delay in telling the time would put a room out of step.
    private func answer(on socket: RealtimeSocket) {
        func users() -> [Lease] { leases.withLock { $0.filter { $0.control === socket || $0.timing === socket } } }
        while !users().isEmpty {
            socket.wait(.seconds(60))
            while let (bytes, source) = socket.receive() {
                let now = clock.now
                // One machine may have several receivers.
                let there = users().filter { $0.peer == source.address }
                guard let lease = there.first(where: { $0.peerPort.withLock { $0 } == source.port }) ?? there.first
                else { continue }
                switch ReceiverQuestion(bytes) {
                case .time(let asked): socket.send(SoundPackets.timingReply(to: asked, at: now), to: source)
                case .lostPackets(let first, let count):
                    // There is time for only a few such requests, and the network has just shown that it loses packets.
                    let packets = lease.resend(count, first)
                    for packet in packets + packets { socket.send(packet, to: source) }
                case nil: break
                }
            }
        }
    }
}
