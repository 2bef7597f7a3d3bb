#include "resampler.h"

#include <soxr.h>

#include "lazy.h"

hc_resampler *hc_resampler_new(int from_rate, int to_rate) {
    if (!load(LIB_SOXR)) return NULL;
    return (hc_resampler *)DL(soxr_create)(from_rate, to_rate, 2, NULL, NULL, NULL, NULL);
}

void hc_resampler_free(hc_resampler *resampler) { DL(soxr_delete)((soxr_t)resampler); }

size_t hc_resample(hc_resampler *resampler, const float *samples, size_t frames, float *result, size_t capacity) {
    size_t written = 0;
    DL(soxr_process)((soxr_t)resampler, samples, frames, NULL, result, capacity, &written);
    return written;
}
