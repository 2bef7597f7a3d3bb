import CScreen
import HearthBase

/// The DTLS handshake of one connection, and then its SRTP. It owns both C handles and opens no socket.
final class SecureChannel {
    /// The spare capacity with which a packet can be encrypted without being copied.
    static let room = Int(HC_SRTP_ROOM)

    private static let fingerprint: [UInt8]? = {
        var digest = [UInt8](repeating: 0, count: 32)
        return hc_secure_start(&digest) ? digest : nil
    }()

    private(set) var isClosed = false
    private let dtls: OpaquePointer
    private var srtp: OpaquePointer?
    private let peerFingerprint: [UInt8]

    /// The SHA-256 of this process's certificate. The first call loads libsrtp and makes the certificate.
    static func localFingerprint() throws -> [UInt8] {
        guard let fingerprint else {
            throw Failure(.system, "WebRTC needs libsrtp.", hint: "Install libsrtp2-1.")
        }
        return fingerprint
    }

    init(isClient: Bool, peerFingerprint: [UInt8]) throws {
        _ = try Self.localFingerprint()
        guard let dtls = hc_dtls_new(isClient) else { throw Failure(.system, "OpenSSL cannot start a DTLS session.") }
        self.dtls = dtls
        self.peerFingerprint = peerFingerprint
    }

    deinit {
        hc_dtls_free(dtls)
        if let srtp { hc_srtp_free(srtp) }
    }

    var isOpen: Bool { srtp != nil && !isClosed }

    /// Takes a DTLS datagram, or none to start or repeat the handshake, and returns the datagram to send.
    func advance(with datagram: [UInt8] = []) -> [UInt8]? {
        guard !isClosed else { return nil }
        let state = hc_dtls_advance(dtls, datagram, datagram.count)
        if state == HC_DTLS_OPEN, srtp == nil { srtp = hc_srtp_new(dtls, peerFingerprint) }
        isClosed = state == HC_DTLS_CLOSED || (state == HC_DTLS_OPEN && srtp == nil)
        return output()
    }

    /// Returns the goodbye to send.
    func close() -> [UInt8]? {
        if isOpen { hc_dtls_say_goodbye(dtls) }
        isClosed = true
        return output()
    }

    func encrypt(_ packet: consuming [UInt8], isControl: Bool) -> [UInt8]? {
        guard let srtp, !isClosed else { return nil }
        let size = packet.count
        packet += repeatElement(0, count: Self.room)
        let newSize = hc_srtp_protect(srtp, &packet, size, isControl)
        packet.removeLast(packet.count - newSize)
        return newSize > 0 ? packet : nil
    }

    /// Nil for a packet that is forged or was seen before.
    func decrypt(_ packet: consuming [UInt8], isControl: Bool) -> [UInt8]? {
        guard let srtp, !isClosed else { return nil }
        let size = packet.count
        let newSize = hc_srtp_unprotect(srtp, &packet, size, isControl)
        packet.removeLast(size - newSize)
        return newSize > 0 ? packet : nil
    }

    private func output() -> [UInt8]? {
        let datagram = [UInt8](unsafeUninitializedCapacity: 4096) { $1 = hc_dtls_output(dtls, $0.baseAddress, 4096) }
        return datagram.isEmpty ? nil : datagram
    }
}
