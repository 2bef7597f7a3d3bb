#include "picture.h"

#include <libyuv/convert.h>
#include <libyuv/convert_argb.h>
#include <libyuv/scale.h>
#include <stdlib.h>
#include <string.h>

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

void hc_picture_fill(hc_picture *picture, hc_rect area, const uint8_t *pixels, int stride) {
    hc_picture part = *picture;
    for (int plane = 0; plane < 3; plane++) {
        int shift = plane > 0;
        part.planes[plane] += (size_t)(area.y >> shift) * part.strides[plane] + (area.x >> shift);
    }
    DL(ARGBToI420)(pixels, stride, PLANES(&part), area.width, area.height);
}

void hc_picture_draw(const hc_picture *picture, hc_picture *scratch, uint8_t *pixels, int stride, int width,
                     int height) {
    const struct YuvConstants *matrix = picture->is_bt709
                                            ? (picture->is_full_range ? DL(kYuvF709Constants) : DL(kYuvH709Constants))
                                            : (picture->is_full_range ? DL(kYuvJPEGConstants) : DL(kYuvI601Constants));
    if (width != picture->width || height != picture->height) {
        if (!hc_picture_resize(scratch, width, height)) return;
        DL(I420Scale)(PLANES(picture), picture->width, picture->height, PLANES(scratch), width, height, kFilterBox);
        picture = scratch;
    }
    DL(I420ToARGBMatrix)(PLANES(picture), pixels, stride, matrix, width, height);
}
