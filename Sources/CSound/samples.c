#include "samples.h"

#include <math.h>
#include <pthread.h>

int32_t hc_quantise(float sample, int bits) {
    double scale = (double)(1LL << (bits - 1)), level = rint(sample * scale);
    if (isnan(level)) return 0;
    return level >= scale ? scale - 1 : level < -scale ? -scale : level;
}

void hc_pack_samples(const float *samples, size_t count, int width, uint8_t *bytes) {
    for (size_t i = 0; i < count; i++) {
        uint32_t level = hc_quantise(samples[i], width * 8);
        for (int byte = 0; byte < width; byte++) *bytes++ = level >> byte * 8;
    }
}

void hc_unpack_samples(const uint8_t *bytes, size_t count, int width, float *samples) {
    for (size_t i = 0; i < count; i++) {
        uint32_t level = 0;
        for (int byte = 4 - width; byte < 4; byte++) level |= (uint32_t)*bytes++ << byte * 8;
        samples[i] = (int32_t)level * 0x1p-31f;
    }
}

void hc_mix_down(const float *stereo, size_t frames, float left, float right, int channels, float *mixed) {
    for (size_t i = 0; i < frames; i++)
        for (int channel = 0; channel < channels; channel++)
            *mixed++ = stereo[2 * i] * left + stereo[2 * i + 1] * right;
}

void hc_fade(float *stereo, size_t frames, int channel, float from, float to) {
    for (size_t i = 0; i < frames; i++) stereo[2 * i + channel] *= from + (to - from) * (i + 1) / frames;
}

/* A sinc in a Kaiser window, at evenly spaced fractions of a frame. It cuts off at half the sample rate, so that at
   fraction 0 it is a single 1, and passing from untouched samples to interpolated ones makes no step. */
enum { TAPS = 2 * HC_INTERPOLATION_REACH, PHASES = 256 };
static const double KAISER_BETA = 9;
static float kernel[PHASES + 1][TAPS];

static double bessel_i0(double x) {
    double sum = 1, term = 1;
    for (int k = 1; k < 30; k++) {
        term *= x * x / (4 * k * k);
        sum += term;
    }
    return sum;
}

static void make_kernel(void) {
    for (int phase = 0; phase <= PHASES; phase++)
        for (int tap = 0; tap < TAPS; tap++) {
            double x = tap - (HC_INTERPOLATION_REACH - 1) - (double)phase / PHASES;
            double edge = x / HC_INTERPOLATION_REACH;
            double window = bessel_i0(KAISER_BETA * sqrt(1 - edge * edge)) / bessel_i0(KAISER_BETA);
            kernel[phase][tap] = x == rint(x) ? x == 0 : window * sin(M_PI * x) / (M_PI * x);
        }
}

void hc_interpolate(const float *stereo, double position, double step, size_t frames, float *result) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_kernel);
    for (size_t i = 0; i < frames; i++) {
        double place = position + i * step;
        size_t whole = place;
        double phase = (place - whole) * PHASES;
        const float *below = kernel[(int)phase], *above = kernel[(int)phase + 1];
        const float *source = stereo + 2 * (whole - (HC_INTERPOLATION_REACH - 1));
        float blend = phase - (int)phase, left = 0, right = 0;
        for (int tap = 0; tap < TAPS; tap++) {
            float weight = below[tap] + (above[tap] - below[tap]) * blend;
            left += weight * source[2 * tap];
            right += weight * source[2 * tap + 1];
        }
        result[2 * i] = left;
        result[2 * i + 1] = right;
    }
}
