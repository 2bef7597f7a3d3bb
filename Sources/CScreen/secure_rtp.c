#include "secure_rtp.h"

#include <openssl/err.h>
#include <openssl/rand.h>
#include <openssl/ssl.h>
#include <srtp2/srtp.h>
#include <string.h>

#include "lazy.h"

_Static_assert(HC_SRTP_ROOM >= SRTP_MAX_TRAILER_LEN + 4, "room for the tag and the SRTCP index");

struct hc_dtls {
    SSL *ssl;
    BIO *input, *output;
};
struct hc_srtp {
    srtp_t outbound, inbound;
};

static SSL_CTX *context;

/* WebRTC's certificates are self-signed. hc_srtp_new compares the peer's with the fingerprint in its SDP. */
static int defer_to_fingerprint(int verified, X509_STORE_CTX *store) { return 1; }

static X509 *make_certificate(EVP_PKEY *key) {
    X509 *certificate = X509_new();
    if (!certificate) return NULL;
    uint32_t serial = 0;
    RAND_bytes((uint8_t *)&serial, sizeof serial);
    ASN1_INTEGER_set(X509_get_serialNumber(certificate), serial >> 1);
    X509_gmtime_adj(X509_getm_notBefore(certificate), -86400L);
    X509_gmtime_adj(X509_getm_notAfter(certificate), 3650 * 86400L);
    X509_NAME *name = X509_get_subject_name(certificate);
    X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, (const uint8_t *)"hearthcast", -1, -1, 0);
    X509_set_issuer_name(certificate, name);
    X509_set_pubkey(certificate, key);
    X509_sign(certificate, key, EVP_sha256());
    return certificate;
}

bool hc_secure_start(uint8_t fingerprint[32]) {
    if (!load(LIB_SRTP)) return false;
    /* A second user of libsrtp in this process, such as a GStreamer plugin, may have started it already. */
    (void)DL(srtp_init)();
    EVP_PKEY *key = EVP_PKEY_Q_keygen(NULL, NULL, "EC", "P-256");
    X509 *certificate = key ? make_certificate(key) : NULL;
    context = SSL_CTX_new(DTLS_method());
    bool ready = certificate && context && SSL_CTX_use_certificate(context, certificate) == 1 &&
                 SSL_CTX_use_PrivateKey(context, key) == 1 &&
                 SSL_CTX_set_tlsext_use_srtp(context, "SRTP_AEAD_AES_128_GCM:SRTP_AES128_CM_SHA1_80") == 0 &&
                 SSL_CTX_ctrl(context, SSL_CTRL_SET_MIN_PROTO_VERSION, DTLS1_2_VERSION, NULL) == 1 &&
                 X509_digest(certificate, EVP_sha256(), fingerprint, NULL) == 1;
    if (ready) {
        SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, defer_to_fingerprint);
        SSL_CTX_set_options(context, SSL_OP_NO_QUERY_MTU | SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION);
    }
    X509_free(certificate);
    EVP_PKEY_free(key);
    return ready;
}

/* OpenSSL waits a second before it repeats a flight, which is long on a home network. */
static unsigned next_timeout(SSL *ssl, unsigned microseconds) {
    return microseconds == 0 ? 50000 : microseconds < 1000000 ? microseconds * 2 : microseconds;
}

hc_dtls *hc_dtls_new(bool is_client) {
    hc_dtls *dtls = calloc(1, sizeof *dtls);
    if (!dtls) return NULL;
    dtls->ssl = SSL_new(context);
    dtls->input = BIO_new(BIO_s_mem());
    dtls->output = BIO_new(BIO_s_mem());
    if (dtls->ssl) SSL_set_bio(dtls->ssl, dtls->input, dtls->output);
    if (!dtls->ssl || !dtls->input || !dtls->output) return hc_dtls_free(dtls), NULL;
    SSL_ctrl(dtls->ssl, SSL_CTRL_SET_MTU, 1200, NULL);
    DTLS_set_timer_cb(dtls->ssl, next_timeout);
    (is_client ? SSL_set_connect_state : SSL_set_accept_state)(dtls->ssl);
    return dtls;
}

void hc_dtls_free(hc_dtls *dtls) {
    SSL_free(dtls->ssl);
    free(dtls);
}

