#define _GNU_SOURCE
#include "CSpawn.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/close_range.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

typedef struct {
    char *const *arguments;
    char *const *environment;
    /// Standard input, output and error, and perhaps the lifeline.
    int pipes[4];
    bool is_confined;
    hc_child child;
} order;

/// Makes each `connect` of this thread, and of the processes that it starts, wait for a verdict.
static int confine(void) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_connect, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) return -1;
    return (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &filter);
}

/// Makes SIGKILL the signal by which the child is told that its lifeline has ended. PR_SET_PDEATHSIG cannot serve,
/// since it takes the end of the starting thread for the parent's.
static void tie(int lifeline, pid_t child) {
    syscall(SYS_fcntl, lifeline, F_SETOWN, child);
    syscall(SYS_fcntl, lifeline, F_SETSIG, SIGKILL);
    syscall(SYS_fcntl, lifeline, F_SETFL, O_ASYNC);
}

/// Runs on a thread that ends with it, since neither the filter nor the emptied table of descriptors can be undone.
static void *start(void *context) {
    order *order = context;
    if (order->is_confined) order->child.requests = confine();

    // A child that inherited an open file would have to close it, and on FUSE that waits for the disk. So this thread
    // takes a table without any, and opens the pipes again. The raw calls keep that table from the sanitizers.
    syscall(SYS_close_range, 3, ~0U, CLOSE_RANGE_UNSHARE);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    bool has_lifeline = order->pipes[3] >= 0;
    int count = has_lifeline ? 4 : 3;
    int ends[4];
    for (int target = 0; target < count; target++) {
        char path[32];
        snprintf(path, sizeof path, "/proc/self/fd/%d", order->pipes[target]);
        int mode = target == STDOUT_FILENO || target == STDERR_FILENO ? O_WRONLY : O_RDONLY;
        ends[target] = (int)syscall(SYS_openat, AT_FDCWD, path, mode | O_CLOEXEC);
        if (ends[target] < 0) order->child.error = errno;
        posix_spawn_file_actions_adddup2(&actions, ends[target], target);
    }
    posix_spawn_file_actions_addclosefrom_np(&actions, count);

    posix_spawnattr_t attributes;
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    if (!order->child.error) {
        order->child.error = posix_spawnp(&order->child.id, order->arguments[0], &actions, &attributes,
                                          order->arguments, order->environment);
    }
    if (has_lifeline && !order->child.error) tie(ends[3], order->child.id);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    for (int target = 0; target < count; target++) syscall(SYS_close, ends[target]);
    return NULL;
}

hc_child hc_spawn(char *const *arguments, char *const *environment, const int *pipes, int lifeline, bool is_confined) {
    order order = {arguments, environment, {pipes[0], pipes[1], pipes[2], lifeline}, is_confined, {.requests = -1}};
    pthread_t thread;
    int error = pthread_create(&thread, NULL, start, &order);
    if (error) return (hc_child){.error = error, .requests = -1};
    pthread_join(thread, NULL);
    if (order.child.error && order.child.requests >= 0) close(order.child.requests);
    return order.child;
}

bool hc_await_connection(int requests) {
    struct pollfd state = {requests, POLLIN, 0};
    while (poll(&state, 1, -1) < 0 && errno == EINTR) {
    }
    return state.revents & POLLIN;
}

void hc_judge_connection(int requests, uint16_t port) {
    struct seccomp_notif request = {0};
    if (ioctl(requests, SECCOMP_IOCTL_NOTIF_RECV, &request) != 0) return;

    // The program is trusted and only its input is not, so nothing changes the address once it has been read.
    struct sockaddr_in address = {.sin_family = AF_INET};
    struct iovec here = {&address, sizeof address}, there = {(void *)(uintptr_t)request.data.args[1], sizeof address};
    process_vm_readv((pid_t)request.pid, &here, 1, &there, 1, 0);
    bool is_network = address.sin_family == AF_INET || address.sin_family == AF_INET6;
    bool is_port = address.sin_family == AF_INET && address.sin_addr.s_addr == htonl(INADDR_LOOPBACK) && port != 0 &&
                   address.sin_port == htons(port);

    struct seccomp_notif_resp verdict = {.id = request.id};
    if (is_port || !is_network) {
        verdict.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
    } else {
        verdict.error = -EACCES;
    }
    ioctl(requests, SECCOMP_IOCTL_NOTIF_SEND, &verdict);
}
