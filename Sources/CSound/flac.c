#include "flac.h"

#include <FLAC/stream_decoder.h>
#include <FLAC/stream_encoder.h>
#include <stdlib.h>
#include <string.h>

#include "lazy.h"
#include "samples.h"

struct hc_flac_encoder {
    FLAC__StreamEncoder *library;
    int channels, bits;
    hc_flac_output output;
    void *owner;
};

static FLAC__StreamEncoderWriteStatus pass_on(const FLAC__StreamEncoder *library, const FLAC__byte *bytes, size_t count,
                                              uint32_t frames, uint32_t number, void *context) {
    hc_flac_encoder *encoder = context;
    if (encoder->output) encoder->output(encoder->owner, bytes, count, frames);
    return FLAC__STREAM_ENCODER_WRITE_STATUS_OK;
}

hc_flac_encoder *hc_flac_encoder_new(int rate, int channels, int bits, int block_frames, hc_flac_output output,
                                     void *owner) {
    if (!load(LIB_FLAC)) return NULL;
    FLAC__StreamEncoder *library = DL(FLAC__stream_encoder_new)();
    hc_flac_encoder *encoder = malloc(sizeof *encoder);
    if (!library || !encoder) abort();
    *encoder = (hc_flac_encoder){library, channels, bits, output, owner};
    DL(FLAC__stream_encoder_set_sample_rate)(library, rate);
    DL(FLAC__stream_encoder_set_channels)(library, channels);
    DL(FLAC__stream_encoder_set_bits_per_sample)(library, bits);
    /* Otherwise an unusual rate is refused. */
    DL(FLAC__stream_encoder_set_streamable_subset)(library, false);
    DL(FLAC__stream_encoder_set_compression_level)(library, 3);
    DL(FLAC__stream_encoder_set_blocksize)(library, block_frames);
    if (DL(FLAC__stream_encoder_init_stream)(library, pass_on, NULL, NULL, NULL, encoder) ==
        FLAC__STREAM_ENCODER_INIT_STATUS_OK)
        return encoder;
    hc_flac_encoder_free(encoder);
    return NULL;
}

void hc_flac_encoder_free(hc_flac_encoder *encoder) {
    encoder->output = NULL;
    DL(FLAC__stream_encoder_delete)(encoder->library);
    free(encoder);
}

void hc_flac_encode(hc_flac_encoder *encoder, const float *samples, size_t frames) {
    enum { STRETCH = 1024 };
    FLAC__int32 levels[STRETCH * FLAC__MAX_CHANNELS];
    while (frames > 0) {
        size_t taken = frames < STRETCH ? frames : STRETCH;
        for (size_t i = 0; i < taken * encoder->channels; i++) levels[i] = hc_quantise(*samples++, encoder->bits);
        DL(FLAC__stream_encoder_process_interleaved)(encoder->library, levels, taken);
        frames -= taken;
    }
}

struct hc_flac_decoder {
    FLAC__StreamDecoder *library;
    const uint8_t *input;
    size_t input_count;
    float *stereo;
    size_t frames, capacity;
    bool is_damaged;
};

static FLAC__StreamDecoderReadStatus give_input(const FLAC__StreamDecoder *library, FLAC__byte *buffer, size_t *count,
                                                void *context) {
    hc_flac_decoder *decoder = context;
    if (*count > decoder->input_count) *count = decoder->input_count;
    if (*count == 0) return FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
    memcpy(buffer, decoder->input, *count);
    decoder->input += *count;
    decoder->input_count -= *count;
    return FLAC__STREAM_DECODER_READ_STATUS_CONTINUE;
}

static FLAC__StreamDecoderWriteStatus take_frame(const FLAC__StreamDecoder *library, const FLAC__Frame *frame,
                                                 const FLAC__int32 *const *channels, void *context) {
    hc_flac_decoder *decoder = context;
    if (frame->header.blocksize > decoder->capacity - decoder->frames) {
        decoder->is_damaged = true;
        return FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
    }
    float scale = 1.0f / (1LL << (frame->header.bits_per_sample - 1));
    const FLAC__int32 *left = channels[0], *right = channels[frame->header.channels > 1];
    for (uint32_t i = 0; i < frame->header.blocksize; i++, decoder->frames++) {
        decoder->stereo[2 * decoder->frames] = left[i] * scale;
        decoder->stereo[2 * decoder->frames + 1] = right[i] * scale;
    }
    return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
}

static void note_damage(const FLAC__StreamDecoder *library, FLAC__StreamDecoderErrorStatus status, void *context) {
    ((hc_flac_decoder *)context)->is_damaged = true;
}

hc_flac_decoder *hc_flac_decoder_new(const uint8_t *header, size_t count) {
    if (!load(LIB_FLAC)) return NULL;
    FLAC__StreamDecoder *library = DL(FLAC__stream_decoder_new)();
    hc_flac_decoder *decoder = malloc(sizeof *decoder);
    if (!library || !decoder) abort();
    *decoder = (hc_flac_decoder){.library = library, .input = header, .input_count = count};
    DL(FLAC__stream_decoder_init_stream)
    (library, give_input, NULL, NULL, NULL, NULL, take_frame, NULL, note_damage, decoder);
    if (DL(FLAC__stream_decoder_process_until_end_of_metadata)(library) && !decoder->is_damaged) return decoder;
    hc_flac_decoder_free(decoder);
    return NULL;
}

void hc_flac_decoder_free(hc_flac_decoder *decoder) {
    DL(FLAC__stream_decoder_delete)(decoder->library);
    free(decoder);
}

size_t hc_flac_decode(hc_flac_decoder *decoder, const uint8_t *bytes, size_t count, float *stereo, size_t capacity) {
    *decoder = (hc_flac_decoder){decoder->library, bytes, count, stereo, .capacity = capacity};
    DL(FLAC__stream_decoder_flush)(decoder->library);
    DL(FLAC__stream_decoder_process_until_end_of_stream)(decoder->library);
    return decoder->is_damaged ? 0 : decoder->frames;
}
