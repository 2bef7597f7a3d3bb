#pragma once
#include <gst/app/app.h>
#include <gst/gst.h>

/* What Swift cannot import: a macro, the size of a structure with bit fields, and variadic calls. */

static inline GParamSpec *hc_find_property(gpointer object, const char *name) {
    return g_object_class_find_property(G_OBJECT_GET_CLASS(object), name);
}

static inline GClosure *hc_closure_new(gpointer data) { return g_closure_new_simple(sizeof(GClosure), data); }

/* Makes a track the one that playbin plays. Its `current-audio` would also flush a sink that is not yet there. */
static inline void hc_playbin_select(gpointer playbin, const char *pad_getter, int place) {
    GstPad *pad = NULL;
    g_signal_emit_by_name(playbin, pad_getter, place, &pad);
    GstObject *selector = pad ? gst_object_get_parent(GST_OBJECT(pad)) : NULL;
    if (selector) g_object_set(selector, "active-pad", pad, NULL);
    gst_clear_object(&selector);
    gst_clear_object(&pad);
}
