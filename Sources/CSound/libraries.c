#include <FLAC/export.h>
#include <stdio.h>
#include <string.h>

#include "CSound.h"
#include "lazy.h"

void hc_list_missing_sound_libraries(char *names, size_t capacity) {
    const char *all[] = {LIB_ALSA, LIB_FLAC, LIB_PULSE_ASYNC, LIB_SOXR};
    *names = 0;
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        if (!load(all[i])) snprintf(names + strlen(names), capacity - strlen(names), "%s ", all[i]);
}
