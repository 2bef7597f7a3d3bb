#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <x264.h>

#include "h264.h"
#include "lazy.h"

struct hc_encoder {
    x264_t *x264;
    int columns, rows;
    int64_t frame_number;
    uint8_t block_flags[];
};

hc_encoder *hc_encoder_new(int width, int height, int threads) {
    x264_param_t settings;
    if (!load(LIB_X264) || DL(x264_param_default_preset)(&settings, "ultrafast", "zerolatency")) return NULL;
    settings.i_log_level = X264_LOG_NONE;
    settings.i_width = width;
    settings.i_height = height;
    settings.i_threads = threads;
    settings.i_fps_num = 60;
    settings.i_keyint_max = X264_KEYINT_MAX_INFINITE;
    settings.analyse.b_mb_info = 1;
    /* The caller picks each frame's quantiser, since x264's own rate control analyses every picture a second time.
     * In this mode the two factors only set the range that may be picked: 20 steps either side of the constant. */
    settings.rc.i_rc_method = X264_RC_CQP;
    settings.rc.i_qp_constant = 31;
    settings.rc.f_ip_factor = settings.rc.f_pb_factor = 10;
    /* sRGB, converted with BT.601's matrix as libyuv does. */
    settings.vui.i_colorprim = 1;
    settings.vui.i_transfer = 13;
    settings.vui.i_colmatrix = 6;
    if (DL(x264_param_apply_profile)(&settings, "baseline")) return NULL;

    int columns = (width + 15) / 16, rows = (height + 15) / 16;
    hc_encoder *encoder = calloc(1, sizeof *encoder + (size_t)columns * rows);
    if (!encoder) return NULL;
    *encoder = (hc_encoder){DL(x264_encoder_open)(&settings), columns, rows};
    return encoder->x264 ? encoder : (free(encoder), NULL);
}

void hc_encoder_free(hc_encoder *encoder) {
    DL(x264_encoder_close)(encoder->x264);
    free(encoder);
}

/* Tells x264 which macroblocks it can skip without looking. */
static uint8_t *mark_unchanged(hc_encoder *encoder, const hc_rect *changes, int count) {
    memset(encoder->block_flags, X264_MBINFO_CONSTANT, (size_t)encoder->columns * encoder->rows);
    for (const hc_rect *area = changes; area < changes + count; area++)
        for (int row = area->y / 16; row * 16 < area->y + area->height && row < encoder->rows; row++)
            for (int column = area->x / 16; column * 16 < area->x + area->width && column < encoder->columns; column++)
                encoder->block_flags[row * encoder->columns + column] = 0;
    return encoder->block_flags;
}

const uint8_t *hc_encode(hc_encoder *encoder, const hc_picture *picture, const hc_rect *changes, int change_count,
                         int qp, bool is_keyframe, size_t *size) {
    x264_picture_t input, output;
    DL(x264_picture_init)(&input);
    input.i_type = is_keyframe ? X264_TYPE_IDR : X264_TYPE_AUTO;
    input.i_qpplus1 = qp + 1;
    input.i_pts = encoder->frame_number++;
    input.img.i_csp = X264_CSP_I420;
    input.img.i_plane = 3;
    memcpy(input.img.plane, picture->planes, sizeof picture->planes);
    memcpy(input.img.i_stride, picture->strides, sizeof picture->strides);
    if (changes) input.prop.mb_info = mark_unchanged(encoder, changes, change_count);

    x264_nal_t *units;
    int count, total = DL(x264_encoder_encode)(encoder->x264, &units, &count, &input, &output);
    if (total <= 0) return NULL;
    *size = total;
    return units[0].p_payload; /* x264 lays the units end to end */
}
