#include <libavcodec/version.h>
#include <openssl/opensslv.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <x264.h>

#include "CScreen.h"
#include "lazy.h"

void hc_list_missing_libraries(char *names, size_t capacity) {
    const char *all[] = {LIB_AVCODEC,    LIB_PULSE,   LIB_SRTP, LIB_SSL,    LIB_X11,    LIB_X264,
                         LIB_XCOMPOSITE, LIB_XDAMAGE, LIB_XEXT, LIB_XFIXES, LIB_XRANDR, LIB_YUV};
    *names = 0;
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        if (!load(all[i])) snprintf(names + strlen(names), capacity - strlen(names), "%s ", all[i]);
}
