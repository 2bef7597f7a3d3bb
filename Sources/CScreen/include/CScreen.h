/* The C side of screen sharing and WebRTC: thin covers on libraries that are loaded on first use. */
#pragma once
#include "codecs.h"
#include "picture.h"
#include "portal.h"
#include "pulse.h"
#include "secure_rtp.h"
#include "x11.h"

/* The libraries that are not installed, separated by spaces. It loads all of the others, so it is slow. */
void hc_list_missing_libraries(char *names, size_t capacity);
