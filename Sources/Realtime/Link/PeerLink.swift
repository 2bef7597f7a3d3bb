import HearthBase
import HearthNet

/// The transport under one WebRTC connection: ICE, DTLS and SRTP on a single UDP socket.
///
/// It is made on one thread and then used under a lock.
struct PeerLink: @unchecked Sendable {
    typealias Instant = ContinuousClock.Instant

    enum Incoming {
        case media(MediaPacket)
        case control([ControlPacket])
    }

    /// libsrtp keeps a record of every source that it has seen.
    private static let mostSources = 32

    /// How long a peer may be silent before the connection ends. The usual time is RFC 7675's.
    var patience = Duration.seconds(30)
    private(set) var lastHeard: Instant
    private(set) var ice: ICEAgent
    private let socket: RealtimeSocket
    private let channel: SecureChannel
    private let start: Instant
    private var sources: Set<Int?> = []

    init(socket: RealtimeSocket, ice: ICEAgent, beginsDTLS: Bool, now: Instant) throws {
        self.socket = socket
        self.ice = ice
        start = now
        lastHeard = now
        channel = try SecureChannel(isClient: beginsDTLS, peerFingerprint: ice.theirs.fingerprint)
    }

    /// Takes a new UDP port of `address`, and answers an offer with it.
    static func answering(_ offer: String, at address: IPv4Address, terms: SessionAnswer.Terms) throws -> (
        link: PeerLink, socket: RealtimeSocket, answer: SessionAnswer
    ) {
        let offer = try SessionDescription(offer)
        let ours = SessionDescription.Credentials(fingerprint: try SecureChannel.localFingerprint())
        let socket = try listening(preferring: SparePorts.udp) { try RealtimeSocket(address: address, port: $0) }
        let answer = try SessionAnswer(to: offer, credentials: ours, candidate: socket.local, terms: terms)
        let ice = ICEAgent(ours: ours, theirs: answer.theirs, calling: nil)
        return (try PeerLink(socket: socket, ice: ice, beginsDTLS: answer.beginsDTLS, now: .now), socket, answer)
    }

    var isOpen: Bool { channel.isOpen }
    var isClosed: Bool { channel.isClosed }

    /// Handles a datagram of any kind (RFC 7983), and returns it if it is media or a report.
    mutating func accept(_ bytes: consuming [UInt8], from source: Endpoint, now: Instant) -> Incoming? {
        guard bytes.count >= 12, !isClosed else { return nil }
        switch bytes[0] {
        case 0...3:
            let (reply, isFromPeer) = ice.accept(bytes, from: source)
            if let reply { socket.send(reply, to: source) }
            if isFromPeer { lastHeard = now }
        case 20...63 where ice.trusts(source):
            if !isOpen { ice.follow(source) }
            transmit(channel.advance(with: bytes))
        case 128...191 where ice.trusts(source): return acceptMedia(bytes, from: source, now: now)
        default: break
        }
        return nil
    }

    /// Repeats what may have been lost, and gives up on a peer that is silent or never finishes its handshake.
    mutating func tick(now: Instant) {
        if now - (isOpen ? lastHeard : start) > patience { close() }
        guard !isClosed else { return }
        if ice.hasPath, !isOpen { transmit(channel.advance()) }
        transmit(ice.check(now: now, isOpen: isOpen))
    }

    /// See `WebRTCSession.update(withICE:)`.
    mutating func update(withICE fragment: String, of answer: SessionAnswer) throws -> String? {
        try ice.restart(ifAskedBy: ICEFragment(fragment)) ? answer.fragment(with: ice.ours) : nil
    }

    func encrypt(_ packet: MediaPacket) -> [UInt8]? { channel.encrypt(packet.bytes, isControl: false) }

    /// Sends a compound packet, which is always a report, the sender's name and then the rest (RFC 3550, 6.1).
    func send(_ report: ControlPacket, with others: [ControlPacket] = [], from source: UInt32) {
        transmit(channel.encrypt(ControlPacket.bytes(of: [report, .name] + others, from: source), isControl: true))
    }

    func transmit(_ datagram: [UInt8]?) {
        if let datagram, let peer = ice.peer { socket.send(datagram, to: peer) }
    }

    func close() { transmit(channel.close()) }

    private mutating func acceptMedia(_ bytes: consuming [UInt8], from source: Endpoint, now: Instant) -> Incoming? {
        let isControl = (192...223).contains(bytes[1])
        let stream = bytes.number(at: isControl ? 4 : 8, size: 4)
        guard sources.count < Self.mostSources || sources.contains(stream),
            let plain = channel.decrypt(bytes, isControl: isControl)
        else { return nil }
        sources.insert(stream)
        lastHeard = now
        ice.follow(source)
        // A malformed packet counts as lost.
        return isControl ? .control(ControlPacket.parse(plain)) : (try? MediaPacket.parse(plain)).map { .media($0) }
    }
}
