import HearthBase
import HearthNet

/// Finds the path to the peer and keeps consent to use it (RFC 8445 and 7675). It opens no socket.
///
/// On a home network the server's address is always reachable. So a server is a lite agent: it gathers nothing, and
/// answers whoever proves that it holds the password. A client checks the one pair that leads there, and nominates it.
struct ICEAgent {
    typealias Instant = ContinuousClock.Instant
    typealias Credentials = SessionDescription.Credentials

    /// A peer has an address for each of its interfaces, and new ones when it changes networks.
    private static let mostPaths = 16
    private static let mostOpenChecks = 64

    private(set) var ours: Credentials
    private(set) var theirs: Credentials
    /// Where to send.
    private(set) var peer: Endpoint?
    private let isCalling: Bool
    private let tieBreaker = [UInt8].random(count: 8)
    private var provenPaths: [Endpoint] = []
    private var openChecks: [[UInt8]] = []
    private var nextCheck: Instant?

    /// - Parameter peer: Where a client calls. A server passes nil, and waits to be called.
    init(ours: Credentials, theirs: Credentials, calling peer: Endpoint?) {
        self.ours = ours
        self.theirs = theirs
        self.peer = peer
        isCalling = peer != nil
    }

    var hasPath: Bool { !provenPaths.isEmpty }

    func trusts(_ source: Endpoint) -> Bool { provenPaths.contains(source) || (isCalling && source == peer) }

    /// Notes a path that the peer has used. It may try several before it nominates one, and move on later.
    mutating func follow(_ source: Endpoint) {
        if !isCalling, trusts(source) { peer = source }
    }

    /// Takes a STUN datagram. `isFromPeer` tells whether it proved that the peer is still there.
    mutating func accept(_ bytes: [UInt8], from source: Endpoint) -> (reply: [UInt8]?, isFromPeer: Bool) {
        guard let header = STUNMessage.header(of: bytes) else { return (nil, false) }
        guard header.kind == .request else { return (nil, acceptResponse(bytes, from: source)) }
        guard let request = STUNMessage.parse(bytes, signedWith: ours.password),
            request.attributes[STUNMessage.Attribute.username] == Array("\(ours.user):\(theirs.user)".utf8)
        else { return (header.refusal(.unauthenticated).bytes(signedWith: nil), false) }
        // A lite agent never controls, so a peer that thinks itself controlled has to change its role.
        guard isCalling || request.attributes[STUNMessage.Attribute.controlled] == nil else {
            return (request.refusal(.roleConflict).bytes(signedWith: ours.password), true)
        }
        if !isCalling {
            prove(source)
            if peer == nil || request.attributes[STUNMessage.Attribute.useCandidate] != nil { peer = source }
        }
        return (request.response(to: source).bytes(signedWith: ours.password), true)
    }

    /// The check that a client should send now, if any.
    mutating func check(now: Instant, isOpen: Bool) -> [UInt8]? {
        guard isCalling, now >= nextCheck ?? now else { return nil }
        nextCheck = now + (isOpen ? .seconds(2) : .milliseconds(40))
        let request = STUNMessage(
            kind: .request,
            attributes: [
                STUNMessage.Attribute.username: Array("\(theirs.user):\(ours.user)".utf8),
                STUNMessage.Attribute.priority: [0x6E, 0xFF, 0xFF, 0xFF],
                STUNMessage.Attribute.controlling: tieBreaker,
                STUNMessage.Attribute.useCandidate: [],
            ])
        openChecks = (openChecks + [request.transaction]).suffix(Self.mostOpenChecks)
        return request.bytes(signedWith: theirs.password)
    }

    /// Restarts if the fragment brings new credentials, and tells whether it did. Media stays on its path meanwhile.
    mutating func restart(ifAskedBy fragment: ICEFragment) throws -> Bool {
        guard let (user, password) = fragment.credentials, (user, password) != (theirs.user, theirs.password) else {
            return false
        }
        guard user != theirs.user, password != theirs.password else {
            throw Failure(.invalid, "An ICE restart needs both a new user name and a new password.")
        }
        theirs = Credentials(user: user, password: password, fingerprint: theirs.fingerprint)
        ours = Credentials(fingerprint: ours.fingerprint)
        return true
    }

    private mutating func acceptResponse(_ bytes: [UInt8], from source: Endpoint) -> Bool {
        guard source == peer, let response = STUNMessage.parse(bytes, signedWith: theirs.password),
            response.kind == .response, let check = openChecks.firstIndex(of: response.transaction)
        else { return false }
        openChecks.remove(at: check)
        prove(source)
        return true
    }

    private mutating func prove(_ path: Endpoint) {
        provenPaths = (provenPaths.filter { $0 != path } + [path]).suffix(Self.mostPaths)
    }
}
