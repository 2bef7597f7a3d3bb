#include <FLAC/export.h>

#include "CSound.h"
#include "lazy.h"

void hc_list_missing_sound_libraries(char *names, size_t capacity) {
    const char *all[] = {LIB_ALSA, LIB_FLAC, LIB_PULSE_ASYNC, LIB_SOXR};
    list_missing(all, sizeof all / sizeof *all, names, capacity);
}
