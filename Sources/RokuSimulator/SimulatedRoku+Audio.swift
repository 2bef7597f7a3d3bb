import HearthNet
import RokuKit

extension SimulatedRoku {
    struct Listener {
        let destination: Endpoint
        /// The connection that asked for the sound.
        let owner: ObjectIdentifier
        var lastHeard = ContinuousClock.now
    }

    private static let packetTime = Duration.milliseconds(10)
    private static let reportTimeout = Duration.seconds(5)
    /// Close to the wrap, so that every listener meets it within two seconds.
    private static let firstSequence: UInt16 = 65_400

    func startAudio(_ request: ECP2Message, owner: ObjectIdentifier) -> ECPReply {
        guard model.supportsListening else { return ECPReply(status: 404) }
        let parts = (request["param-devname"] ?? "").split(separator: ":").map(String.init)
        guard request["param-audio-output"] == "datagram", parts.count >= 2, let address = IPv4Address(parts[0]),
            let port = UInt16(parts[1])
        else { return ECPReply(status: 400) }
        let isReachable = port < .max && address.isLoopback == endpoint.address.isLoopback
        guard isReachable else { return ECPReply(status: 400) }
        listener = Listener(destination: Endpoint(address, port: port), owner: owner)
        change { $0.audioDestination = "\(address):\(port)" }
        return ECPReply()
    }

    func stopAudio() {
        listener = nil
        change {
            $0.audioDestination = nil
            $0.videoDelay = 0
        }
    }

    func answerControlPackets() async throws {
        while true {
            let datagram = try await control.receive()
            guard let packet = RTCPPacket(datagram.bytes) else { continue }
            // The goodbye may be overtaken by the closing of the connection.
            if packet == .goodbye { record(ECP2Message(["request": "goodbye"]), via: "udp") }
            guard let client = listener?.destination, datagram.source == client else { continue }
            guard faults.deafness == 0 else {
                faults.deafness -= 1
                continue
            }
            listener?.lastHeard = .now
            if let reply = answer(packet) {
                // A reply that cannot be sent counts as lost, and the listener asks again.
                try? control.send(reply.bytes, to: Endpoint(client.address, port: client.port + 1))
            }
        }
    }

    private func answer(_ packet: RTCPPacket) -> RTCPPacket? {
        switch packet {
        case .videoDelay(let microseconds):
            change { $0.videoDelay = microseconds }
            return .appliedDelay(microseconds: microseconds)
        case .clientVersion:
            record(ECP2Message(["request": "client-version"]), via: "udp")
            return .newClient
        case .goodbye:
            stopAudio()
            return nil
        default:
            return nil
        }
    }

    func sendAudio() async throws {
        while true {
            try await wait { $0.audioDestination != nil }
            try await streamTone()
        }
    }

    private func streamTone() async throws {
        var encoder = try ToneEncoder()
        var count = UInt32(0)
        var due = ContinuousClock.now
        var inFlight: [(packet: RTPPacket, sendAt: UInt32)] = []
        while let listener, .now - listener.lastHeard < Self.reportTimeout {
            let packet = RTPPacket(
                sequence: Self.firstSequence &+ UInt16(truncatingIfNeeded: count), timestamp: count &* 10,
                payload: encoder.nextPacket(amplitude: faults.amplitude))
            let fate = Double.random(in: 0..<1)
            if fate >= faults.loss {
                inFlight.append((packet, fate < 2 * faults.loss ? count &+ .random(in: 1...3) : count))
            }
            for entry in inFlight.reversed() where entry.sendAt == count {
                // A packet that cannot be sent is one more lost packet.
                try? control.send(entry.packet.bytes, to: listener.destination)
            }
            inFlight.removeAll { $0.sendAt == count }
            count = count &+ 1
            due = due + Self.packetTime
            try await Task.sleep(until: due, tolerance: .zero)
        }
        stopAudio()
    }
}
