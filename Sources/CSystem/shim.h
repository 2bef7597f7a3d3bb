// System calls that Swift cannot make by itself: GNU extensions, macros and control messages.
#pragma once
#include <ifaddrs.h>
#include <linux/netlink.h>
#include <linux/rtnetlink.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { HC_MAX_DESCRIPTORS = 64 };

// Swift sees the SOCK_, SHUT_ and MSG_ constants only through whichever C module it happened to load first, so they
// stay in C.
static inline int hc_socket(int domain, int is_stream) {
    return socket(domain, (is_stream ? SOCK_STREAM : SOCK_DGRAM) | SOCK_CLOEXEC, 0);
}

/// For how long a connection's peer has said nothing, though it was asked again and again. Otherwise 0.
static inline unsigned hc_unanswered_milliseconds(int socket) {
    struct tcp_info info = {0};
    socklen_t size = sizeof info;
    getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &size);
    return info.tcpi_probes >= 2 || info.tcpi_retransmits >= 2 ? info.tcpi_last_ack_recv : 0;
}

static inline void hc_cut(int socket) { shutdown(socket, SHUT_RDWR); }

static inline ssize_t hc_send_urgent_byte(int socket) {
    return send(socket, " ", 1, MSG_OOB | MSG_DONTWAIT | MSG_NOSIGNAL);
}

static inline int hc_accept(int listener) { return (int)syscall(SYS_accept4, listener, 0, 0, SOCK_CLOEXEC); }
static inline int hc_pipe(int ends[2], int flags) { return (int)syscall(SYS_pipe2, ends, flags); }

/// Receives a datagram, with the interface that it came in on and the address that it was sent to.
static inline ssize_t hc_receive_datagram(int fd, void *bytes, size_t size, struct sockaddr_in *source,
                                          struct in_pktinfo *arrival) {
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(sizeof *arrival)];
    } control;
    struct iovec data = {bytes, size};
    struct msghdr message = {source, sizeof *source, &data, 1, &control, sizeof control, 0};
    ssize_t count = recvmsg(fd, &message, 0);
    struct cmsghdr *header = count < 0 ? NULL : CMSG_FIRSTHDR(&message);
    if (header && header->cmsg_type == IP_PKTINFO) memcpy(arrival, CMSG_DATA(header), sizeof *arrival);
    return count;
}

static inline ssize_t hc_send_with_control(int fd, const void *bytes, size_t size, const struct sockaddr_in *to,
                                           int level, int type, const void *extra, size_t extra_size) {
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(HC_MAX_DESCRIPTORS * sizeof(int))];
    } control;
    memset(&control, 0, CMSG_SPACE(extra_size));
    struct iovec data = {(void *)bytes, size};
    struct msghdr message = {(void *)to, to ? sizeof *to : 0, &data, 1, &control, CMSG_SPACE(extra_size), 0};
    control.header = (struct cmsghdr){.cmsg_len = CMSG_LEN(extra_size), .cmsg_level = level, .cmsg_type = type};
    memcpy(CMSG_DATA(&control.header), extra, extra_size);
    if (extra_size == 0) message.msg_controllen = 0;
    return sendmsg(fd, &message, MSG_NOSIGNAL);
}

/// Sends a datagram out of the interface that `route` names; a zeroed one leaves the choice to the kernel.
static inline ssize_t hc_send_datagram(int fd, const void *bytes, size_t size, struct sockaddr_in to,
                                       struct in_pktinfo route) {
    size_t route_size = route.ipi_ifindex ? sizeof route : 0;
    return hc_send_with_control(fd, bytes, size, &to, IPPROTO_IP, IP_PKTINFO, &route, route_size);
}

/// Sends bytes on a stream, with up to HC_MAX_DESCRIPTORS open files if it is a Unix socket.
static inline ssize_t hc_send(int fd, const void *bytes, size_t size, const int *files, size_t count) {
    if (count > HC_MAX_DESCRIPTORS) count = HC_MAX_DESCRIPTORS;
    return hc_send_with_control(fd, bytes, size, NULL, SOL_SOCKET, SCM_RIGHTS, files, count * sizeof(int));
}

/// Receives bytes from a stream, and any open files that came with them.
static inline ssize_t hc_receive(int fd, void *bytes, size_t size, int files[HC_MAX_DESCRIPTORS], size_t *count) {
    union {
        struct cmsghdr header;
        char space[CMSG_SPACE(HC_MAX_DESCRIPTORS * sizeof(int))];
    } control;
    struct iovec data = {bytes, size};
    struct msghdr message = {NULL, 0, &data, 1, &control, sizeof control, 0};
    ssize_t received = recvmsg(fd, &message, MSG_CMSG_CLOEXEC);
    struct cmsghdr *header = received < 0 ? NULL : CMSG_FIRSTHDR(&message);
    *count = header && header->cmsg_type == SCM_RIGHTS ? (header->cmsg_len - CMSG_LEN(0)) / sizeof(int) : 0;
    if (*count) memcpy(files, CMSG_DATA(header), *count * sizeof(int));
    return received;
}
