/// A connection whose offer this side has answered, as WHIP and WHEP deal with it.
package protocol WebRTCSession: Sendable {
    /// The SDP to return to the peer.
    var answer: String { get }
    /// Changes with each ICE restart.
    var iceTag: String { get }
    var isClosed: Bool { get }

    /// Takes more candidates, or new credentials. For those it returns its own new ones, as a fragment.
    func update(withICE fragment: String) throws -> String?
    /// Says goodbye to the peer.
    func close()
}
