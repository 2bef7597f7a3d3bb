#include <libavcodec/avcodec.h>

#include "h264.h"
#include "lazy.h"

struct hc_decoder {
    AVCodecContext *context;
    AVPacket *packet;
    AVFrame *newest, *good;
};

hc_decoder *hc_decoder_new(int threads) {
    if (!load(LIB_AVCODEC)) return NULL;
    const AVCodec *codec = DL(avcodec_find_decoder)(AV_CODEC_ID_H264);
    hc_decoder *decoder = codec ? malloc(sizeof *decoder) : NULL;
    if (!decoder) return NULL;
    AVCodecContext *context = DL(avcodec_alloc_context3)(codec);
    *decoder = (hc_decoder){context, DL(av_packet_alloc)(), DL(av_frame_alloc)(), DL(av_frame_alloc)()};
    if (!context || !decoder->packet || !decoder->newest || !decoder->good) return hc_decoder_free(decoder), NULL;
    /* Threads share the slices of one frame. Giving each a frame of its own would hold pictures back. */
    context->thread_type = FF_THREAD_SLICE;
    context->thread_count = threads;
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

bool hc_decode(hc_decoder *decoder, const uint8_t *bytes, size_t size) {
    /* libavcodec copies a packet that it does not own, and pads the copy. */
    decoder->packet->data = (uint8_t *)bytes;
    decoder->packet->size = (int)size;
    AVFrame *frame = decoder->newest;
    if (size == 0 || DL(avcodec_send_packet)(decoder->context, decoder->packet) ||
        DL(avcodec_receive_frame)(decoder->context, frame))
        return false;
    if (frame->decode_error_flags || frame->flags & AV_FRAME_FLAG_CORRUPT) return false;
    if (frame->format != AV_PIX_FMT_YUV420P && frame->format != AV_PIX_FMT_YUVJ420P) return false;
    decoder->newest = decoder->good;
    decoder->good = frame;
    return true;
}

hc_picture hc_decoder_picture(const hc_decoder *decoder) {
    const AVFrame *frame = decoder->good;
    return (hc_picture){frame->width,
                        frame->height,
                        {frame->data[0], frame->data[1], frame->data[2]},
                        {frame->linesize[0], frame->linesize[1], frame->linesize[2]},
                        frame->colorspace == AVCOL_SPC_BT709,
                        frame->color_range == AVCOL_RANGE_JPEG};
}
