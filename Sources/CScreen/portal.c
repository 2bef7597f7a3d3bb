#include "portal.h"

#include <gio/gio.h>

#define NAME "org.freedesktop.portal.Desktop"
#define DESKTOP NAME, "/org/freedesktop/portal/desktop"
#define SCREEN_CAST "org.freedesktop.portal.ScreenCast"

enum { MONITOR = 1, WINDOW = 2, POINTER_HIDDEN = 1, POINTER_DRAWN = 2, TIMEOUT_MS = 25000 };

struct hc_portal {
    GDBusConnection *bus;
    GMainContext *context;
    GVariant *response;
    GError *error;
    char *session;
    uint32_t node;
    unsigned watch;
    bool is_gone;
};

static void note_response(GDBusConnection *bus, const char *sender, const char *path, const char *interface,
                          const char *signal, GVariant *response, void *portal) {
    if (g_variant_is_of_type(response, G_VARIANT_TYPE("(ua{sv})")))
        ((hc_portal *)portal)->response = g_variant_ref(response);
}

static void note_departure(GDBusConnection *bus, const char *name, void *portal) {
    ((hc_portal *)portal)->is_gone = true;
}

static GVariant *fail(hc_portal *portal, const char *reason) {
    g_set_error_literal(&portal->error, g_quark_from_static_string("portal"), 0, reason);
    return NULL;
}

/* Makes a request and waits for its response, which comes as a signal. Returns the results, or NULL. */
static GVariant *ask(hc_portal *portal, const char *method, GVariant *arguments) {
    g_autoptr(GVariant) request = g_dbus_connection_call_sync(portal->bus, DESKTOP, SCREEN_CAST, method, arguments,
                                                              NULL, 0, TIMEOUT_MS, NULL, &portal->error);
    if (!request) return NULL;
    /* Before its first request, the bus may not have started the portal. */
    if (!portal->watch)
        portal->watch = g_bus_watch_name_on_connection(portal->bus, NAME, 0, NULL, note_departure, portal, NULL);
    while (!portal->response && !portal->is_gone) g_main_context_iteration(portal->context, TRUE);
    if (!portal->response) return fail(portal, "it stopped before it answered");
    g_autoptr(GVariant) response = g_steal_pointer(&portal->response);
    uint32_t outcome;
    g_variant_get_child(response, 0, "u", &outcome);
    if (outcome == 0) return g_variant_get_child_value(response, 1);
    return fail(portal, outcome == 1 ? "the choice was cancelled" : "it refused");
}

static bool negotiate(hc_portal *portal, bool wants_window, bool shows_pointer) {
    g_autoptr(GVariant) created =
        ask(portal, "CreateSession",
            g_variant_new_parsed("({'handle_token': <'create'>, 'session_handle_token': <'hearthcast'>},)"));
    if (!created || !g_variant_lookup(created, "session_handle", "s", &portal->session) ||
        !g_variant_is_object_path(portal->session))
        return false;
    g_autoptr(GVariant) selected = ask(
        portal, "SelectSources",
        g_variant_new_parsed("(%o, {'handle_token': <'select'>, 'types': <%u>, 'cursor_mode': <%u>})", portal->session,
                             wants_window ? WINDOW : MONITOR, shows_pointer ? POINTER_DRAWN : POINTER_HIDDEN));
    if (!selected) return false;
    g_autoptr(GVariant) started =
        ask(portal, "Start", g_variant_new_parsed("(%o, '', {'handle_token': <'start'>})", portal->session));
    g_autoptr(GVariant) streams =
        started ? g_variant_lookup_value(started, "streams", G_VARIANT_TYPE("a(ua{sv})")) : NULL;
    if (!streams || g_variant_n_children(streams) == 0) return false;
    g_variant_get_child(streams, 0, "(u@a{sv})", &portal->node, NULL);
    return true;
}

hc_portal *hc_portal_new(const char *bus_address, bool wants_window, bool shows_pointer, char *reason,
                         size_t capacity) {
    hc_portal *portal = g_new0(hc_portal, 1);
    portal->context = g_main_context_new();
    g_main_context_push_thread_default(portal->context);
    GDBusConnectionFlags flags =
        G_DBUS_CONNECTION_FLAGS_AUTHENTICATION_CLIENT | G_DBUS_CONNECTION_FLAGS_MESSAGE_BUS_CONNECTION;
    portal->bus = g_dbus_connection_new_for_address_sync(bus_address, flags, NULL, NULL, &portal->error);
    bool is_started = false;
    if (portal->bus) {
        /* The connection is private and asks one thing at a time, so every response on it is the one awaited. */
        unsigned subscription =
            g_dbus_connection_signal_subscribe(portal->bus, NAME, "org.freedesktop.portal.Request", "Response", NULL,
                                               NULL, 0, note_response, portal, NULL);
        is_started = negotiate(portal, wants_window, shows_pointer);
        g_dbus_connection_signal_unsubscribe(portal->bus, subscription);
        g_clear_handle_id(&portal->watch, g_bus_unwatch_name);
    }
    g_main_context_pop_thread_default(portal->context);
    if (is_started) return portal;
    g_strlcpy(reason, portal->error ? portal->error->message : "it offered no stream", capacity);
    return hc_portal_free(portal), NULL;
}

void hc_portal_free(hc_portal *portal) {
    if (portal->bus) g_dbus_connection_close_sync(portal->bus, NULL, NULL);
    g_clear_object(&portal->bus);
    g_clear_error(&portal->error);
    g_main_context_unref(portal->context);
    g_free(portal->session);
    g_free(portal);
}

uint32_t hc_portal_node(const hc_portal *portal) { return portal->node; }

int hc_portal_connect(hc_portal *portal) {
    GUnixFDList *files = NULL;
    g_autoptr(GVariant) reply = g_dbus_connection_call_with_unix_fd_list_sync(
        portal->bus, DESKTOP, SCREEN_CAST, "OpenPipeWireRemote",
        g_variant_new_parsed("(%o, @a{sv} {})", portal->session), NULL, 0, TIMEOUT_MS, NULL, &files, NULL, NULL);
    int connection = reply && files ? g_unix_fd_list_get(files, 0, NULL) : -1;
    g_clear_object(&files);
    return connection;
}
