/* DTLS from OpenSSL and SRTP from libsrtp, joined as RFC 5764 says. No function here touches the network. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Loads libsrtp and makes this process's certificate, whose SHA-256 it writes. Call it once, first. */
bool hc_secure_start(uint8_t fingerprint[32]);

typedef struct hc_dtls hc_dtls;
typedef struct hc_srtp hc_srtp;
typedef enum { HC_DTLS_HANDSHAKING, HC_DTLS_OPEN, HC_DTLS_CLOSED } hc_dtls_state;

hc_dtls *hc_dtls_new(bool is_client);
void hc_dtls_free(hc_dtls *);
/* Takes a datagram, or none to start the handshake or repeat a lost part of it. */
hc_dtls_state hc_dtls_advance(hc_dtls *, const uint8_t *datagram, size_t size);
void hc_dtls_say_goodbye(hc_dtls *);
/* Moves what is waiting to be sent into `datagram`, and returns its size. */
size_t hc_dtls_output(hc_dtls *, uint8_t *datagram, size_t capacity);

/* Derives the keys of an open session. NULL unless the peer's certificate has this SHA-256. */
hc_srtp *hc_srtp_new(hc_dtls *, const uint8_t peer_fingerprint[32]);
void hc_srtp_free(hc_srtp *);

/* Protecting needs this much room after the packet. */
enum { HC_SRTP_ROOM = 148 };
/* Both work in place, and return the new size, or 0 for a packet that is forged, repeated or malformed. */
size_t hc_srtp_protect(hc_srtp *, uint8_t *packet, size_t size, bool is_control);
size_t hc_srtp_unprotect(hc_srtp *, uint8_t *packet, size_t size, bool is_control);
