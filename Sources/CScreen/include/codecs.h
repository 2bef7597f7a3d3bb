/* Video with no delay: x264 and libvpx take a picture and return its frame, and libavcodec does the reverse. */
#pragma once
#include "picture.h"

typedef struct hc_x264 hc_x264;
typedef struct hc_vp8 hc_vp8;
typedef struct hc_decoder hc_decoder;

/* Takes one NAL unit. `has_more_slices` is set for a slice that is no keyframe's, if others are still to be encoded. */
typedef void hc_unit_handler(void *context, const uint8_t *bytes, size_t size, bool has_more_slices);

/* NULL if x264 is not installed or refuses the size. With several threads, each has one slice. */
hc_x264 *hc_x264_new(int width, int height, int threads, int slices);
void hc_x264_free(hc_x264 *);
/* Encodes at quantiser `qp`, looking only at `changes` unless that is NULL. Every unit is handed over before it
 * returns. */
bool hc_x264_encode(hc_x264 *, const hc_picture *, const hc_rect *changes, int change_count, int qp, bool is_keyframe,
                    hc_unit_handler *, void *context);

/* NULL if libvpx refuses the size. */
hc_vp8 *hc_vp8_new(int width, int height, int threads);
void hc_vp8_free(hc_vp8 *);
/* The same, with a quantiser from 0 to 63. Returns a frame that lasts until the next call, or NULL. */
const uint8_t *hc_vp8_encode(hc_vp8 *, const hc_picture *, const hc_rect *changes, int change_count, int quantiser,
                             bool is_keyframe, size_t *size);

typedef enum { HC_FRAME_WHOLE, HC_FRAME_UNFINISHED, HC_FRAME_DAMAGED } hc_decoding;

/* NULL if libavcodec or libyuv is not installed. The threads share the slices of each frame. */
hc_decoder *hc_decoder_new(bool is_vp8, int threads);
void hc_decoder_free(hc_decoder *);
/* Decodes a frame, or some of its slices. One that is not in 8-bit 4:2:0 counts as damaged. */
hc_decoding hc_decode(hc_decoder *, const uint8_t *bytes, size_t size);
/* Drops an unfinished frame and all that frames refer to. The last good picture stays. */
void hc_decoder_reset(hc_decoder *);
/* The last good picture, which lasts until the next hc_decode. Its width is 0 before the first. */
hc_picture hc_decoder_picture(const hc_decoder *);
/* After HC_FRAME_UNFINISHED: the picture that is being decoded, and how many of its rows are finished, if any. */
int hc_decoder_beginning(const hc_decoder *, hc_picture *);
