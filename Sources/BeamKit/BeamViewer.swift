import HearthBase
import HearthNet
import MediaModel
import Synchronization

/// What every call throws, unless it is cancelled.
public typealias Failure = HearthBase.Failure
/// One picture, as H.264.
public typealias VideoFrame = MediaModel.VideoFrame

/// Watches a BeamRoom host, such as an iPhone.
///
///     let viewer = try BeamViewer(address: "192.168.1.20")
///     print("Ask the host's owner to accept \(viewer.code)")
///     try await viewer.run { event in
///         if case .frame(let frame) = event { decoder.decode(frame.byteStream) }
///     }
///
/// It pairs again and greets again by itself, and video goes on while the control connection is down.
public final class BeamViewer: Sendable {
    /// What `run` reports. These three are all that there will be.
    public enum Event: Sendable, Equatable {
        /// The host has accepted, at first or after a reconnection.
        case paired
        /// The next frame to decode. The first, and the first after a loss, is a keyframe.
        case frame(VideoFrame)
        /// The broadcast has stopped or stalled, so the last picture is stale.
        case interrupted
    }

    /// The six digits that the host shows to its owner.
    public let code = BeamRoom.randomCode()

    private let host: Endpoint
    private let name: String?
    private let timing: BeamTiming
    /// The port to greet, or nil while the broadcast is off.
    private let mediaPorts = Broadcast<UInt16?>()
    private let media = Mutex<(socket: UDPSocket, target: Endpoint)?>(nil)

    /// A viewer of one host. Nothing is sent until `run`.
    ///
    /// - Parameters:
    ///   - address: The host's IPv4 address.
    ///   - name: Who is watching, for hosts that show it.
    public convenience init(address: String, port: UInt16 = BeamRoom.controlPort, name: String? = nil) throws {
        guard let address = IPv4Address(address) else { throw Failure(.invalid, "\(address) is no IPv4 address.") }
        self.init(host: Endpoint(address, port: port), name: name)
    }

    package init(host: Endpoint, name: String?, timing: BeamTiming = BeamTiming()) {
        self.host = host
        self.name = name
        self.timing = timing
    }

    /// Watches until cancelled. It throws if the host refuses, or cannot be reached at the first attempt.
    public func run(_ handle: @escaping @Sendable (Event) -> Void) async throws {
        let ports = mediaPorts.subscribe()
        try await race({ try await self.keepPaired(handle) }, { await self.follow(ports, handle) })
    }

    /// Asks for a keyframe. A stock host ignores it, and sends one within 2 s in any case.
    public func requestKeyframe() { sendToHost(BeamRoom.keyframeRequest) }

    private func sendToHost(_ bytes: [UInt8]) {
        // One that cannot be sent counts as lost: greetings and requests are repeated.
        if let (socket, target) = media.withLock({ $0 }) { try? socket.send(bytes, to: target) }
    }

    private func keepPaired(_ handle: @escaping @Sendable (Event) -> Void) async throws {
        var stream: SocketStream? = try await .connect(to: host)
        while true {
            do {
                if let stream { try await converse(on: BeamConnection(stream: stream), handle) }
            } catch let failure as Failure where failure.kind != .forbidden {
                Log.detail("The control connection to \(host) ended: \(failure)")
            }
            stream?.close()
            try await Task.sleep(for: timing.retry)
            // While the host is away this fails on every round.
            stream = try? await .connect(to: host, timeout: .seconds(1))
        }
    }

    private func converse(on connection: BeamConnection, _ handle: @escaping @Sendable (Event) -> Void) async throws {
        try await connection.send(.request(role: "viewer", code: code, name: name))
        let firstPort = try await withDeadline(timing.reply, waitingFor: "The host") { () -> UInt16? in
            while let message = try await connection.receive() {
                if case .accepted(_, let port, _) = message { return port }
                if case .refused(let reason) = message {
                    throw Failure(.forbidden, "The host refused: \(reason?.printable ?? "no reason given")")
                }
            }
            throw Failure(.disconnected, "The host closed the connection.")
        }
        handle(.paired)
        try await race(
            { [timing] in try await connection.sendHeartbeats(after: timing.heartbeat, every: timing.heartbeat) },
            { [mediaPorts] in
                var port = firstPort
                var isOn: Bool?
                if port != nil { mediaPorts.send(port) }
                while let message = try await connection.receive() {
                    // Only a change to off stops the greetings: a host may say off at first and then send all the same.
                    if isOn == true, message == .broadcast(isOn: false) { mediaPorts.send(nil) }
                    if case .broadcast(let state) = message { isOn = state }
                    if case .mediaPort(let newPort) = message { port = newPort }
                    if let port, [.broadcast(isOn: true), .mediaPort(port)].contains(message) { mediaPorts.send(port) }
                }
            })
    }

    private func follow(_ ports: AsyncStream<UInt16?>, _ handle: @escaping @Sendable (Event) -> Void) async {
        var current: (port: UInt16, task: Task<Void, Never>)?
        for await port in ports where port != current?.port {
            current?.task.cancel()
            await current?.task.value
            current = port.map { port in (port, Task { await self.keepReceiving(from: port, handle) }) }
        }
        current?.task.cancel()
        await current?.task.value
    }

    private func keepReceiving(from port: UInt16, _ handle: @escaping @Sendable (Event) -> Void) async {
        repeat {
            do {
                try await receiveUntilStalled(from: Endpoint(host.address, port: port), handle)
            } catch {
                if !Task.isCancelled { Log.detail("The video from \(host) ended: \(error)") }
            }
            handle(.interrupted)
            await nap(for: timing.retry)
        } while !Task.isCancelled
    }

    private func receiveUntilStalled(from target: Endpoint, _ handle: @escaping @Sendable (Event) -> Void) async throws
    {
        let socket = try UDPSocket()
        media.withLock { $0 = (socket, target) }
        defer { socket.close() }
        let deadline = Mutex(ContinuousClock.now + timing.firstDatagram)
        try await race(
            {
                while deadline.withLock({ $0 > .now }) {
                    self.sendToHost(BeamRoom.greeting)
                    try await Task.sleep(for: self.timing.greeting)
                }
            },
            {
                var assembler = BeamAssembler()
                var nextRequest = ContinuousClock.now
                while true {
                    let datagram = try await socket.receive()
                    let now = ContinuousClock.now
                    guard datagram.source == target, !datagram.bytes.isEmpty else { continue }
                    deadline.withLock { $0 = now + self.timing.stall }
                    for frame in assembler.add(datagram.bytes, now: now) { handle(.frame(frame)) }
                    guard now >= nextRequest, assembler.isStuck else { continue }
                    nextRequest = now + .milliseconds(300)
                    self.requestKeyframe()
                }
            })
    }
}
