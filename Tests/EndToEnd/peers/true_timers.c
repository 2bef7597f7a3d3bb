// Loaded before libfaketime, which would otherwise move timers on the monotonic clocks too. A real change of the
// calendar leaves those alone.
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <unistd.h>

int timerfd_settime(int timer, int flags, const struct itimerspec *wanted, struct itimerspec *former) {
    return (int)syscall(SYS_timerfd_settime, timer, flags, wanted, former);
}
