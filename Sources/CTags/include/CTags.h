// TagLib behind one call.
#pragma once
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/// What TagLib found in an audio file. 0 is an unknown number, and a sample rate of 0 means that it found no sound.
typedef struct {
    /// Pairs of a name in upper case and a value, in UTF-8, each ending in a zero byte. A name that has several values
    /// is repeated. An empty name ends one tag, and the tag that is trusted most comes first.
    const char *properties;
    long properties_size;
    int milliseconds, kilobits_per_second, sample_rate, channels, bits_per_sample;
    /// The exact length in samples of one channel, for the formats that state it.
    long frames;
    bool has_front_cover, has_other_picture;
    /// Where FLAC's own block of tracks lies in the file.
    long cue_block_start, cue_block_size;
} ctags_audio;

/// Reads an open file as its first bytes or else its lower-case `extension` suggest.
/// `encoding` is that of old ID3 tags, by iconv's name. The properties stay valid until this thread's next call.
ctags_audio ctags_read(int descriptor, long size, const char *extension, const char *encoding);

/// The genre that has this number in ID3v1, or an empty text. It stays valid until this thread's next call.
const char *ctags_genre(int number);

#ifdef __cplusplus
}
#endif
