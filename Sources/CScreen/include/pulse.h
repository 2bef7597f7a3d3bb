/* Stereo floats at 48 kHz, to and from a PulseAudio or PipeWire server, with as little buffering as it allows. */
#pragma once
#include <stdbool.h>
#include <stddef.h>

typedef struct hc_pulse hc_pulse;

/* Records what the default output plays, or plays on it. NULL if there is no sound server. */
hc_pulse *hc_pulse_new(bool records, int buffer_ms);
void hc_pulse_free(hc_pulse *);

/* Both block until they are done, and return false once the server has gone. */
bool hc_pulse_read(hc_pulse *, float *samples, size_t count);
bool hc_pulse_write(hc_pulse *, const float *samples, size_t count);
