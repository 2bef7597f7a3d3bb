#include <sqlite3.h>

/// Counting memory takes one lock around every allocation. Call it before the first file is opened.
static inline int hc_sqlite_configure(void) { return sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); }
