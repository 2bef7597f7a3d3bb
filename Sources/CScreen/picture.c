#include "picture.h"

#include <libyuv/convert.h>
#include <libyuv/convert_argb.h>
#include <libyuv/scale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "lazy.h"

#define PLANES(picture) \
    (picture)->planes[0], (picture)->strides[0], (picture)->planes[1], (picture)->strides[1], (picture)->planes[2], \
        (picture)->strides[2]

bool hc_picture_start(void) { return load(LIB_YUV); }

size_t hc_picture_size(const hc_picture *picture) {
    return (size_t)picture->height * (picture->strides[0] + picture->strides[1]);
}

bool hc_picture_resize(hc_picture *picture, int width, int height) {
    if (width == picture->width && height == picture->height) return picture->planes[0] != NULL;
    free(picture->planes[0]);
    int luma = (width + 3) & ~3, chroma = (width / 2 + 3) & ~3;
    *picture = (hc_picture){width, height, .strides = {luma, chroma, chroma}};
    uint8_t *bytes = width > 0 && height > 0 ? malloc(hc_picture_size(picture)) : NULL;
    if (!bytes) return *picture = (hc_picture){0}, false;
    picture->planes[0] = bytes;
    picture->planes[1] = bytes + (size_t)luma * height;
    picture->planes[2] = picture->planes[1] + (size_t)chroma * height / 2;
    memset(picture->planes[0], 16, (size_t)luma * height); /* black */
    memset(picture->planes[1], 128, (size_t)chroma * height);
    return true;
}

static hc_picture part_of(const hc_picture *picture, hc_rect area) {
    hc_picture part = *picture;
    part.width = area.width, part.height = area.height;
    for (int plane = 0; plane < 3; plane++) {
        int shift = plane > 0;
        part.planes[plane] += (size_t)(area.y >> shift) * part.strides[plane] + (area.x >> shift);
    }
    return part;
}

static void copy_area(hc_picture *copy, const hc_picture *picture, hc_rect area) {
    hc_picture from = part_of(picture, area), to = part_of(copy, area);
    DL(I420Copy)(PLANES(&from), PLANES(&to), area.width, area.height);
}

/* libdispatch comes with Swift, but its header is not on the path of C targets. A null queue lets it choose. */
void dispatch_apply_f(size_t count, void *queue, void *context, void (*work)(void *context, size_t index));

typedef struct {
    hc_rect area;
    hc_strip_work *work;
    void *context;
} strip_job;

enum { STRIP_ROWS = 64 };

static void work_on_strip(void *context, size_t index) {
    const strip_job *job = context;
    int top = (int)index * STRIP_ROWS;
    hc_rect strip = {job->area.x, job->area.y + top, job->area.width, MIN(STRIP_ROWS, job->area.height - top)};
    job->work(job->context, strip);
}

void hc_in_strips(hc_rect area, hc_strip_work *work, void *context) {
    /* Less than this is done before another thread has woken. */
    enum { FEWEST_PIXELS = 400000 };
    if (area.height <= 0) return;
    if (area.width * area.height < FEWEST_PIXELS) return work(context, area);
    dispatch_apply_f((area.height + STRIP_ROWS - 1) / STRIP_ROWS, NULL, &(strip_job){area, work, context},
                     work_on_strip);
}

typedef struct {
    hc_picture *picture;
    const uint8_t *pixels;
    int top, stride;
} filling;

static void fill_strip(void *context, hc_rect strip) {
    const filling *job = context;
    hc_picture part = part_of(job->picture, strip);
    const uint8_t *pixels = job->pixels + (ptrdiff_t)(strip.y - job->top) * job->stride;
    DL(ARGBToI420)(pixels, job->stride, PLANES(&part), strip.width, strip.height);
}

void hc_picture_fill(hc_picture *picture, hc_rect area, const uint8_t *pixels, int stride) {
    hc_in_strips(area, fill_strip, &(filling){picture, pixels, area.y, stride});
}

