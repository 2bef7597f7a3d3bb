#include <pulse/pulseaudio.h>
#include <stdlib.h>

#include "card.h"
#include "clock.h"
#include "lazy.h"

enum {
    FRAME_BYTES = 2 * sizeof(float),
    /* The server is asked to hold little, which is heard at once. Far more is written, which a stall of this process
       does not use up, and which a pause overwrites. */
    SERVER_BUFFER_MS = 40,
    REQUEST_MS = 10,
    RESERVE_MS = 200,
    PATIENCE_US = 2000000,
};

typedef struct {
    hc_card card;
    pa_mainloop *loop;
    pa_context *context;
    pa_stream *stream;
} pulse_card;

/* Handles what the server has sent, waiting for it until a deadline. False once that has passed or the server gone. */
static bool listen_until(pulse_card *pulse, double deadline) {
    double left = deadline - microseconds(CLOCK_MONOTONIC);
    return left > 0 && DL(pa_mainloop_prepare)(pulse->loop, left) >= 0 && DL(pa_mainloop_poll)(pulse->loop) >= 0 &&
           DL(pa_mainloop_dispatch)(pulse->loop) >= 0 && PA_CONTEXT_IS_GOOD(DL(pa_context_get_state)(pulse->context));
}

static bool finish(pulse_card *pulse, pa_operation *operation) {
    if (!operation) return false;
    double deadline = microseconds(CLOCK_MONOTONIC) + PATIENCE_US;
    while (DL(pa_operation_get_state)(operation) == PA_OPERATION_RUNNING)
        if (!listen_until(pulse, deadline)) DL(pa_operation_cancel)(operation);
    bool is_done = DL(pa_operation_get_state)(operation) == PA_OPERATION_DONE;
    DL(pa_operation_unref)(operation);
    return is_done;
}

static void close_card(hc_card *card) {
    pulse_card *pulse = (pulse_card *)card;
    if (pulse->stream) DL(pa_stream_unref)(pulse->stream);
    DL(pa_context_disconnect)(pulse->context);
    DL(pa_context_unref)(pulse->context);
    DL(pa_mainloop_free)(pulse->loop);
    free(pulse);
}

static pulse_card *connect_to_server(void) {
    if (!load(LIB_PULSE_ASYNC)) return NULL;
    pulse_card *pulse = calloc(1, sizeof *pulse);
    if (!pulse || !(pulse->loop = DL(pa_mainloop_new)())) {
        free(pulse);
        return NULL;
    }
    pulse->context = DL(pa_context_new)(DL(pa_mainloop_get_api)(pulse->loop), "Hearthcast");
    double deadline = microseconds(CLOCK_MONOTONIC) + PATIENCE_US;
    bool is_hopeful = DL(pa_context_connect)(pulse->context, NULL, PA_CONTEXT_NOAUTOSPAWN, NULL) >= 0;
    while (is_hopeful && DL(pa_context_get_state)(pulse->context) != PA_CONTEXT_READY)
        is_hopeful = listen_until(pulse, deadline);
    if (is_hopeful) return pulse;
    close_card(&pulse->card);
    return NULL;
}

/* The server's own report is used as it is. The time that libpulse interpolates from it wanders by hundreds of
   microseconds. */
static bool read_clock(hc_card *card, hc_card_reading *reading) {
    pulse_card *pulse = (pulse_card *)card;
    if (!finish(pulse, DL(pa_stream_update_timing_info)(pulse->stream, NULL, NULL))) return false;
    const pa_timing_info *report = DL(pa_stream_get_timing_info)(pulse->stream);
    if (!report) return false;
    double age = microseconds(CLOCK_REALTIME) - (report->timestamp.tv_sec * 1e6 + report->timestamp.tv_usec);
    reading->heard_at = microseconds(CLOCK_MONOTONIC) - age + report->sink_usec;
    reading->frame = report->read_index / FRAME_BYTES;
    return true;
}

/* In short pieces, since the server takes a long one in parts of any length, as they come through its socket. */
static bool write_frames(hc_card *card, int64_t frame, const float *stereo, size_t frames) {
    enum { PIECE = 960 };
    pulse_card *pulse = (pulse_card *)card;
    for (size_t done = 0; done < frames; done += PIECE) {
        size_t bytes = (frames - done < PIECE ? frames - done : PIECE) * FRAME_BYTES;
        int64_t place = (frame + done) * FRAME_BYTES;
        if (DL(pa_stream_write)(pulse->stream, stereo + 2 * done, bytes, NULL, place, PA_SEEK_ABSOLUTE) < 0)
            return false;
    }
    while (DL(pa_mainloop_iterate)(pulse->loop, false, NULL) > 0) continue;
    return true;
}

hc_card *hc_pulse_card(const char *sink, int rate) {
    pulse_card *pulse = connect_to_server();
    if (!pulse) return NULL;
    pulse->card = (hc_card){rate * RESERVE_MS / 1000, read_clock, write_frames, close_card};
    pa_sample_spec format = {PA_SAMPLE_FLOAT32NE, rate, 2};
    /* With no prebuffering the stream never stops, so its frames keep their times even if it runs dry. */
    pa_buffer_attr sizes = {.maxlength = -1,
                            .tlength = rate * SERVER_BUFFER_MS / 1000 * FRAME_BYTES,
                            .prebuf = 0,
                            .minreq = rate * REQUEST_MS / 1000 * FRAME_BYTES};
    pulse->stream = DL(pa_stream_new)(pulse->context, "Rooms in sync", &format, NULL);
    double deadline = microseconds(CLOCK_MONOTONIC) + PATIENCE_US;
    bool is_hopeful = pulse->stream && DL(pa_stream_connect_playback)(pulse->stream, sink, &sizes,
                                                                      PA_STREAM_ADJUST_LATENCY, NULL, NULL) >= 0;
    while (is_hopeful && DL(pa_stream_get_state)(pulse->stream) != PA_STREAM_READY)
        is_hopeful = listen_until(pulse, deadline) && PA_STREAM_IS_GOOD(DL(pa_stream_get_state)(pulse->stream));
    if (is_hopeful) return &pulse->card;
    close_card(&pulse->card);
    return NULL;
}

static void note_rate(pa_context *context, const pa_sink_info *sink, int is_last, void *rate) {
    if (sink) *(int *)rate = sink->sample_spec.rate;
}

int hc_pulse_card_rate(const char *sink) {
    pulse_card *pulse = connect_to_server();
    if (!pulse) return 0;
    int rate = 0;
    /* libpulse heeds this variable only when it connects a stream. */
    const char *name = sink ? sink : getenv("PULSE_SINK");
    finish(pulse, DL(pa_context_get_sink_info_by_name)(pulse->context, name && *name ? name : NULL, note_rate, &rate));
    close_card(&pulse->card);
    return rate;
}
