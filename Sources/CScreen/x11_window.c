#include <X11/Xatom.h>
#include <X11/keysym.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "x11_connection.h"

enum { BAND = 16, MOST_ROWS = 8192, CAPTION_ROWS = 32 };

struct hc_window {
    x11_connection x11;
    Window window;
    GC context;
    int width, height;
    bool fits_first_picture;
    hc_rect drawn;
    hc_picture scratch;
    /* While the picture is shown at its own size: what the image holds, and in each band what the window lacks of it.
     */
    hc_picture imaged;
    hc_rect stale[MOST_ROWS / BAND];
    bool is_all_stale, has_caption;
    /* How far the image has caught up with the picture whose pixels lie there. */
    const uint8_t *followed_pixels;
    int followed_rows;
};

static Atom atom(hc_window *window, const char *name) { return DL(XInternAtom)(window->x11.display, name, False); }

static void set_property(hc_window *window, const char *name, Atom type, int format, const void *value, int count) {
    (void)DL(XChangeProperty)(window->x11.display, window->window, atom(window, name), type, format, PropModeReplace,
                              value, count);
}

hc_window *hc_window_new(const char *title, bool is_fullscreen, hc_x11_status *status) {
    hc_window *window = calloc(1, sizeof *window);
    if (!window) return *status = HC_X11_UNSUPPORTED, NULL;
    if ((*status = x11_open(&window->x11)) != HC_X11_OK) return hc_window_free(window), NULL;
    Display *display = window->x11.display;
    Screen *screen = DefaultScreenOfDisplay(display);
    window->width = is_fullscreen ? WidthOfScreen(screen) : 640;
    window->height = is_fullscreen ? HeightOfScreen(screen) : 360;
    window->fits_first_picture = !is_fullscreen;
    window->window = DL(XCreateSimpleWindow)(display, window->x11.root, 0, 0, window->width, window->height, 0, 0, 0);
    window->context =
        DL(XCreateGC)(display, window->window, GCForeground | GCBackground, &(XGCValues){.foreground = 0xffffff});

    Atom closing = atom(window, "WM_DELETE_WINDOW"), fullscreen = atom(window, "_NET_WM_STATE_FULLSCREEN");
    set_property(window, "WM_PROTOCOLS", XA_ATOM, 32, &closing, 1);
    set_property(window, "WM_CLASS", XA_STRING, 8, "hearthcast\0Hearthcast", sizeof "hearthcast\0Hearthcast");
    set_property(window, "WM_NAME", atom(window, "UTF8_STRING"), 8, title, (int)strlen(title));
    set_property(window, "_NET_WM_NAME", atom(window, "UTF8_STRING"), 8, title, (int)strlen(title));
    if (is_fullscreen) set_property(window, "_NET_WM_STATE", XA_ATOM, 32, &fullscreen, 1);
    DL(XSelectInput)(display, window->window, ExposureMask | KeyPressMask | StructureNotifyMask);
    DL(XMapRaised)(display, window->window);
    return window;
}

void hc_window_free(hc_window *window) {
    if (window->context) DL(XFreeGC)(window->x11.display, window->context);
    x11_close(&window->x11);
    hc_picture_resize(&window->scratch, 0, 0);
    hc_picture_resize(&window->imaged, 0, 0);
    free(window);
}

unsigned long hc_window_id(hc_window *window) {
    DL(XSync)(window->x11.display, False);
    return window->window;
}

/* The largest even size with the picture's shape, centred. */
static hc_rect fit(const hc_picture *picture, int width, int height) {
    if (!picture->width) return (hc_rect){0};
    double scale = MIN((double)width / picture->width, (double)height / picture->height);
    int fitted_width = (int)(picture->width * scale + 0.5) & ~1,
        fitted_height = (int)(picture->height * scale + 0.5) & ~1;
    return (hc_rect){(width - fitted_width) / 2, (height - fitted_height) / 2, fitted_width, fitted_height};
}

static void fit_window(hc_window *window, const hc_picture *picture) {
    Screen *screen = DefaultScreenOfDisplay(window->x11.display);
    hc_rect size =
        fit(picture, MIN(picture->width, WidthOfScreen(screen)), MIN(picture->height, HeightOfScreen(screen)));
    DL(XResizeWindow)(window->x11.display, window->window, size.width, size.height);
    window->fits_first_picture = false;
}

static bool same_shape(const hc_picture *a, const hc_picture *b) {
    return a->width == b->width && a->height == b->height && a->is_bt709 == b->is_bt709 &&
           a->is_full_range == b->is_full_range;
}

static void mark_stale(hc_window *window, hc_rect area) {
    hc_rect *stale = &window->stale[area.y / BAND];
    int left = stale->width ? MIN(stale->x, area.x) : area.x, right = MAX(stale->x + stale->width, area.x + area.width);
    *stale = (hc_rect){left, area.y, right - left, area.height};
}

typedef struct {
    hc_window *window;
    const hc_picture *picture;
    const XImage *image;
} following;

static void follow_strip(void *context, hc_rect strip) {
    const following *job = context;
    for (int top = strip.y, end = strip.y + strip.height; top < end; top += BAND) {
        hc_rect area = hc_picture_follow(&job->window->imaged, job->picture, top, MIN(BAND, end - top));
        if (!area.width) continue;
        hc_picture_draw_area(job->picture, area, (uint8_t *)job->image->data, job->image->bytes_per_line);
        mark_stale(job->window, area);
    }
}

