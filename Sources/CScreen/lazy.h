/* Reaches libraries at run time. Linking them would add their start-up time to every command. */
#pragma once
#include <dlfcn.h>
#include <stdbool.h>

/* Makes a library's functions available to DL. False if it is not installed. */
static inline bool load(const char *soname) { return dlopen(soname, RTLD_LAZY | RTLD_GLOBAL) != NULL; }

/* A function of a loaded library, with the type that its header declares: DL(XOpenDisplay)(name). */
#define DL(function)                                                                   \
    ({                                                                                 \
        static __typeof__(&function) _Atomic found;                                    \
        if (!found) found = (__typeof__(&function))dlsym(RTLD_DEFAULT, TEXT(function)); \
        (__typeof__(&function))found;                                                  \
    })

/* A macro's value as a string. */
#define TEXT(macro) TEXT_(macro)
#define TEXT_(value) #value
