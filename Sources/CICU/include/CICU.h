// ICU's detector of text encodings, behind one call.
#pragma once
#include <stdint.h>

/// What the detector made of some bytes.
typedef struct {
    /// The encoding's name, which stays valid. Null if ICU found no encoding that it can convert.
    const char *encoding;
    /// How many UTF-16 units were written.
    int32_t length;
} cicu_text;

/// Loads ICU if that has not been tried yet. Returns null, or the name of the library that is missing.
const char *cicu_load(void);

/// Detects the encoding of `bytes` and converts them to UTF-16. A `capacity` of one unit for each byte is enough.
cicu_text cicu_decode(const void *bytes, int32_t size, uint16_t *units, int32_t capacity);
