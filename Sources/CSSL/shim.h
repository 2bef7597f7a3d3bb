// OpenSSL's TLS and certificates, and those of its macros that Swift cannot call.
// libcurl loads libssl anyway, so linking it adds nothing to a command's start.
#pragma once
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

/// Allows TLS 1.2 and later, with no renegotiation, so that writing never has to wait for a read.
static inline void hc_ssl_restrict(SSL_CTX *context) {
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    SSL_CTX_set_options(context, SSL_OP_NO_RENEGOTIATION);
}

static inline EVP_PKEY *hc_new_p256_key(void) { return EVP_PKEY_Q_keygen(NULL, NULL, "EC", "P-256"); }
