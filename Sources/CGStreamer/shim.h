#pragma once
#include <gst/app/app.h>
#include <gst/gst.h>

/* What Swift cannot import: a macro, and the size of a structure with bit fields. */

static inline GParamSpec *hc_find_property(gpointer object, const char *name) {
    return g_object_class_find_property(G_OBJECT_GET_CLASS(object), name);
}

static inline GClosure *hc_closure_new(gpointer data) { return g_closure_new_simple(sizeof(GClosure), data); }
