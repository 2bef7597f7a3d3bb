/* The loops that touch every sample. Floats run from -1 to 1, and hold samples of up to 24 bits exactly. */
#pragma once
#include <stddef.h>
#include <stdint.h>

/* To and from little-endian integers of 2, 3 or 4 bytes. */
void hc_pack_samples(const float *samples, size_t count, int width, uint8_t *bytes);
void hc_unpack_samples(const uint8_t *bytes, size_t count, int width, float *samples);

/* The nearest integer of so many bits. */
int32_t hc_quantise(float sample, int bits);

/* Mixes each stereo frame to one sample, and writes that to each of `channels`. */
void hc_mix_down(const float *stereo, size_t frames, float left, float right, int channels, float *mixed);

/* Multiplies one channel of stereo frames by a gain that moves evenly from one value to another. */
void hc_fade(float *stereo, size_t frames, int channel, float from, float to);

/* How many frames the interpolation reads on either side of a position. */
enum { HC_INTERPOLATION_REACH = 24 };

/* Reads stereo frames at `position`, `position + step` and so on, which may lie between two frames. At a whole
   position it gives that frame exactly. */
void hc_interpolate(const float *stereo, double position, double step, size_t frames, float *result);
