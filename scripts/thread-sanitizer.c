// A contended `Mutex` changes hands inside Swift's own library, which the thread sanitizer cannot see into. This is
// linked around those two calls with --wrap and tells it, so that no race in our code needs to be suppressed.
#include <sanitizer/tsan_interface.h>

#define SWIFT __attribute__((swiftcall)) void
#define SELF __attribute__((swift_context)) void *mutex
#define LOCK(prefix) prefix##$s15Synchronization12_MutexHandleV9_lockSlowyys6UInt32VF
#define UNLOCK(prefix) prefix##$s15Synchronization12_MutexHandleV11_unlockSlowyyF

SWIFT LOCK(__real_)(unsigned thread, SELF);
SWIFT UNLOCK(__real_)(SELF);

SWIFT LOCK(__wrap_)(unsigned thread, SELF) {
    LOCK(__real_)(thread, mutex);
    __tsan_acquire(mutex);
}

SWIFT UNLOCK(__wrap_)(SELF) {
    __tsan_release(mutex);
    UNLOCK(__real_)(mutex);
}
