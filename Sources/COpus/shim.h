#include <opus/opus.h>

// Swift cannot call a variadic function.
static inline void hc_opus_set_bit_rate(OpusEncoder *encoder, opus_int32 bits_per_second) {
    opus_encoder_ctl(encoder, OPUS_SET_BITRATE(bits_per_second));
}

static inline opus_int32 hc_opus_lookahead(OpusEncoder *encoder) {
    opus_int32 frames = 0;
    opus_encoder_ctl(encoder, OPUS_GET_LOOKAHEAD(&frames));
    return frames;
}