hc_dtls_state hc_dtls_advance(hc_dtls *dtls, const uint8_t *datagram, size_t size) {
    ERR_clear_error();
    if (size) BIO_write(dtls->input, datagram, (int)size);
    else SSL_ctrl(dtls->ssl, DTLS_CTRL_HANDLE_TIMEOUT, 0, NULL);
    /* Reading drives the handshake and notices the peer's goodbye. No data channel is offered, so data is dropped. */
    uint8_t ignored[2048];
    int error = SSL_get_error(dtls->ssl, SSL_read(dtls->ssl, ignored, sizeof ignored));
    if (error != SSL_ERROR_NONE && error != SSL_ERROR_WANT_READ) return HC_DTLS_CLOSED;
    return SSL_is_init_finished(dtls->ssl) ? HC_DTLS_OPEN : HC_DTLS_HANDSHAKING;
}

void hc_dtls_say_goodbye(hc_dtls *dtls) { SSL_shutdown(dtls->ssl); }

size_t hc_dtls_output(hc_dtls *dtls, uint8_t *datagram, size_t capacity) {
    int size = BIO_read(dtls->output, datagram, (int)capacity);
    return size > 0 ? size : 0;
}

static srtp_t make_stream(bool is_gcm, const uint8_t *key, const uint8_t *salt, srtp_ssrc_type_t direction) {
    uint8_t joined[SRTP_AES_ICM_128_KEY_LEN_WSALT];
    memcpy(joined, key, SRTP_AES_128_KEY_LEN);
    memcpy(joined + SRTP_AES_128_KEY_LEN, salt, is_gcm ? SRTP_AEAD_SALT_LEN : SRTP_SALT_LEN);
    /* The replay window must reach back to the oldest packet that can still be repaired. */
    srtp_policy_t policy = {.ssrc.type = direction, .key = joined, .window_size = 4096};
    (is_gcm ? DL(srtp_crypto_policy_set_aes_gcm_128_16_auth) : DL(srtp_crypto_policy_set_rtp_default))(&policy.rtp);
    policy.rtcp = policy.rtp;
    srtp_t stream;
    return DL(srtp_create)(&stream, &policy) == srtp_err_status_ok ? stream : NULL;
}

hc_srtp *hc_srtp_new(hc_dtls *dtls, const uint8_t peer_fingerprint[32]) {
    X509 *peer = SSL_get0_peer_certificate(dtls->ssl);
    SRTP_PROTECTION_PROFILE *profile = SSL_get_selected_srtp_profile(dtls->ssl);
    uint8_t fingerprint[32];
    if (!peer || !profile || X509_digest(peer, EVP_sha256(), fingerprint, NULL) != 1 ||
        memcmp(fingerprint, peer_fingerprint, sizeof fingerprint))
        return NULL;

    /* The client's key, the server's key, the client's salt, the server's salt. */
    bool is_gcm = profile->id == SRTP_AEAD_AES_128_GCM;
    size_t key = SRTP_AES_128_KEY_LEN, salt = is_gcm ? SRTP_AEAD_SALT_LEN : SRTP_SALT_LEN;
    uint8_t material[2 * SRTP_AES_ICM_128_KEY_LEN_WSALT];
    static const char label[] = "EXTRACTOR-dtls_srtp";
    if (SSL_export_keying_material(dtls->ssl, material, 2 * (key + salt), label, sizeof label - 1, NULL, 0, 0) != 1)
        return NULL;

    hc_srtp *srtp = calloc(1, sizeof *srtp);
    if (!srtp) return NULL;
    int ours = SSL_is_server(dtls->ssl), theirs = !ours;
    srtp->outbound = make_stream(is_gcm, material + ours * key, material + 2 * key + ours * salt, ssrc_any_outbound);
    srtp->inbound = make_stream(is_gcm, material + theirs * key, material + 2 * key + theirs * salt, ssrc_any_inbound);
    return srtp->outbound && srtp->inbound ? srtp : (hc_srtp_free(srtp), NULL);
}

void hc_srtp_free(hc_srtp *srtp) {
    if (srtp->outbound) DL(srtp_dealloc)(srtp->outbound);
    if (srtp->inbound) DL(srtp_dealloc)(srtp->inbound);
    free(srtp);
}

size_t hc_srtp_protect(hc_srtp *srtp, uint8_t *packet, size_t size, bool is_control) {
    int length = (int)size;
    return (is_control ? DL(srtp_protect_rtcp) : DL(srtp_protect))(srtp->outbound, packet, &length) ? 0 : length;
}

size_t hc_srtp_unprotect(hc_srtp *srtp, uint8_t *packet, size_t size, bool is_control) {
    int length = (int)size;
    return (is_control ? DL(srtp_unprotect_rtcp) : DL(srtp_unprotect))(srtp->inbound, packet, &length) ? 0 : length;
}
