#include <stdlib.h>
#include <string.h>
#include <vpx/vp8cx.h>
#include <vpx/vpx_encoder.h>

#include "codecs.h"

struct hc_vp8 {
    vpx_codec_ctx_t vpx;
    vpx_codec_enc_cfg_t settings;
    int columns, rows;
    int64_t frame_number;
    uint8_t active_blocks[];
};

hc_vp8 *hc_vp8_new(int width, int height, int threads) {
    int columns = (width + 15) / 16, rows = (height + 15) / 16;
    hc_vp8 *encoder = calloc(1, sizeof *encoder + (size_t)columns * rows);
    if (!encoder) return NULL;
    encoder->columns = columns, encoder->rows = rows;
    vpx_codec_enc_cfg_t *settings = &encoder->settings;
    if (vpx_codec_enc_config_default(vpx_codec_vp8_cx(), settings, 0)) return free(encoder), NULL;
    settings->g_w = width;
    settings->g_h = height;
    settings->g_threads = threads;
    settings->g_timebase = (vpx_rational_t){1, 60};
    settings->g_lag_in_frames = 0;
    settings->kf_mode = VPX_KF_DISABLED;
    /* The caller picks each frame's quantiser, and leaves frames out itself. So the rate is one that is never reached.
     */
    settings->rc_end_usage = VPX_VBR;
    settings->rc_target_bitrate = 500000;
    settings->rc_dropframe_thresh = 0;
    if (vpx_codec_enc_init(&encoder->vpx, vpx_codec_vp8_cx(), settings, 0)) return free(encoder), NULL;
    vpx_codec_control(&encoder->vpx, VP8E_SET_CPUUSED, -12); /* a fixed speed, and nearly the highest */
    vpx_codec_control(&encoder->vpx, VP8E_SET_SCREEN_CONTENT_MODE, 1);
    vpx_codec_control(&encoder->vpx, VP8E_SET_STATIC_THRESHOLD, 1);
    return encoder;
}

void hc_vp8_free(hc_vp8 *encoder) {
    vpx_codec_destroy(&encoder->vpx);
    free(encoder);
}

const uint8_t *hc_vp8_encode(hc_vp8 *encoder, const hc_picture *picture, const hc_rect *changes, int change_count,
                             int quantiser, bool is_keyframe, size_t *size) {
    vpx_codec_enc_cfg_t *settings = &encoder->settings;
    /* A finer quantiser is to sharpen what has not changed as well. */
    bool looks_everywhere = !changes || is_keyframe || quantiser < (int)settings->rc_max_quantizer;
    if (quantiser != (int)settings->rc_min_quantizer || quantiser != (int)settings->rc_max_quantizer) {
        settings->rc_min_quantizer = settings->rc_max_quantizer = quantiser;
        if (vpx_codec_enc_config_set(&encoder->vpx, settings)) return NULL;
    }
    vpx_active_map_t map = {looks_everywhere ? NULL : encoder->active_blocks, encoder->rows, encoder->columns};
    memset(encoder->active_blocks, 0, (size_t)encoder->columns * encoder->rows);
    if (changes) hc_mark_changes(encoder->active_blocks, encoder->columns, encoder->rows, changes, change_count, 1);
    vpx_codec_control(&encoder->vpx, VP8E_SET_ACTIVEMAP, &map);

    vpx_image_t image;
    if (!vpx_img_wrap(&image, VPX_IMG_FMT_I420, picture->width, picture->height, 1, picture->planes[0])) return NULL;
    memcpy(image.planes, picture->planes, sizeof picture->planes);
    memcpy(image.stride, picture->strides, sizeof picture->strides);
    vpx_enc_frame_flags_t flags =
        VP8_EFLAG_NO_REF_GF | VP8_EFLAG_NO_REF_ARF | VP8_EFLAG_NO_UPD_GF | VP8_EFLAG_NO_UPD_ARF;
    if (vpx_codec_encode(&encoder->vpx, &image, encoder->frame_number++, 1, is_keyframe ? VPX_EFLAG_FORCE_KF : flags,
                         VPX_DL_REALTIME))
        return NULL;
    vpx_codec_iter_t position = NULL;
    for (const vpx_codec_cx_pkt_t *packet; (packet = vpx_codec_get_cx_data(&encoder->vpx, &position));)
        if (packet->kind == VPX_CODEC_CX_FRAME_PKT) return *size = packet->data.frame.sz, packet->data.frame.buf;
    return NULL;
}
