// ICU is loaded on use. Linking it would add its start-up time to every command.
#include "CICU.h"
#include <dlfcn.h>
#include <pthread.h>
#include <stddef.h>
#include <unicode/ucsdet.h>

// The library's name has ICU's version in it, and so has each function's, by a macro in the headers.
#define LIBRARY "libicui18n.so." U_ICU_VERSION_SHORT
#define ICU(function) ((__typeof__(&function))dlsym(library, TEXT(function)))
#define TEXT(name) #name

static void *library;

static void open_library(void) { library = dlopen(LIBRARY, RTLD_LAZY | RTLD_LOCAL); }

const char *cicu_load(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_library);
    return library ? NULL : LIBRARY;
}

cicu_text cicu_decode(const void *bytes, int32_t size, uint16_t *units, int32_t capacity) {
    cicu_text text = {NULL, 0};
    if (cicu_load() != NULL) return text;
    // Each call does nothing once `status` holds an error.
    UErrorCode status = U_ZERO_ERROR;
    UCharsetDetector *detector = ICU(ucsdet_open)(&status);
    ICU(ucsdet_setText)(detector, bytes, size, &status);
    const UCharsetMatch *match = ICU(ucsdet_detect)(detector, &status);
    if (match) {
        int32_t length = ICU(ucsdet_getUChars)(match, units, capacity, &status);
        const char *encoding = ICU(ucsdet_getName)(match, &status);
        if (U_SUCCESS(status)) text = (cicu_text){encoding, length};
    }
    ICU(ucsdet_close)(detector);
    return text;
}