/* The columns of tiles in which two pictures are known to differ. It is empty while `last` is 0. */
typedef struct {
    int first, last;
} tile_span;

/* Widens a span to the differences of two rows. It compares only what lies outside it. */
static void widen(tile_span *span, const uint8_t *a, const uint8_t *b, int width, int tile) {
    int start = MIN(span->first * tile, width);
    if (memcmp(a, b, start)) {
        for (start = 0; !memcmp(a + start, b + start, MIN(tile, width - start));) start += tile;
        span->first = start / tile;
        span->last = MAX(span->last, span->first + 1);
    }
    int end = span->last * tile;
    if (span->last && end < width && memcmp(a + end, b + end, width - end)) {
        for (end = (width - 1) / tile * tile; !memcmp(a + end, b + end, MIN(tile, width - end));) end -= tile;
        span->last = end / tile + 1;
    }
}

hc_rect hc_picture_follow(hc_picture *copy, const hc_picture *picture, int top, int rows) {
    enum { TILE = 32 };
    tile_span span = {(picture->width + TILE - 1) / TILE, 0};
    for (int plane = 0; plane < 3; plane++)
        for (int shift = plane > 0, y = top >> shift; y < (top + rows) >> shift; y++)
            widen(&span, copy->planes[plane] + (size_t)y * copy->strides[plane],
                  picture->planes[plane] + (size_t)y * picture->strides[plane], picture->width >> shift, TILE >> shift);
    if (!span.last) return (hc_rect){0};
    hc_rect area = {span.first * TILE, top, MIN(span.last * TILE, picture->width) - span.first * TILE, rows};
    copy_area(copy, picture, area);
    return area;
}

bool hc_picture_copy(hc_picture *copy, const hc_picture *picture) {
    hc_rect whole = {0, 0, picture->width, picture->height};
    if (!hc_picture_resize(copy, whole.width, whole.height)) return false;
    if (!picture->is_bt709 && !picture->is_full_range) return copy_area(copy, picture, whole), true;
    uint8_t *pixels = malloc((size_t)whole.width * whole.height * 4);
    if (!pixels) return false;
    hc_picture_draw_area(picture, whole, pixels, whole.width * 4);
    hc_picture_fill(copy, whole, pixels, whole.width * 4);
    free(pixels);
    return true;
}

void hc_picture_draw_area(const hc_picture *picture, hc_rect area, uint8_t *pixels, int stride) {
    const struct YuvConstants *matrix = picture->is_bt709
                                            ? (picture->is_full_range ? DL(kYuvF709Constants) : DL(kYuvH709Constants))
                                            : (picture->is_full_range ? DL(kYuvJPEGConstants) : DL(kYuvI601Constants));
    hc_picture part = part_of(picture, area);
    DL(I420ToARGBMatrix)
    (PLANES(&part), pixels + (size_t)area.y * stride + area.x * 4, stride, matrix, area.width, area.height);
}

void hc_picture_draw(const hc_picture *picture, hc_picture *scratch, uint8_t *pixels, int stride, int width,
                     int height) {
    if (width != picture->width || height != picture->height) {
        if (!hc_picture_resize(scratch, width, height)) return;
        DL(I420Scale)(PLANES(picture), picture->width, picture->height, PLANES(scratch), width, height, kFilterBox);
        scratch->is_bt709 = picture->is_bt709, scratch->is_full_range = picture->is_full_range;
        picture = scratch;
    }
    hc_picture_draw_area(picture, (hc_rect){0, 0, width, height}, pixels, stride);
}

void hc_mark_changes(uint8_t *blocks, int columns, int rows, const hc_rect *changes, int count, uint8_t mark) {
    for (const hc_rect *area = changes; area < changes + count; area++)
        for (int row = area->y / 16; row * 16 < area->y + area->height && row < rows; row++)
            for (int column = area->x / 16; column * 16 < area->x + area->width && column < columns; column++)
                blocks[row * columns + column] = mark;
}
