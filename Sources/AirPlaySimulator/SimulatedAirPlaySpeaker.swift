import AirPlayKit
import HearthBase
import HearthNet
import MediaModel
import SimulatorSupport
import Synchronization

/// An AirPlay 1 receiver with a display. It keeps what it is sent in place of playing it, and must be on its sender's
/// clock. Like an AirPort Express, it wants `auth-setup`, and its sender's time before it agrees to a stream.
package final class SimulatedAirPlaySpeaker: Sendable {
    private struct State {
        /// The connection that has announced a stream.
        var sender: SocketStream?
        var reception: Reception?
        var display = Display()
        var volumeAtStart: Int?
        var faults: [String] = []
    }

    package let mood = MoodSwitch()
    package let sighting: MDNSSighting
    private let clock: any SoundClock
    private let takesEarlyVolume: Bool
    private let listener: SocketListener
    /// For sound, control and timing alike.
    private let socket: UDPSocket
    private let state = Mutex(State())
    private let timings = Broadcast<Void>()

    /// - Parameter takesEarlyVolume: False for one that refuses a volume before `RECORD`.
    package init(name: String, at address: IPv4Address, clock: any SoundClock, takesEarlyVolume: Bool) throws {
        self.clock = clock
        self.takesEarlyVolume = takesEarlyVolume
        listener = try SocketListener(address: address, port: 0)
        socket = try UDPSocket(address: address)
        let service = MDNSService(
            name: "\([UInt8].random(count: 6).hex.uppercased())@\(name)", type: AirPlay.soundService,
            port: listener.port,
            text: ["am": "AirPort10,115", "et": "0,4", "md": "0,1,2", "ft": "0x445D0A00,0x1C340"])
        sighting = MDNSSighting(service: service, address: address)
    }

    /// The rules that a sender has broken.
    package var faults: [String] { state.withLock(\.faults) }

    /// The volume that it had at the last `RECORD`.
    package var volumeAtStart: Int? { state.withLock(\.volumeAtStart) }

    /// - Parameter later: How long from now the sample is heard that it gives as `heard`.
    package func facts(hearing later: Microseconds = 0) -> PlayerFacts {
        let now = clock.now
        return state.withLock { state in
            var facts = state.display.facts(at: state.reception?.frame(at: now))
            facts.heard = state.reception?.sample(at: now + later)
            facts.state =
                switch state.reception?.isFlowing {
                case nil: .stopped
                case false?: .paused
                case true?: state.display.hasProgress ? .playing : .buffering
                }
            return facts
        }
    }

    /// As when a phone takes it.
    package func hangUp() { state.withLock(\.sender)?.close() }

    package func run() async throws {
        try await race(
            { await self.listener.serve(self.serve) }, { while true { self.take(try await self.socket.receive()) } })
    }

    @Sendable private func serve(_ stream: SocketStream) async throws {
        defer { state.withLock { if $0.sender === stream { Self.endSession(&$0) } } }
        var isSetUp = false
        while let request = try await stream.readRTSPMessage(bodyLimit: Limits.attachmentBytes) {
            let longReply = Array("RTSP/1.0 200 OK\r\nContent-Length: 99999\r\n\r\n".utf8)
            guard try await mood.allows(ramblingWith: longReply, to: { try await stream.write($0) }) else { return }
            isSetUp = isSetUp || request.words[1] == "/auth-setup" && request.body.count == 1 + X25519Key.size
            var reply = isSetUp || request.words[0] == "OPTIONS" ? try await answer(request, on: stream) : refusal(403)
            reply.headers["CSeq"] = request.headers["CSeq"]
            try await stream.write(reply.bytes)
        }
    }

    private func answer(_ request: RTSPMessage, on stream: SocketStream) async throws -> RTSPMessage {
        var reply = RTSPMessage(RTSPMessage.version, "200", "OK")
        let method = request.words[0]
        let holder = state.withLock(\.sender)
        switch method {
        case "OPTIONS", "POST": break
        case "ANNOUNCE":
            guard holder == nil else { return refusal(453) }
            guard String(decoding: request.body, as: UTF8.self).contains("352 0 16 40 10 14 2 255 0 0 44100") else {
                return refusal(415)
            }
            state.withLock { $0.sender = stream }
        case _ where holder !== stream: return refusal(455)
        case "SETUP":
            guard try await isToldTime(by: request, from: stream.remote.address) else { return refusal(520) }
            reply.headers["Transport"] = "RTP/AVP/UDP;unicast;server_port=\(socket.port);control_port=\(socket.port)"
            reply.headers["Session"] = "1"
        case _ where request.headers["Session"] != "1": return refusal(454)
        case "RECORD", "FLUSH":
            guard let first = request.parameter("seq", of: "RTP-Info").flatMap({ UInt16($0) }) else {
                return refusal(400)
            }
            state.withLock { state in
                if method == "RECORD" { state.volumeAtStart = state.display.facts(at: nil).volume }
                state.reception = Reception(from: first)
                state.display.forgetProgress()
            }
        case "GET_PARAMETER": reply.body = Array("volume: \(state.withLock(\.display.volume))\r\n".utf8)
        case "SET_PARAMETER" where !takesEarlyVolume && state.withLock({ $0.reception == nil }): return refusal(500)
        case "SET_PARAMETER": guard state.withLock({ $0.display.take(request) }) else { return refusal(400) }
        case "TEARDOWN": state.withLock { Self.endSession(&$0) }
        default: return refusal(501)
        }
        return reply
    }

    private func refusal(_ status: Int) -> RTSPMessage {
        // Being busy or unready is not the sender's fault.
        if status != 453, status != 500 { state.withLock { $0.faults.append("A request was refused with \(status).") } }
        return RTSPMessage(RTSPMessage.version, String(status), "Refused")
    }

    private static func endSession(_ state: inout State) {
        state.sender = nil
        state.reception = nil
        state.display.forgetProgress()
    }

    private func isToldTime(by request: RTSPMessage, from sender: IPv4Address) async throws -> Bool {
        guard let port = request.parameter("timing_port", of: "Transport").flatMap({ UInt16($0) }) else { return false }
        let replies = timings.subscribe(keeping: 1)
        try socket.send([0x80, 0xD2, 0, 7] + [UInt8](repeating: 0, count: 28), to: Endpoint(sender, port: port))
        return await attempt("Asking for the time") {
            try await withDeadline(.seconds(4), waitingFor: "The sender") { for await _ in replies { return } }
        } != nil
    }

    private func take(_ datagram: Datagram) {
        if datagram.bytes.number(at: 1, size: 1) == 0xD3 { return timings.send(()) }
        let missed: Range<Int>? = state.withLock { state in
            do { return try state.reception?.take(datagram.bytes) } catch {
                state.faults.append(Failure(error).message)
                return nil
            }
        }
        guard let missed else { return }
        let wanted = UInt16(truncatingIfNeeded: missed.lowerBound).bigEndianBytes + UInt16(missed.count).bigEndianBytes
        attempt("Asking for lost packets") { try socket.send([0x80, 0xD5, 0, 1] + wanted, to: datagram.source) }
    }
}
