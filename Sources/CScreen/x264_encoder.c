#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <x264.h>

#include "codecs.h"
#include "lazy.h"

/* x264 puts each unit's length before it. */
enum { LENGTH_SIZE = 4 };

struct hc_x264 {
    x264_t *x264;
    int columns, rows;
    int64_t frame_number;
    /* Where the current frame's units go. */
    hc_unit_handler *handle;
    void *context;
    /* For one unit, if they are handed over as they are made. */
    bool hands_over_early, has_failed;
    uint8_t *unit;
    size_t capacity;
    uint8_t block_flags[];
};

static void hand_over(x264_t *x264, x264_nal_t *unit, void *opaque) {
    hc_x264 *encoder = opaque;
    size_t needed = (size_t)unit->i_payload * 3 / 2 + 5 + 64; /* as x264.h demands */
    if (needed > encoder->capacity) {
        free(encoder->unit);
        encoder->unit = malloc(2 * needed);
        encoder->capacity = encoder->unit ? 2 * needed : 0;
    }
    if ((encoder->has_failed |= !encoder->unit)) return;
    DL(x264_nal_encode)(x264, encoder->unit, unit);
    bool has_more_slices = unit->i_type == NAL_SLICE && unit->i_last_mb < encoder->columns * encoder->rows - 1;
    encoder->handle(encoder->context, unit->p_payload + LENGTH_SIZE, unit->i_payload - LENGTH_SIZE, has_more_slices);
}

hc_x264 *hc_x264_new(int width, int height, int threads, int slices) {
    x264_param_t settings;
    if (!load(LIB_X264) || DL(x264_param_default_preset)(&settings, "ultrafast", "zerolatency")) return NULL;
    settings.i_log_level = X264_LOG_NONE;
    settings.i_width = width;
    settings.i_height = height;
    settings.i_threads = threads;
    settings.b_annexb = 0;
    /* Several threads finish their slices together, and in any order. */
    if (threads == 1) settings.i_slice_count = slices, settings.nalu_process = hand_over;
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
    hc_x264 *encoder = calloc(1, sizeof *encoder + (size_t)columns * rows);
    if (!encoder) return NULL;
    *encoder = (hc_x264){DL(x264_encoder_open)(&settings), columns, rows, .hands_over_early = threads == 1};
    return encoder->x264 ? encoder : (free(encoder), NULL);
}

void hc_x264_free(hc_x264 *encoder) {
    DL(x264_encoder_close)(encoder->x264);
    free(encoder->unit);
    free(encoder);
}

/* Tells x264 which macroblocks it can skip without looking. */
static uint8_t *mark_unchanged(hc_x264 *encoder, const hc_rect *changes, int count) {
    memset(encoder->block_flags, X264_MBINFO_CONSTANT, (size_t)encoder->columns * encoder->rows);
    hc_mark_changes(encoder->block_flags, encoder->columns, encoder->rows, changes, count, 0);
    return encoder->block_flags;
}

bool hc_x264_encode(hc_x264 *encoder, const hc_picture *picture, const hc_rect *changes, int change_count, int qp,
                    bool is_keyframe, hc_unit_handler *handle, void *context) {
    encoder->handle = handle, encoder->context = context;
    x264_picture_t input, output;
    DL(x264_picture_init)(&input);
    input.i_type = is_keyframe ? X264_TYPE_IDR : X264_TYPE_AUTO;
    input.opaque = encoder;
    input.i_qpplus1 = qp + 1;
    input.i_pts = encoder->frame_number++;
    input.img.i_csp = X264_CSP_I420;
    input.img.i_plane = 3;
    memcpy(input.img.plane, picture->planes, sizeof picture->planes);
    memcpy(input.img.i_stride, picture->strides, sizeof picture->strides);
    if (changes) input.prop.mb_info = mark_unchanged(encoder, changes, change_count);

    x264_nal_t *units;
    int count, total = DL(x264_encoder_encode)(encoder->x264, &units, &count, &input, &output);
    if (total <= 0 || encoder->has_failed) return false;
    for (int i = 0; i < count && !encoder->hands_over_early; i++)
        handle(context, units[i].p_payload + LENGTH_SIZE, units[i].i_payload - LENGTH_SIZE, false);
    return true;
}