void hc_window_prepare(hc_window *window, const hc_picture *picture, int rows) {
    XImage image;
    if (!picture->width || !same_shape(picture, &window->imaged) ||
        !x11_image(&window->x11, picture->width, picture->height, &image))
        return;
    if (picture->planes[0] != window->followed_pixels || rows < window->followed_rows) {
        /* The server must have read the last picture before its memory is used again. */
        DL(XSync)(window->x11.display, False);
        window->followed_pixels = picture->planes[0], window->followed_rows = 0;
    }
    int top = window->followed_rows, end = rows < picture->height ? rows / BAND * BAND : picture->height;
    hc_in_strips((hc_rect){0, top, picture->width, end - top}, follow_strip, &(following){window, picture, &image});
    window->followed_rows = end;
}

/* Fills the whole image. If that needs no scaling, later pictures are compared with this one. */
static void fill_image(hc_window *window, const hc_picture *picture, XImage *image) {
    DL(XSync)(window->x11.display, False);
    hc_picture_draw(picture, &window->scratch, (uint8_t *)image->data, image->bytes_per_line, image->width,
                    image->height);
    window->is_all_stale = true;
    bool is_followed = image->width == picture->width && image->height == picture->height && image->height <= MOST_ROWS;
    if (!hc_picture_resize(&window->imaged, is_followed ? image->width : 0, is_followed ? image->height : 0)) return;
    window->imaged.is_bt709 = picture->is_bt709, window->imaged.is_full_range = picture->is_full_range;
    hc_picture_follow(&window->imaged, picture, 0, picture->height);
}

static void put(hc_window *window, XImage *image, hc_rect area) {
    (void)DL(XShmPutImage)(window->x11.display, window->window, window->context, image, area.x, area.y,
                           window->drawn.x + area.x, window->drawn.y + area.y, area.width, area.height, False);
}

static void put_stale_areas(hc_window *window, XImage *image) {
    if (window->is_all_stale) put(window, image, (hc_rect){0, 0, image->width, image->height});
    else {
        if (window->has_caption) put(window, image, (hc_rect){0, 0, image->width, MIN(CAPTION_ROWS, image->height)});
        for (int band = 0; band * BAND < image->height; band++)
            if (window->stale[band].width) put(window, image, window->stale[band]);
    }
    memset(window->stale, 0, sizeof window->stale);
    window->is_all_stale = false;
}

void hc_window_draw(hc_window *window, const hc_picture *picture, const char *caption) {
    Display *display = window->x11.display;
    if (window->fits_first_picture && picture->width) fit_window(window, picture);
    hc_rect place = fit(picture, window->width, window->height);
    bool has_moved = !place.width || memcmp(&place, &window->drawn, sizeof place);
    if (has_moved) DL(XClearWindow)(display, window->window), hc_picture_resize(&window->imaged, 0, 0);
    window->drawn = place;
    XImage image;
    if (place.width && place.height && x11_image(&window->x11, place.width, place.height, &image)) {
        if (same_shape(picture, &window->imaged)) hc_window_prepare(window, picture, picture->height);
        else fill_image(window, picture, &image);
        put_stale_areas(window, &image);
    }
    window->followed_pixels = NULL;
    window->has_caption = *caption;
    if (*caption)
        (void)DL(XDrawImageString)(display, window->window, window->context, place.x + 8, place.y + 18, caption,
                                   (int)strlen(caption));
    DL(XFlush)(display);
}

static void toggle_fullscreen(hc_window *window) {
    enum { TOGGLE = 2 };
    XEvent request = {.xclient = {.type = ClientMessage,
                                  .window = window->window,
                                  .message_type = atom(window, "_NET_WM_STATE"),
                                  .format = 32,
                                  .data.l = {TOGGLE, atom(window, "_NET_WM_STATE_FULLSCREEN")}}};
    (void)DL(XSendEvent)(window->x11.display, window->x11.root, False,
                         SubstructureNotifyMask | SubstructureRedirectMask, &request);
}

hc_window_event hc_window_poll(hc_window *window) {
    hc_window_event result = HC_WINDOW_IDLE;
    while (!window->x11.is_lost && DL(XPending)(window->x11.display)) {
        XEvent event;
        DL(XNextEvent)(window->x11.display, &event);
        KeySym key = event.type == KeyPress ? DL(XLookupKeysym)(&event.xkey, 0) : NoSymbol;
        bool is_closing =
            event.type == ClientMessage && (Atom)event.xclient.data.l[0] == atom(window, "WM_DELETE_WINDOW");
        if (is_closing || event.type == DestroyNotify || key == XK_q || key == XK_Escape) return HC_WINDOW_CLOSED;
        if (key == XK_s) return HC_WINDOW_TOGGLES_FIGURES;
        if (key == XK_f) toggle_fullscreen(window);
        if (event.type == ConfigureNotify)
            window->width = event.xconfigure.width, window->height = event.xconfigure.height;
        if (event.type == ConfigureNotify || event.type == Expose)
            window->is_all_stale = true, result = HC_WINDOW_NEEDS_DRAWING;
    }
    return window->x11.is_lost ? HC_WINDOW_CLOSED : result;
}
