import CSSL
import HearthBase

/// One side of a TLS connection, between byte buffers. It owns OpenSSL's handle, and has no socket.
struct TLSSession: ~Copyable {
    enum Side {
        case client
        case server(Certificate)
    }

    enum Reading {
        case bytes([UInt8])
        case needsInput
        case closed
    }

    private static let recordSize = 16_384

    private let ssl: OpaquePointer

    init(_ side: Side) throws(Failure) {
        ERR_clear_error()
        guard let context = SSL_CTX_new(TLS_method()) else { throw Self.setupFailure() }
        defer { SSL_CTX_free(context) }
        hc_ssl_restrict(context)
        guard let ssl = SSL_new(context) else { throw Self.setupFailure() }
        do throws(Failure) {
            try Self.attachBuffers(to: ssl)
            switch side {
            case .client:
                SSL_set_connect_state(ssl)
            case .server(let certificate):
                guard certificate.present(on: ssl) else { throw Self.setupFailure() }
                SSL_set_accept_state(ssl)
            }
        } catch {
            SSL_free(ssl)
            throw error
        }
        self.ssl = ssl
    }

    deinit { SSL_free(ssl) }

    /// Takes bytes from the peer.
    func receive(_ bytes: [UInt8]) throws(Failure) {
        var count = 0
        guard BIO_write_ex(SSL_get_rbio(ssl), bytes, bytes.count, &count) == 1 else { throw failure() }
    }

    var hasOutput: Bool { BIO_ctrl_pending(SSL_get_wbio(ssl)) > 0 }

    /// The bytes that are due to the peer.
    func takeOutput() -> [UInt8] {
        let output = SSL_get_wbio(ssl)
        let size = BIO_ctrl_pending(output)
        guard size > 0 else { return [] }
        return [UInt8](unsafeUninitializedCapacity: size) { buffer, count in
            BIO_read_ex(output, buffer.baseAddress, size, &count)
        }
    }

    /// Takes the handshake as far as the input allows. True once it is complete.
    func handshake() throws(Failure) -> Bool {
        ERR_clear_error()
        let result = SSL_do_handshake(ssl)
        if result == 1 { return true }
        guard SSL_get_error(ssl, result) == SSL_ERROR_WANT_READ else {
            throw Failure(.refused, "The TLS handshake failed: \(Self.takeReason()).")
        }
        return false
    }

    func decrypt() throws(Failure) -> Reading {
        ERR_clear_error()
        var result: Int32 = 0
        let bytes = withUnsafeTemporaryAllocation(byteCount: Self.recordSize, alignment: 1) { buffer in
            result = SSL_read(ssl, buffer.baseAddress, Int32(Self.recordSize))
            return Array(buffer.prefix(max(0, Int(result))))
        }
        switch SSL_get_error(ssl, result) {
        case SSL_ERROR_NONE: return .bytes(bytes)
        case SSL_ERROR_WANT_READ: return .needsInput
        case SSL_ERROR_ZERO_RETURN: return .closed
        default: throw failure()
        }
    }

    /// Adds the bytes to the output.
    func encrypt(_ bytes: [UInt8]) throws(Failure) {
        guard !bytes.isEmpty else { return }
        ERR_clear_error()
        var count = 0
        guard SSL_write_ex(ssl, bytes, bytes.count, &count) == 1 else { throw failure() }
    }

    private static func attachBuffers(to ssl: OpaquePointer) throws(Failure) {
        let input = BIO_new(BIO_s_mem())
        let output = BIO_new(BIO_s_mem())
        SSL_set_bio(ssl, input, output)
        guard input != nil, output != nil else { throw setupFailure() }
    }

    private func failure() -> Failure { Failure(.disconnected, "The TLS connection broke: \(Self.takeReason()).") }

    private static func setupFailure() -> Failure { Failure(.system, "Cannot set up TLS: \(takeReason()).") }

    /// Empties OpenSSL's list of errors, which belongs to the thread and so is shared with other connections.
    private static func takeReason() -> String {
        defer { ERR_clear_error() }
        return ERR_reason_error_string(ERR_peek_error()).map { String(cString: $0) } ?? "no reason is known"
    }
}
