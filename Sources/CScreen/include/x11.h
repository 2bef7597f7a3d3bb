/* Reading an X11 screen as it changes, and showing pictures in a window. Each handle is for one thread at a time. */
#pragma once
#include "picture.h"

typedef enum { HC_X11_OK, HC_X11_NO_LIBRARY, HC_X11_NO_DISPLAY, HC_X11_UNSUPPORTED, HC_X11_NO_TARGET } hc_x11_status;

typedef struct hc_capture hc_capture;
enum { HC_MAX_CHANGES = 12 };

/* Watches the monitor with that name or number if one is given, else the window with that id if it is not 0, else
 * the whole screen; and of that only `region`, unless it is empty. */
hc_capture *hc_capture_new(const char *monitor, unsigned long window, hc_rect region, bool shows_pointer,
                           hc_x11_status *);
void hc_capture_free(hc_capture *);

/* Waits for a change, and copies what changed into `picture`, resizing it if need be. Returns how many `changes` it
 * wrote: 0 if the time passed, and -1 if the window or the display has gone. */
int hc_capture_next(hc_capture *, int timeout_ms, hc_picture *picture, hc_rect changes[HC_MAX_CHANGES]);

/* The monitors' names, separated by commas. */
void hc_list_monitors(char *names, size_t capacity);

typedef struct hc_window hc_window;
typedef enum { HC_WINDOW_IDLE, HC_WINDOW_NEEDS_DRAWING, HC_WINDOW_TOGGLES_FIGURES, HC_WINDOW_CLOSED } hc_window_event;

hc_window *hc_window_new(const char *title, bool is_fullscreen, hc_x11_status *);
void hc_window_free(hc_window *);
/* Its X11 id, for something else to draw in. */
unsigned long hc_window_id(hc_window *);

/* Gets the first rows of the next picture ready while the rest is being decoded. Nothing shows before it is drawn. */
void hc_window_prepare(hc_window *, const hc_picture *, int rows);
/* Fits the picture to the window, or shows black if its width is 0, with a line of Latin-1 text over it. */
void hc_window_draw(hc_window *, const hc_picture *, const char *caption);
/* The next thing that the user did, without waiting. */
hc_window_event hc_window_poll(hc_window *);
