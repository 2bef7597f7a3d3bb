#include <alsa/asoundlib.h>

#include "card.h"
#include "clock.h"
#include "lazy.h"
#include "samples.h"

/* Few devices take back what was written, so the reserve is also how long a pause takes. */
enum { RESERVE_MS = 80, BUFFER_US = 2 * RESERVE_MS * 1000, PERIODS = 16 };

typedef struct {
    hc_card card;
    snd_pcm_t *pcm;
    int sample_bytes;
    int64_t written;
    int rate;
} alsa_card;

/* After running dry the device starts afresh, which the next readings show as a jump of its clock. */
static bool recover(alsa_card *alsa, int error) { return DL(snd_pcm_recover)(alsa->pcm, error, true) == 0; }

static bool read_clock(hc_card *card, hc_card_reading *reading) {
    alsa_card *alsa = (alsa_card *)card;
    snd_pcm_sframes_t free_frames, delay = 0;
    int error = DL(snd_pcm_avail_delay)(alsa->pcm, &free_frames, &delay);
    if (error < 0 && !recover(alsa, error)) return false;
    if (error < 0) delay = 0;
    *reading = (hc_card_reading){alsa->written, microseconds(CLOCK_MONOTONIC) + delay * 1e6 / alsa->rate};
    /* What the device still holds counts towards the reserve. Its own delay beyond that does not. */
    snd_pcm_uframes_t buffer, period;
    DL(snd_pcm_get_params)(alsa->pcm, &buffer, &period);
    card->reserve = alsa->rate * RESERVE_MS / 1000 - (error < 0 ? 0 : (int64_t)buffer - free_frames);
    return true;
}

/* The device only appends. Frames that it has had already are passed over, and a gap is filled with silence. */
static bool write_frames(hc_card *card, int64_t frame, const float *stereo, size_t frames) {
    enum { STRETCH = 1024 };
    alsa_card *alsa = (alsa_card *)card;
    int64_t end = frame + frames;
    while (alsa->written < end) {
        uint8_t bytes[STRETCH * 2 * sizeof(int32_t)] = {0};
        int64_t left = (alsa->written < frame ? frame : end) - alsa->written, offered = left < STRETCH ? left : STRETCH;
        if (alsa->written >= frame)
            hc_pack_samples(stereo + 2 * (alsa->written - frame), 2 * offered, alsa->sample_bytes, bytes);
        snd_pcm_sframes_t taken = DL(snd_pcm_writei)(alsa->pcm, bytes, offered);
        if (taken == -EAGAIN || taken == 0) return true;
        if (taken < 0) return recover(alsa, taken);
        alsa->written += taken;
    }
    return true;
}

static void close_card(hc_card *card) {
    DL(snd_pcm_close)(((alsa_card *)card)->pcm);
    free(card);
}

static bool configure(snd_pcm_t *pcm, snd_pcm_format_t format, unsigned rate) {
    snd_pcm_hw_params_t *choice;
    if (DL(snd_pcm_hw_params_malloc)(&choice) < 0) return false;
    unsigned buffer = BUFFER_US, period = BUFFER_US / PERIODS;
    bool is_taken = DL(snd_pcm_hw_params_any)(pcm, choice) >= 0 &&
                    DL(snd_pcm_hw_params_set_access)(pcm, choice, SND_PCM_ACCESS_RW_INTERLEAVED) >= 0 &&
                    DL(snd_pcm_hw_params_set_format)(pcm, choice, format) >= 0 &&
                    DL(snd_pcm_hw_params_set_channels)(pcm, choice, 2) >= 0 &&
                    DL(snd_pcm_hw_params_set_rate)(pcm, choice, rate, 0) >= 0 &&
                    DL(snd_pcm_hw_params_set_buffer_time_near)(pcm, choice, &buffer, NULL) >= 0 &&
                    DL(snd_pcm_hw_params_set_period_time_near)(pcm, choice, &period, NULL) >= 0 &&
                    DL(snd_pcm_hw_params)(pcm, choice) >= 0;
    DL(snd_pcm_hw_params_free)(choice);
    return is_taken;
}

static void say_nothing(const char *file, int line, const char *function, int error, const char *format, ...) {}

hc_card *hc_alsa_card(const char *device, int rate) {
    if (!load(LIB_ALSA)) return NULL;
    /* It would fill the log on a machine without a card. */
    DL(snd_lib_error_set_handler)(say_nothing);
    snd_pcm_t *pcm;
    if (DL(snd_pcm_open)(&pcm, device, SND_PCM_STREAM_PLAYBACK, SND_PCM_NONBLOCK) < 0) return NULL;
    int sample_bytes = configure(pcm, SND_PCM_FORMAT_S32_LE, rate)   ? 4
                       : configure(pcm, SND_PCM_FORMAT_S16_LE, rate) ? 2
                                                                     : 0;
    alsa_card *alsa = sample_bytes ? malloc(sizeof *alsa) : NULL;
    if (!alsa) {
        DL(snd_pcm_close)(pcm);
        return NULL;
    }
    *alsa = (alsa_card){{0, read_clock, write_frames, close_card}, pcm, sample_bytes, 0, rate};
    return &alsa->card;
}
