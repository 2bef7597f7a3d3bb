/* H.264 with no delay: x264 takes a picture and returns its frame, and libavcodec does the reverse. */
#pragma once
#include "picture.h"

typedef struct hc_encoder hc_encoder;
typedef struct hc_decoder hc_decoder;

/* NULL if x264 is not installed or refuses the size. */
hc_encoder *hc_encoder_new(int width, int height, int threads);
void hc_encoder_free(hc_encoder *);

/* Encodes at quantiser `qp`, looking only at `changes` unless that is NULL. Returns a byte stream that lasts until
 * the next call, or NULL. */
const uint8_t *hc_encode(hc_encoder *, const hc_picture *, const hc_rect *changes, int change_count, int qp,
                         bool is_keyframe, size_t *size);

/* NULL if libavcodec is not installed. */
hc_decoder *hc_decoder_new(int threads);
void hc_decoder_free(hc_decoder *);

/* Decodes one frame of a byte stream. False if it is damaged or not in 8-bit 4:2:0; the last good picture stays. */
bool hc_decode(hc_decoder *, const uint8_t *bytes, size_t size);
/* The last good picture, which lasts until the next hc_decode. Its width is 0 before the first. */
hc_picture hc_decoder_picture(const hc_decoder *);
