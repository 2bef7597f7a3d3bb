#include "CICU.h"

#include <stddef.h>
#include <unicode/ucsdet.h>

#include "lazy.h"

const char *cicu_load(void) { return load(LIB_ICU) ? NULL : LIB_ICU; }

cicu_text cicu_decode(const void *bytes, int32_t size, uint16_t *units, int32_t capacity) {
    cicu_text text = {NULL, 0};
    if (cicu_load() != NULL) return text;
    // Each call does nothing once `status` holds an error.
    UErrorCode status = U_ZERO_ERROR;
    UCharsetDetector *detector = DL(ucsdet_open)(&status);
    DL(ucsdet_setText)(detector, bytes, size, &status);
    const UCharsetMatch *match = DL(ucsdet_detect)(detector, &status);
    if (match) {
        int32_t length = DL(ucsdet_getUChars)(match, units, capacity, &status);
        const char *encoding = DL(ucsdet_getName)(match, &status);
        if (U_SUCCESS(status)) text = (cicu_text){encoding, length};
    }
    DL(ucsdet_close)(detector);
    return text;
}
