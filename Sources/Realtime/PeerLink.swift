import HearthNet

/// The transport under one WebRTC connection: ICE, DTLS and SRTP on a single UDP socket.
///
/// On a home network the sender's address is always reachable, so the sender is an ICE-lite agent (RFC 8445): it
/// gathers nothing, asks no server, maps no port, and answers whoever proves that it holds the password.
struct PeerLink {
    typealias Instant = ContinuousClock.Instant

    enum Incoming {
        case media(MediaPacket)
        case control([ControlPacket])
    }

    /// How long a peer may be silent before the connection ends (RFC 7675).
    static let patience = Duration.seconds(30)

    private(set) var lastHeard: Instant
    private let socket: RealtimeSocket
    private let ours: SessionDescription.Credentials
    private let theirs: SessionDescription.Credentials
    private let channel: SecureChannel
    private let isCaller: Bool
    private var peer: Endpoint?
    private var isPathProven = false
    private var nextCheck: Instant

    /// - Parameter peer: Where a receiver calls. A sender passes nil, and waits to be called.
    init(
        socket: RealtimeSocket, ours: SessionDescription.Credentials, theirs: SessionDescription.Credentials,
        calling peer: Endpoint?, now: Instant
    ) throws {
        self.socket = socket
        self.ours = ours
        self.theirs = theirs
        self.peer = peer
        isCaller = peer != nil
        lastHeard = now
        nextCheck = now
        channel = try SecureChannel(isClient: isCaller, peerFingerprint: theirs.fingerprint)
    }

    var isOpen: Bool { channel.isOpen }
    var isClosed: Bool { channel.isClosed }

    /// Handles a datagram of any kind (RFC 7983), and returns it if it is media or a report.
    mutating func accept(_ bytes: consuming [UInt8], from source: Endpoint, now: Instant) -> Incoming? {
        guard bytes.count >= 12 else { return nil }
        switch bytes[0] {
        case 0...1: acceptCheck(bytes, from: source, now: now)
        case 20...63 where source == peer: transmit(channel.advance(with: bytes))
        case 128...191 where source == peer:
            let isControl = (192...223).contains(bytes[1])
            guard let plain = channel.decrypt(bytes, isControl: isControl) else { return nil }
            lastHeard = now
            // A malformed packet counts as lost.
            return isControl ? .control(ControlPacket.parse(plain)) : (try? MediaPacket.parse(plain)).map { .media($0) }
        default: break
        }
        return nil
    }

    /// Repeats what may have been lost, and gives up on a silent peer.
    mutating func tick(now: Instant) {
        if now - lastHeard > Self.patience { close() }
        if isPathProven, !isOpen { transmit(channel.advance()) }
        let isCheckDue = isCaller && now >= nextCheck
        guard isCheckDue, !isClosed else { return }
        nextCheck = now + (isOpen ? .seconds(2) : .milliseconds(40))
        let attributes: [UInt16: [UInt8]] = [
            STUNMessage.Attribute.username: Array("\(theirs.user):\(ours.user)".utf8),
            STUNMessage.Attribute.priority: [0x6E, 0xFF, 0xFF, 0xFF],
            STUNMessage.Attribute.controlling: Array(ours.user.utf8),
            STUNMessage.Attribute.useCandidate: [],
        ]
        transmit(STUNMessage(kind: .request, attributes: attributes).bytes(signedWith: theirs.password))
    }

    func encrypt(_ packet: MediaPacket) -> [UInt8]? { channel.encrypt(packet.bytes, isControl: false) }

    func send(_ packets: [ControlPacket], from source: UInt32) {
        transmit(channel.encrypt(ControlPacket.bytes(of: packets, from: source), isControl: true))
    }

    func transmit(_ datagram: [UInt8]?) {
        if let datagram, let peer { socket.send(datagram, to: peer) }
    }

    func close() { transmit(channel.close()) }

    private mutating func acceptCheck(_ bytes: [UInt8], from source: Endpoint, now: Instant) {
        let isResponse = bytes[0] == 1
        guard !isClosed,
            let message = STUNMessage.parse(bytes, signedWith: isResponse ? theirs.password : ours.password)
        else { return }
        if message.kind == .request {
            socket.send(message.response(to: source).bytes(signedWith: ours.password), to: source)
            let choosesPath = peer == nil || message.attributes[STUNMessage.Attribute.useCandidate] != nil
            if !isCaller, choosesPath { peer = source }
        }
        lastHeard = now
        isPathProven = true
    }
}
