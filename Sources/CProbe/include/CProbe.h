// What the probe needs from libavformat, in plain values. Text lasts until the media is closed, and may be null.
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct hc_media hc_media;

typedef struct {
    const char *container, *title;
    /// In seconds; 0 if unknown.
    double duration;
    /// Whether the duration was worked out from the size and the first frames' bit rate.
    bool duration_is_guess;
    int64_t bits_per_second, size;
    int stream_count, chapter_count;
} hc_summary;

/// Names are ffmpeg's, and 0 is an unknown number.
typedef struct {
    const char *kind, *codec, *profile, *language, *title, *pixel_format, *primaries, *transfer;
    int level, width, height, depth, sample_rate, channels;
    /// In degrees clockwise.
    double rotation;
    double pixel_aspect, frame_rate;
    /// A bit for each of the first 64 programs that it belongs to.
    uint64_t programs;
    bool is_default, is_forced, is_encrypted, is_mirrored, is_interlaced, reorders_frames;
    bool is_cover, is_front_cover, is_untyped_cover;
} hc_stream;

/// Times are in seconds from the media's start, and NaN if unknown.
typedef struct {
    int stream;
    double shown, decoded, duration;
    int64_t position;
    bool is_key, is_encrypted;
} hc_packet;

typedef struct {
    const char *name, *value;
} hc_tag;

typedef struct {
    const char *title, *artist;
    /// In seconds.
    double start;
} hc_chapter;

/// False if libavformat is not installed.
bool hc_probe_load(void);

/// `options` are pairs of name and value, and then null. On failure, `error` is ffmpeg's code.
hc_media *hc_media_open(const char *location, const char *const *options, int *error);
void hc_media_close(hc_media *media);

/// Whether an error means that the bytes are no media, as opposed to being out of reach.
bool hc_error_is_about_data(int error);
void hc_describe_error(int error, char *text, int capacity);

hc_summary hc_media_summary(const hc_media *media);
hc_stream hc_media_stream(const hc_media *media, int index);

/// One tag of a stream, or for -1 of the container. Past the last, its name is null.
hc_tag hc_media_tag(const hc_media *media, int stream, int number);
hc_chapter hc_media_chapter(const hc_media *media, int number);

/// False at the end, and after an error.
bool hc_media_read(hc_media *media, hc_packet *packet);
bool hc_media_seek_to_byte(hc_media *media, int64_t position);

/// Reads the container's index of a stream, and returns the number of its entries. It moves the reading position.
int hc_media_load_index(hc_media *media, int stream);
/// An entry's time is in `decoded`.
hc_packet hc_media_index_entry(const hc_media *media, int stream, int entry);
