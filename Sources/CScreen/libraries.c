#include <libavcodec/version.h>
#include <stdint.h>
#include <x264.h>

#include "CScreen.h"
#include "lazy.h"

void hc_list_missing_libraries(char *names, size_t capacity) {
    const char *all[] = {LIB_AVCODEC, LIB_PULSE, LIB_SRTP,   LIB_X11,    LIB_X264, LIB_XCOMPOSITE,
                         LIB_XDAMAGE, LIB_XEXT,  LIB_XFIXES, LIB_XRANDR, LIB_YUV};
    list_missing(all, sizeof all / sizeof *all, names, capacity);
}
