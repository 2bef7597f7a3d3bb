#include <X11/extensions/Xcomposite.h>
#include <X11/extensions/Xdamage.h>
#include <X11/extensions/Xrandr.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "x11_connection.h"

/* A pointer that the graphics card draws causes no damage, so its place is asked for this often. */
enum { POINTER_POLL_MS = 16 };

struct hc_capture {
    x11_connection x11;
    Window target;
    char monitor[64];
    hc_rect region;
    hc_rect area; /* what is shared, in the target's coordinates */
    Damage damage;
    XserverRegion damaged;
    int damage_event, cursor_event;
    bool is_damaged, needs_layout, needs_everything, is_gone;
    bool shows_pointer;
    XFixesCursorImage *cursor;
    hc_rect pointer; /* in the picture's coordinates */
};

static hc_rect intersection(hc_rect a, hc_rect b) {
    int x = MAX(a.x, b.x), y = MAX(a.y, b.y);
    int width = MIN(a.x + a.width, b.x + b.width) - x, height = MIN(a.y + a.height, b.y + b.height) - y;
    return width > 0 && height > 0 ? (hc_rect){x, y, width, height} : (hc_rect){0};
}

/* Looks for the monitor called `wanted`, and adds the others' names to `names`. */
static hc_rect find_monitor(x11_connection *x11, const char *wanted, char *names, size_t capacity) {
    hc_rect found = {0};
    int count = 0;
    XRRMonitorInfo *all = load(LIB_XRANDR) ? DL(XRRGetMonitors)(x11->display, x11->root, True, &count) : NULL;
    for (int i = 0; i < count; i++) {
        char number[12], *name = DL(XGetAtomName)(x11->display, all[i].name);
        if (!name) continue;
        snprintf(number, sizeof number, "%d", i + 1);
        if (!strcasecmp(name, wanted) || !strcmp(number, wanted))
            found = (hc_rect){all[i].x, all[i].y, all[i].width, all[i].height};
        else if (names) snprintf(names + strlen(names), capacity - strlen(names), "%s%s", *names ? ", " : "", name);
        DL(XFree)(name);
    }
    if (all) DL(XRRFreeMonitors)(all);
    return found;
}

void hc_list_monitors(char *names, size_t capacity) {
    x11_connection x11 = {0};
    *names = 0;
    if (x11_open(&x11) == HC_X11_OK) find_monitor(&x11, "", names, capacity);
    x11_close(&x11);
}

/* Works out the shared area. False if there is none. */
static bool lay_out(hc_capture *capture) {
    XWindowAttributes target;
    if (!DL(XGetWindowAttributes)(capture->x11.display, capture->target, &target)) return false;
    hc_rect area = {0, 0, target.width, target.height}, region = capture->region;
    if (*capture->monitor) area = intersection(area, find_monitor(&capture->x11, capture->monitor, NULL, 0));
    if (region.width)
        area = intersection(area, (hc_rect){area.x + region.x, area.y + region.y, region.width, region.height});
    capture->area = (hc_rect){area.x, area.y, area.width & ~1, area.height & ~1};
    capture->needs_layout = false;
    capture->needs_everything = true;
    return capture->area.width && capture->area.height;
}

static hc_x11_status start(hc_capture *capture, Window window) {
    hc_x11_status status = x11_open(&capture->x11);
    if (status != HC_X11_OK) return status;
    if (!load(LIB_XDAMAGE) || !load(LIB_XFIXES) || !load(LIB_XCOMPOSITE)) return HC_X11_NO_LIBRARY;
    Display *display = capture->x11.display;
    int unused;
    if (!DL(XDamageQueryExtension)(display, &capture->damage_event, &unused) ||
        !DL(XFixesQueryExtension)(display, &capture->cursor_event, &unused) ||
        (window && !DL(XCompositeQueryExtension)(display, &unused, &unused)))
        return HC_X11_UNSUPPORTED;
    capture->target = window ? window : capture->x11.root;
    if (!lay_out(capture)) return HC_X11_NO_TARGET;
    /* A redirected window keeps its own pixels, so what lies over it is never shared. */
    if (window) DL(XCompositeRedirectWindow)(display, window, CompositeRedirectAutomatic);
    DL(XSelectInput)(display, capture->target, StructureNotifyMask);
    DL(XFixesSelectCursorInput)(display, capture->x11.root, XFixesDisplayCursorNotifyMask);
    capture->damage = DL(XDamageCreate)(display, capture->target, XDamageReportNonEmpty);
    capture->damaged = DL(XFixesCreateRegion)(display, NULL, 0);
    return HC_X11_OK;
}

hc_capture *hc_capture_new(const char *monitor, Window window, hc_rect region, bool shows_pointer,
                           hc_x11_status *status) {
    hc_capture *capture = calloc(1, sizeof *capture);
    if (!capture) return *status = HC_X11_UNSUPPORTED, NULL;
    snprintf(capture->monitor, sizeof capture->monitor, "%s", monitor);
    capture->region = region;
    capture->shows_pointer = shows_pointer;
    *status = start(capture, window);
    return *status == HC_X11_OK ? capture : (hc_capture_free(capture), NULL);
}

void hc_capture_free(hc_capture *capture) {
    if (capture->cursor) DL(XFree)(capture->cursor);
    x11_close(&capture->x11);
    free(capture);
}

