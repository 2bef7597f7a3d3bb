import CSSL
import HearthBase

/// An X.509 certificate and its private key. It owns OpenSSL's handles, and never changes them once it is made.
package final class Certificate: @unchecked Sendable {
    /// What a new certificate says.
    package struct Contents {
        let name: String
        /// In seconds since 1970.
        let validity: ClosedRange<Int>
        /// Each one's name and value, as `x509v3_config(5)` writes them.
        let extensions: KeyValuePairs<String, String>

        package init(name: String, validity: ClosedRange<Int>, extensions: KeyValuePairs<String, String>) {
            self.name = name
            self.validity = validity
            self.extensions = extensions
        }
    }

    private let x509: OpaquePointer
    private let key: OpaquePointer

    private init(taking x509: OpaquePointer?, key: OpaquePointer?, orFailing failure: Failure) throws {
        guard let x509, let key else {
            X509_free(x509)
            EVP_PKEY_free(key)
            ERR_clear_error()
            throw failure
        }
        self.x509 = x509
        self.key = key
    }

    deinit {
        X509_free(x509)
        EVP_PKEY_free(key)
    }

    /// Reads a certificate and the key that follows it.
    package convenience init(pem: [UInt8]) throws {
        let damaged = Failure(.invalid, "It does not hold a certificate and its key.")
        let (x509, key) = pem.withUnsafeBytes { bytes in
            let input = BIO_new_mem_buf(bytes.baseAddress, Int32(clamping: bytes.count))
            defer { BIO_free(input) }
            // Without a callback, OpenSSL would ask the terminal for the password of an encrypted key.
            return input.map {
                (PEM_read_bio_X509($0, nil, nil, nil), PEM_read_bio_PrivateKey($0, nil, { _, _, _, _ in 0 }, nil))
            }
                ?? (nil, nil)
        }
        try self.init(taking: x509, key: key, orFailing: damaged)
        guard X509_check_private_key(x509, key) == 1 else { throw damaged }
    }

    /// Makes a new P-256 key, and a certificate for it that `issuer` signs, or else the key itself.
    package convenience init(_ contents: Contents, signedBy issuer: Certificate? = nil) throws {
        let failure = Failure(.system, "OpenSSL cannot make a certificate.")
        try self.init(taking: X509_new(), key: hc_new_p256_key(), orFailing: failure)
        let subject = X509_get_subject_name(x509)
        var isMade =
            X509_set_version(x509, Int(X509_VERSION_3)) == 1
            && ASN1_INTEGER_set_uint64(X509_get_serialNumber(x509), .random(in: 1 ... .max)) == 1
            && ASN1_TIME_set(X509_getm_notBefore(x509), contents.validity.lowerBound) != nil
            && ASN1_TIME_set(X509_getm_notAfter(x509), contents.validity.upperBound) != nil
            && X509_NAME_add_entry_by_txt(subject, "CN", MBSTRING_UTF8, contents.name, -1, -1, 0) == 1
            && X509_set_issuer_name(x509, issuer.map { X509_get_subject_name($0.x509) } ?? subject) == 1
            && X509_set_pubkey(x509, key) == 1
        var context = X509V3_CTX()
        X509V3_set_ctx(&context, issuer?.x509 ?? x509, x509, nil, nil, 0)
        for (name, value) in contents.extensions {
            let entry = X509V3_EXT_nconf(nil, &context, name, value)
            defer { X509_EXTENSION_free(entry) }
            isMade = isMade && entry != nil && X509_add_ext(x509, entry, -1) == 1
        }
        guard isMade, X509_sign(x509, issuer?.key ?? key, EVP_sha256()) > 0 else { throw failure }
    }

    package var der: [UInt8] { Self.written { i2d_X509_bio($0, x509) } }
    package var pem: [UInt8] { Self.written { PEM_write_bio_X509($0, x509) } }
    package var keyPEM: [UInt8] { Self.written { PEM_write_bio_PrivateKey($0, key, nil, nil, 0, nil, nil) } }

    /// Whether it is for a host name or an address.
    package func names(_ host: String) -> Bool {
        IPv4Address(host) == nil ? X509_check_host(x509, host, 0, 0, nil) == 1 : X509_check_ip_asc(x509, host, 0) == 1
    }

    /// - Parameter period: In seconds since 1970.
    package func isValid(throughout period: ClosedRange<Int>) -> Bool {
        ASN1_TIME_cmp_time_t(X509_get0_notBefore(x509), period.lowerBound) <= 0
            && ASN1_TIME_cmp_time_t(X509_get0_notAfter(x509), period.upperBound) >= 0
    }

    package func isSigned(by issuer: Certificate) -> Bool {
        defer { ERR_clear_error() }
        return X509_verify(x509, issuer.key) == 1
    }

    /// Has a server's side of a connection show it.
    func present(on ssl: OpaquePointer) -> Bool {
        SSL_use_certificate(ssl, x509) == 1 && SSL_use_PrivateKey(ssl, key) == 1
    }

    private static func written(by write: (OpaquePointer?) -> Int32) -> [UInt8] {
        let output = BIO_new(BIO_s_mem())
        defer { BIO_free(output) }
        guard output != nil, write(output) == 1 else { return [] }
        let size = BIO_ctrl_pending(output)
        return [UInt8](unsafeUninitializedCapacity: size) { buffer, count in
            BIO_read_ex(output, buffer.baseAddress, size, &count)
        }
    }
}
