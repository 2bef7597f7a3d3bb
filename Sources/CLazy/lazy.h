/* Reaches libraries at run time. Linking them would add their start-up time to every command. */
#pragma once
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* Where a version comes from a header, the library must be the one that the program was built against. */
#define LIB_ALSA "libasound.so.2"
#define LIB_AVCODEC "libavcodec.so." TEXT(LIBAVCODEC_VERSION_MAJOR)
#define LIB_AVFORMAT "libavformat.so." TEXT(LIBAVFORMAT_VERSION_MAJOR)
#define LIB_FLAC "libFLAC.so." TEXT(FLAC_API_VERSION_CURRENT)
#define LIB_ICU "libicui18n.so." U_ICU_VERSION_SHORT
#define LIB_PULSE "libpulse-simple.so.0"
#define LIB_PULSE_ASYNC "libpulse.so.0"
#define LIB_SOXR "libsoxr.so.0"
#define LIB_SRTP "libsrtp2.so.1"
#define LIB_X11 "libX11.so.6"
#define LIB_X264 "libx264.so." TEXT(X264_BUILD)
#define LIB_XCOMPOSITE "libXcomposite.so.1"
#define LIB_XDAMAGE "libXdamage.so.1"
#define LIB_XEXT "libXext.so.6"
#define LIB_XFIXES "libXfixes.so.3"
#define LIB_XRANDR "libXrandr.so.2"
#define LIB_YUV "libyuv.so.0"

/* Makes a library's functions available to DL. False if it is not installed. */
static inline bool load(const char *soname) { return dlopen(soname, RTLD_LAZY | RTLD_GLOBAL) != NULL; }

/* Writes the names of those that are not installed, each followed by a space. */
static inline void list_missing(const char *const *sonames, size_t count, char *names, size_t capacity) {
    *names = 0;
    for (size_t i = 0; i < count; i++)
        if (!load(sonames[i])) snprintf(names + strlen(names), capacity - strlen(names), "%s ", sonames[i]);
}

/* A function or constant of a loaded library, with the type that its header declares: DL(XOpenDisplay)(name). */
#define DL(function) \
    ({ \
        static __typeof__(&function) _Atomic found; \
        if (!found) found = (__typeof__(&function))dlsym(RTLD_DEFAULT, TEXT(function)); \
        (__typeof__(&function))found; \
    })

/* A macro's value as a string. */
#define TEXT(macro) TEXT_(macro)
#define TEXT_(value) #value
