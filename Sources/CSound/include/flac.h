/* FLAC frame by frame, by libFLAC. Samples are interleaved floats. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct hc_flac_encoder hc_flac_encoder;

/* Gets each frame as it is finished, and before those the stream's header, in pieces of no frames. */
typedef void (*hc_flac_output)(void *owner, const uint8_t *bytes, size_t count, unsigned frames);

hc_flac_encoder *hc_flac_encoder_new(int rate, int channels, int bits, int block_frames, hc_flac_output, void *owner);
void hc_flac_encoder_free(hc_flac_encoder *);

/* A block is finished once the first frame after it has been given. */
void hc_flac_encode(hc_flac_encoder *, const float *samples, size_t frames);

typedef struct hc_flac_decoder hc_flac_decoder;

/* `header` is "fLaC" and STREAMINFO. NULL if it is not that, or libFLAC is not installed. */
hc_flac_decoder *hc_flac_decoder_new(const uint8_t *header, size_t count);
void hc_flac_decoder_free(hc_flac_decoder *);

/* Decodes whole frames to stereo, and returns how many frames of sound it wrote: 0 if they are damaged or too long. */
size_t hc_flac_decode(hc_flac_decoder *, const uint8_t *bytes, size_t count, float *stereo, size_t capacity);
