/* Converts stereo floats from one sample rate to another, by libsoxr. What comes out is not delayed. */
#pragma once
#include <stddef.h>

typedef struct hc_resampler hc_resampler;

hc_resampler *hc_resampler_new(int from_rate, int to_rate);
void hc_resampler_free(hc_resampler *);

/* Takes all of `frames`, and returns how many it wrote. With no samples it writes those that it was holding back. */
size_t hc_resample(hc_resampler *, const float *samples, size_t frames, float *result, size_t capacity);
