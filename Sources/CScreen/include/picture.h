/* Pictures in I420, converted by libyuv. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int x, y, width, height;
} hc_rect;

typedef struct {
    int width, height;
    uint8_t *planes[3];
    int strides[3];
    bool is_bt709, is_full_range;
} hc_picture;

/* Loads libyuv, which every function here and in x11.h needs. */
bool hc_picture_start(void);

/* Gives a picture of its owner's a new even size, or frees it for 0. Its planes follow each other as in GStreamer. */
bool hc_picture_resize(hc_picture *, int width, int height);
size_t hc_picture_size(const hc_picture *);

/* Fills `area`, whose edges are even, from the BGRx pixels of that area. */
void hc_picture_fill(hc_picture *, hc_rect area, const uint8_t *pixels, int stride);

/* Makes `copy` like `picture` in so many rows from `top`, and returns the area in which they differed. */
hc_rect hc_picture_follow(hc_picture *copy, const hc_picture *picture, int top, int rows);

/* Copies a whole picture, in the colours that the encoders take: BT.601 in limited range. */
bool hc_picture_copy(hc_picture *copy, const hc_picture *picture);

/* Writes one area of a picture as BGRx, at the same place in `pixels`. */
void hc_picture_draw_area(const hc_picture *, hc_rect area, uint8_t *pixels, int stride);

/* Writes a picture as BGRx at the given size. `scratch` is kept between calls, for scaling. */
void hc_picture_draw(const hc_picture *, hc_picture *scratch, uint8_t *pixels, int stride, int width, int height);

/* In a map of macroblocks, sets those that the changes touch to `mark`. */
void hc_mark_changes(uint8_t *blocks, int columns, int rows, const hc_rect *changes, int count, uint8_t mark);

/* Works on an area in strips of whole macroblocks, on several cores if it is large. It returns when all are done. */
typedef void hc_strip_work(void *context, hc_rect strip);
void hc_in_strips(hc_rect area, hc_strip_work *, void *context);
