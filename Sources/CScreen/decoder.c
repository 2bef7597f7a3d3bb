#include <libavcodec/avcodec.h>
#include <stdatomic.h>

#include "codecs.h"
#include "lazy.h"

struct hc_decoder {
    AVCodecContext *context;
    AVPacket *packet;
    AVFrame *newest, *good;
    /* The frame that is not whole yet, and how many of its rows the threads have finished. */
    const AVFrame *_Atomic begun;
    atomic_int rows;
};

static bool is_usable(const AVFrame *frame) {
    return frame->format == AV_PIX_FMT_YUV420P || frame->format == AV_PIX_FMT_YUVJ420P;
}

static hc_picture picture_of(const AVFrame *frame) {
    return (hc_picture){frame->width & ~1,
                        frame->height & ~1,
                        {frame->data[0], frame->data[1], frame->data[2]},
                        {frame->linesize[0], frame->linesize[1], frame->linesize[2]},
                        frame->colorspace == AVCOL_SPC_BT709,
                        frame->color_range == AVCOL_RANGE_JPEG};
}

static void note_rows(AVCodecContext *context, const AVFrame *frame, int offsets[], int top, int type, int rows) {
    hc_decoder *decoder = context->opaque;
    decoder->begun = frame;
    if (rows > 0) decoder->rows += rows;
}

hc_decoder *hc_decoder_new(bool is_vp8, int threads) {
    if (!load(LIB_AVCODEC) || !hc_picture_start()) return NULL;
    const AVCodec *codec = DL(avcodec_find_decoder)(is_vp8 ? AV_CODEC_ID_VP8 : AV_CODEC_ID_H264);
    hc_decoder *decoder = codec ? malloc(sizeof *decoder) : NULL;
    if (!decoder) return NULL;
    AVCodecContext *context = DL(avcodec_alloc_context3)(codec);
    *decoder = (hc_decoder){context, DL(av_packet_alloc)(), DL(av_frame_alloc)(), DL(av_frame_alloc)()};
    if (!context || !decoder->packet || !decoder->newest || !decoder->good) return hc_decoder_free(decoder), NULL;
    /* Giving each thread a frame of its own would hold pictures back. */
    context->thread_type = FF_THREAD_SLICE;
    context->thread_count = threads;
    context->opaque = decoder;
    if (!is_vp8) context->draw_horiz_band = note_rows;
    context->flags2 |= AV_CODEC_FLAG2_CHUNKS;
    /* Or it would conceal the slices that are still to come, after each one. */
    context->error_concealment = 0;
    context->flags |= AV_CODEC_FLAG_LOW_DELAY;
    context->err_recognition = AV_EF_EXPLODE;
    context->max_pixels = 8192 * 8192;
    context->log_level_offset = AV_LOG_TRACE;
    return DL(avcodec_open2)(context, codec, NULL) == 0 ? decoder : (hc_decoder_free(decoder), NULL);
}

void hc_decoder_free(hc_decoder *decoder) {
    DL(avcodec_free_context)(&decoder->context);
    DL(av_packet_free)(&decoder->packet);
    DL(av_frame_free)(&decoder->newest);
    DL(av_frame_free)(&decoder->good);
    free(decoder);
}

hc_decoding hc_decode(hc_decoder *decoder, const uint8_t *bytes, size_t size) {
    /* libavcodec copies a packet that it does not own, and pads the copy. */
    decoder->packet->data = (uint8_t *)bytes;
    decoder->packet->size = (int)size;
    decoder->begun = NULL;
    AVFrame *frame = decoder->newest;
    if (size == 0 || DL(avcodec_send_packet)(decoder->context, decoder->packet)) return HC_FRAME_DAMAGED;
    int error = DL(avcodec_receive_frame)(decoder->context, frame);
    if (error == AVERROR(EAGAIN)) return HC_FRAME_UNFINISHED;
    /* Among threads, a slice that is cut short or missing shows only in the rows. */
    bool lacks_rows = atomic_exchange(&decoder->rows, 0) < frame->height && decoder->context->draw_horiz_band;
    /* Without concealment, every frame of several slices may have this flag. */
    int faults = frame->decode_error_flags & ~FF_DECODE_ERROR_DECODE_SLICES;
    if (error || lacks_rows || faults || frame->flags & AV_FRAME_FLAG_CORRUPT || !is_usable(frame))
        return HC_FRAME_DAMAGED;
    decoder->newest = decoder->good;
    decoder->good = frame;
    return HC_FRAME_WHOLE;
}

void hc_decoder_reset(hc_decoder *decoder) {
    DL(avcodec_flush_buffers)(decoder->context);
    decoder->rows = 0;
}

hc_picture hc_decoder_picture(const hc_decoder *decoder) { return picture_of(decoder->good); }

int hc_decoder_beginning(const hc_decoder *decoder, hc_picture *picture) {
    if (!decoder->begun || !is_usable(decoder->begun)) return 0;
    *picture = picture_of(decoder->begun);
    /* Until a frame is finished, its size is in whole macroblocks. */
    picture->width = decoder->context->width & ~1, picture->height = decoder->context->height & ~1;
    /* The next slice's deblocking may still change the last row of macroblocks. */
    return decoder->rows > 16 ? decoder->rows - 16 : 0;
}
