// Typed forms of libmicrohttpd's variadic functions, which Swift cannot call.
#pragma once
#include <microhttpd.h>

typedef void *(*hc_request_began)(void *context, const char *target, struct MHD_Connection *connection);

/// Starts a daemon on a socket that is already listening, and takes that socket over. With a certificate and its key
/// in PEM it speaks TLS 1.2 and later. Both are read before it returns.
static inline struct MHD_Daemon *hc_mhd_start(int listener, unsigned threads, unsigned connections, size_t memory,
                                              unsigned idle_seconds, const char *certificate, const char *key,
                                              void *context, MHD_NotifyConnectionCallback connected,
                                              hc_request_began began, MHD_AccessHandlerCallback handle,
                                              MHD_RequestCompletedCallback ended) {
    struct MHD_OptionItem tls[] = {{certificate ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END, 0, (void *)certificate},
                                   {MHD_OPTION_HTTPS_MEM_KEY, 0, (void *)key},
                                   {MHD_OPTION_HTTPS_PRIORITIES, 0, (void *)"NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"},
                                   {MHD_OPTION_END, 0, NULL}};
    unsigned flags = MHD_USE_AUTO_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME | MHD_ALLOW_UPGRADE;
    // Devices leave out `Host`, and put spaces in paths and before colons. Version 1 must be told to bear that.
    int strictness = MHD_VERSION >= 0x01000000 ? -1 : 0;
    return MHD_start_daemon(flags | (certificate ? MHD_USE_TLS : 0), 0, NULL, NULL, handle, context,
                            MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_THREAD_POOL_SIZE, threads > 1 ? threads : 0,
                            MHD_OPTION_CONNECTION_LIMIT, connections, MHD_OPTION_CONNECTION_MEMORY_LIMIT, memory,
                            MHD_OPTION_CONNECTION_TIMEOUT, idle_seconds, MHD_OPTION_NOTIFY_CONNECTION, connected,
                            context, MHD_OPTION_URI_LOG_CALLBACK, began, context, MHD_OPTION_NOTIFY_COMPLETED, ended,
                            context, MHD_OPTION_STRICT_FOR_CLIENT, strictness, MHD_OPTION_ARRAY, tls, MHD_OPTION_END);
}
static inline int hc_mhd_socket(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}
static inline size_t hc_mhd_header_size(struct MHD_Connection *connection) {
    const union MHD_ConnectionInfo *info = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE);
    return info ? info->header_size : 0;
}
static inline void hc_mhd_set_idle_timeout(struct MHD_Connection *connection, unsigned seconds) {
    MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, seconds);
}
static inline void hc_mhd_close_upgraded(struct MHD_UpgradeResponseHandle *handle) {
    MHD_upgrade_action(handle, MHD_UPGRADE_ACTION_CLOSE);
}
static inline void hc_mhd_never_chunk(struct MHD_Response *response) {
    MHD_set_response_options(response, MHD_RF_HTTP_1_0_COMPATIBLE_STRICT, MHD_RO_END);
}

static inline int hc_mhd_is_start(enum MHD_ConnectionNotificationCode event) {
    return event == MHD_CONNECTION_NOTIFY_STARTED;
}
