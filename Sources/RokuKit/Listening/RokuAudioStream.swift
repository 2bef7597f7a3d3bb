import HearthBase
import HearthNet
import Synchronization

/// Private listening: the device's sound, as Opus packets, for as long as `run` runs.
package final class RokuAudioStream: Sendable {
    /// Given each packet as it arrives, with a number that tells its place. Some come late, and some never.
    package typealias Receiver = @Sendable (_ opus: [UInt8], _ number: Int) -> Void

    private struct State {
        var control = ListeningControl(videoDelay: .zero)
        var numbering = PacketNumbering()
        var hasAudio = false
    }

    private static let patience = Duration.seconds(6)

    private let client: RokuClient
    private let videoDelay: @Sendable () -> Duration
    private let state = Mutex(State())

    /// - Parameter videoDelay: Asked again and again for how long the device should hold the picture back.
    package init(from client: RokuClient, videoDelay: @escaping @Sendable () -> Duration) {
        self.client = client
        self.videoDelay = videoDelay
    }

    /// Streams until cancelled, and starts again after a lost connection. However it ends, the device gets its
    /// sound back: by a goodbye, by the closed connection, or when the reports stop.
    package func run(_ receiver: @escaping Receiver) async throws {
        while true {
            do {
                try await stream(to: receiver)
            } catch let failure as Failure where failure.isAboutConnection && state.withLock(\.hasAudio) {
                Log.detail("Listening again. \(failure.message)")
            }
            try Task.checkCancellation()
        }
    }

    private func stream(to receiver: @escaping Receiver) async throws {
        state.withLock {
            $0.control = ListeningControl(videoDelay: .zero)
            $0.hasAudio = false
        }
        let device = Endpoint(client.endpoint.address, port: try await controlPort())
        // A connection of its own, since closing it is part of saying goodbye.
        let session = try await ECP2Session.open(client.endpoint)
        defer { session.drop() }
        let (audio, replies) = try Self.bindPortPair(on: session.localAddress)
        defer {
            // If no goodbye can be sent, closing the session still ends the stream.
            for _ in 1...3 { try? audio.send(RTCPPacket.goodbye.bytes, to: device) }
            audio.close()
            replies.close()
        }
        let destination = "\(session.localAddress):\(audio.port):\(RTPPacket.payloadType):960"
        guard try await session.send(.sendAudio(destination: destination), timeout: .seconds(4)).status / 100 == 2
        else { throw Self.unsupported }
        try await race(
            { try await self.receive(on: audio, from: device.address, receiver) },
            { try await self.receive(on: replies, from: device.address, receiver) },
            { try await self.sendControl(from: audio, to: device) },
            { try await Self.supervise(session) })
    }

    private func controlPort() async throws -> UInt16 {
        let info = try await client.deviceInfo()
        guard info.supportsListening, await client.link.isLive else { throw Self.unsupported }
        guard info.power == .on else { throw Self.switchedOff }
        guard let audio = try await unlessRefused(client.audioDevice), audio.canStream else { throw Self.unsupported }
        return audio.controlPort
    }

    /// The customary ports come first, so that one firewall rule serves.
    private static func bindPortPair(on address: IPv4Address) throws -> (UDPSocket, UDPSocket) {
        for port in stride(from: UInt16(6970), to: 7000, by: 2) {
            // A port that is taken only means trying the next pair.
            if let audio = try? UDPSocket(address: address, port: port),
                let replies = try? UDPSocket(address: address, port: port + 1)
            {
                return (audio, replies)
            }
        }
        throw Failure(.conflict, "UDP ports 6970 to 6999 are all in use.", hint: "Stop the program that holds them.")
    }

    private func receive(on socket: UDPSocket, from device: IPv4Address, _ receiver: Receiver) async throws {
        while !Task.isCancelled {
            let datagram = try await socket.receive()
            guard datagram.source.address == device else { continue }
            if let packet = RTPPacket(datagram.bytes) {
                let number = state.withLock { state in
                    state.hasAudio = true
                    return state.numbering.number(for: packet.sequence)
                }
                receiver(packet.payload, number)
            } else if let packet = RTCPPacket(datagram.bytes) {
                state.withLock { $0.control.received(packet) }
            }
        }
    }

    private func sendControl(from socket: UDPSocket, to device: Endpoint) async throws {
        let start = ContinuousClock.now
        while true {
            let elapsed = ContinuousClock.now - start
            let wanted = videoDelay()
            let due = try state.withLock { state in
                guard state.hasAudio || elapsed < Self.patience else {
                    throw Self.noAudio(port: socket.port, heardReplies: state.control.appliedDelay != nil)
                }
                state.control.request(videoDelay: wanted)
                return state.control.packets(dueAt: elapsed)
            }
            // One that cannot be sent counts as lost: control packets are repeated.
            for packet in due { try? socket.send(packet.bytes, to: device) }
            try await Task.sleep(for: .milliseconds(100))
        }
    }

    /// Ends when the device goes away, is switched off, or has control disabled.
    private static func supervise(_ session: ECP2Session) async throws {
        while true {
            try await Task.sleep(for: .seconds(1))
            let reply = try await session.send(.query(.deviceInfo), timeout: .seconds(4))
            // Even a refusal or an unreadable answer shows that the device is there.
            guard let info = try? RokuDeviceInfo(parsing: reply.body) else { continue }
            guard !info.isControlDisabled else { throw RokuFailure.disabled }
            guard info.power == .on else { throw switchedOff }
        }
    }

    private static let switchedOff = Failure(.conflict, "The Roku is switched off.", hint: "Switch it on to listen.")
    package static let unsupported = Failure(
        .unsupported, "This Roku model does not offer private listening over the network.",
        hint: "Use the headphone socket of the TV or its remote.")

    private static func noAudio(port: UInt16, heardReplies: Bool) -> Failure {
        let firewall = "incoming UDP ports \(port) and \(port + 1) in this machine's firewall"
        return heardReplies
            ? Failure(
                .refused, "The Roku answers but sends no sound: nothing is playing, or this model is unsupported.",
                hint: "Play something and try again. If that fails, check \(firewall).")
            : Failure(
                .refused, "No sound arrived from the Roku, most likely because of a firewall.",
                hint: "Allow \(firewall). If they are open, this model is unsupported.")
    }
}
