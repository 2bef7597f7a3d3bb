/* What capture and display share: a connection that survives errors, and an image in shared memory. */
#pragma once
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <X11/extensions/XShm.h>

#include "lazy.h"
#include "x11.h"

typedef struct {
    Display *display;
    Window root;
    bool is_lost;
    XShmSegmentInfo memory;
    size_t capacity;
} x11_connection;

/* Opens $DISPLAY. The connection must stay at this address. */
hc_x11_status x11_open(x11_connection *);
void x11_close(x11_connection *);

/* Describes the start of the shared memory, which grows if need be, as an image of that size. */
bool x11_image(x11_connection *, int width, int height, XImage *);
