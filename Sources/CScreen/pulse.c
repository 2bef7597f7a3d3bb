#include "pulse.h"

#include <pulse/simple.h>

#include "lazy.h"

hc_pulse *hc_pulse_new(bool records, int buffer_ms) {
    if (!load(LIB_PULSE)) return NULL;
    pa_sample_spec format = {PA_SAMPLE_FLOAT32NE, 48000, 2};
    uint32_t size = buffer_ms * 48 * 2 * sizeof(float), any = -1;
    /* A recording that is not read loses sound, and so never runs late. */
    pa_buffer_attr buffers = {
        .maxlength = records ? 8 * size : any, .tlength = size, .prebuf = any, .minreq = any, .fragsize = size};
    return (hc_pulse *)DL(pa_simple_new)(NULL, "Hearthcast", records ? PA_STREAM_RECORD : PA_STREAM_PLAYBACK,
                                         records ? "@DEFAULT_MONITOR@" : NULL, "Shared screen", &format, NULL, &buffers,
                                         NULL);
}

void hc_pulse_free(hc_pulse *pulse) { DL(pa_simple_free)((pa_simple *)pulse); }

bool hc_pulse_read(hc_pulse *pulse, float *samples, size_t count) {
    return DL(pa_simple_read)((pa_simple *)pulse, samples, count * sizeof *samples, NULL) == 0;
}

bool hc_pulse_write(hc_pulse *pulse, const float *samples, size_t count) {
    return DL(pa_simple_write)((pa_simple *)pulse, samples, count * sizeof *samples, NULL) == 0;
}