static void read_events(hc_capture *capture) {
    while (!capture->x11.is_lost && DL(XPending)(capture->x11.display)) {
        XEvent event;
        DL(XNextEvent)(capture->x11.display, &event);
        if (event.type == capture->damage_event + XDamageNotify) capture->is_damaged = true;
        if (event.type == ConfigureNotify || event.type == MapNotify) capture->needs_layout = true;
        if (event.type == DestroyNotify) capture->is_gone = true;
        if (event.type == capture->cursor_event + XFixesCursorNotify && capture->cursor)
            DL(XFree)(capture->cursor), capture->cursor = NULL;
    }
}

/* Adds an area of the picture, widened to whole pairs of pixels. */
static void add_change(const hc_capture *capture, hc_rect area, hc_rect *changes, int *count) {
    if (!area.width) return;
    area = (hc_rect){area.x & ~1, area.y & ~1, (area.width + (area.x & 1) + 1) & ~1,
                     (area.height + (area.y & 1) + 1) & ~1};
    area = intersection(area, (hc_rect){0, 0, capture->area.width, capture->area.height});
    if (area.width) changes[(*count)++] = area;
}

/* Adds the pointer's old and new places if it has moved or changed its shape. */
static void follow_pointer(hc_capture *capture, hc_rect *changes, int *count) {
    Display *display = capture->x11.display;
    bool has_new_shape = !capture->cursor;
    if (has_new_shape && !(capture->cursor = DL(XFixesGetCursorImage)(display))) return;
    XFixesCursorImage *cursor = capture->cursor;
    hc_rect place = {0};
    Window root, child;
    int x, y, unused;
    if (DL(XQueryPointer)(display, capture->target, &root, &child, &unused, &unused, &x, &y, (unsigned *)&unused))
        place = (hc_rect){x - cursor->xhot - capture->area.x, y - cursor->yhot - capture->area.y, cursor->width,
                          cursor->height};
    if (!has_new_shape && !memcmp(&place, &capture->pointer, sizeof place)) return;
    add_change(capture, capture->pointer, changes, count);
    add_change(capture, capture->pointer = place, changes, count);
}

static void take_damage(hc_capture *capture, hc_rect *changes, int *count) {
    DL(XDamageSubtract)(capture->x11.display, capture->damage, None, capture->damaged);
    capture->is_damaged = false;
    int found = 0;
    XRectangle bounds, *parts = DL(XFixesFetchRegionAndBounds)(capture->x11.display, capture->damaged, &found, &bounds);
    if (!parts) return;
    /* Each part costs a round trip, so many are read as one. */
    bool are_few = found <= HC_MAX_CHANGES - *count;
    for (int i = 0; i < (are_few ? found : 1); i++) {
        XRectangle part = are_few ? parts[i] : bounds;
        add_change(capture, (hc_rect){part.x - capture->area.x, part.y - capture->area.y, part.width, part.height},
                   changes, count);
    }
    DL(XFree)(parts);
}

static void draw_pointer(const hc_capture *capture, hc_rect area, uint8_t *pixels) {
    hc_rect pointer = capture->pointer, both = intersection(pointer, area);
    for (int y = both.y; capture->cursor && y < both.y + both.height; y++)
        for (int x = both.x; x < both.x + both.width; x++) {
            unsigned long over = capture->cursor->pixels[(y - pointer.y) * pointer.width + x - pointer.x];
            uint8_t *under = pixels + ((size_t)(y - area.y) * area.width + x - area.x) * 4;
            for (int c = 0; c < 3; c++) under[c] = (over >> 8 * c & 255) + under[c] * (255 - (over >> 24 & 255)) / 255;
        }
}

static bool copy_area(hc_capture *capture, hc_rect area, hc_picture *picture) {
    XImage image;
    if (!x11_image(&capture->x11, area.width, area.height, &image) ||
        !DL(XShmGetImage)(capture->x11.display, capture->target, &image, capture->area.x + area.x,
                          capture->area.y + area.y, AllPlanes))
        return false;
    draw_pointer(capture, area, (uint8_t *)image.data);
    hc_picture_fill(picture, area, (uint8_t *)image.data, image.bytes_per_line);
    return true;
}

int hc_capture_next(hc_capture *capture, int timeout_ms, hc_picture *picture, hc_rect changes[HC_MAX_CHANGES]) {
    Display *display = capture->x11.display;
    read_events(capture);
    if (!capture->is_damaged && !capture->needs_layout && !capture->needs_everything) {
        struct pollfd connection = {ConnectionNumber(display), POLLIN};
        poll(&connection, 1, capture->shows_pointer ? MIN(timeout_ms, POINTER_POLL_MS) : timeout_ms);
        read_events(capture);
    }
    if (capture->x11.is_lost || capture->is_gone || (capture->needs_layout && !lay_out(capture))) return -1;

    int count = 0;
    if (capture->shows_pointer) follow_pointer(capture, changes, &count);
    if (!count && !capture->is_damaged && !capture->needs_everything) return 0;
    if (!hc_picture_resize(picture, capture->area.width, capture->area.height)) return -1;

    /* Nobody may draw between the parts, or they would come from different moments. */
    DL(XGrabServer)(display);
    take_damage(capture, changes, &count);
    if (capture->needs_everything) count = 1, changes[0] = (hc_rect){0, 0, picture->width, picture->height};
    capture->needs_everything = false;
    /* A window that is hidden or being resized cannot be read. An event follows when it can. */
    bool is_read = true;
    for (int i = 0; i < count; i++) is_read &= copy_area(capture, changes[i], picture);
    DL(XUngrabServer)(display);
    DL(XFlush)(display);
    return is_read ? count : 0;
}
