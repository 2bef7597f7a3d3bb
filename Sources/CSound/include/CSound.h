#pragma once
#include "card.h"
#include "flac.h"
#include "resampler.h"
#include "samples.h"

/* The file names of the libraries that cannot be loaded, each followed by a space. */
void hc_list_missing_sound_libraries(char *names, size_t capacity);
