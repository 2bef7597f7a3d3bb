// What the media library needs from C: TagLib behind one call.
#pragma once
#include <malloc.h>
#include <mntent.h>
#include <stdbool.h>
#include <sys/inotify.h>
#include <sys/vfs.h>

#ifdef __cplusplus
extern "C" {
#endif

/// An audio file's tags and properties. Text is UTF-8 and never null; 0 is an unknown number.
typedef struct {
    const char *title, *artist, *album, *album_artist, *genre, *composer, *conductor, *date;
    int track, disc, milliseconds, kilobits_per_second, sample_rate, channels, bits_per_sample;
    bool is_compilation, has_picture;
} ctags_audio;

/// Reads an open file, first as its lower-case `extension` suggests and then by its content.
/// Returns false if it is not audio. The text stays valid until this thread's next call.
bool ctags_read(int descriptor, long size, const char *extension, ctags_audio *audio);

#ifdef __cplusplus
}
#endif
