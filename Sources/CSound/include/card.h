/* A sound card that says when each frame is heard. Frames are stereo floats, and are numbered from its opening.
   One thread makes all the calls on a card. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    /* The first frame that can still be written, and when that is heard: microseconds of CLOCK_MONOTONIC. */
    int64_t frame;
    double heard_at;
} hc_card_reading;

typedef struct hc_card hc_card;
struct hc_card {
    /* How far ahead of a reading to keep it written, in frames. */
    int64_t reserve;
    /* Each is false once the card has gone. */
    bool (*read_clock)(hc_card *, hc_card_reading *);
    bool (*write)(hc_card *, int64_t frame, const float *stereo, size_t frames);
    void (*close)(hc_card *);
};

/* Through a PulseAudio or PipeWire server. `sink` is NULL for the usual one. Each gives NULL or 0 if there is none. */
hc_card *hc_pulse_card(const char *sink, int rate);
int hc_pulse_card_rate(const char *sink);

hc_card *hc_alsa_card(const char *device, int rate);
