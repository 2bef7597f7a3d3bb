#include "x11_connection.h"

#include <sys/shm.h>

/* Xlib's own handlers end the process. A failed request shows in its result, and a lost display in `is_lost`. */
static _Thread_local bool request_failed;
static int note_error(Display *display, XErrorEvent *error) { return request_failed = true; }
static int ignore_loss(Display *display) { return 0; }
static void note_loss(Display *display, void *connection) { ((x11_connection *)connection)->is_lost = true; }

hc_x11_status x11_open(x11_connection *x11) {
    if (!load(LIB_X11) || !load(LIB_XEXT) || !hc_picture_start()) return HC_X11_NO_LIBRARY;
    DL(XSetErrorHandler)(note_error);
    DL(XSetIOErrorHandler)(ignore_loss);
    Display *display = x11->display = DL(XOpenDisplay)(NULL);
    if (!display) return HC_X11_NO_DISPLAY;
    DL(XSetIOErrorExitHandler)(display, note_loss, x11);
    x11->root = DefaultRootWindow(display);
    XImage trial;
    bool is_bgrx = DefaultVisual(display, DefaultScreen(display))->red_mask == 0xff0000;
    return is_bgrx && DL(XShmQueryExtension)(display) && x11_image(x11, 16, 16, &trial) ? HC_X11_OK
                                                                                        : HC_X11_UNSUPPORTED;
}

static void release_memory(x11_connection *x11) {
    if (!x11->capacity) return;
    DL(XShmDetach)(x11->display, &x11->memory);
    shmdt(x11->memory.shmaddr);
    x11->capacity = 0;
}

void x11_close(x11_connection *x11) {
    release_memory(x11);
    if (x11->display) DL(XCloseDisplay)(x11->display);
}

static bool reserve_memory(x11_connection *x11, size_t size) {
    release_memory(x11);
    int id = shmget(IPC_PRIVATE, size, IPC_CREAT | 0600);
    if (id < 0) return false;
    x11->memory = (XShmSegmentInfo){.shmid = id, .shmaddr = shmat(id, NULL, 0)};
    /* Linux lets the server attach it still, and frees it however either process ends. */
    shmctl(id, IPC_RMID, NULL);
    if (x11->memory.shmaddr == (char *)-1) return false;
    x11->capacity = size;
    DL(XSync)(x11->display, False);
    request_failed = false;
    DL(XShmAttach)(x11->display, &x11->memory);
    DL(XSync)(x11->display, False);
    if (request_failed) release_memory(x11);
    return x11->capacity > 0;
}

bool x11_image(x11_connection *x11, int width, int height, XImage *image) {
    size_t size = (size_t)width * height * 4;
    if (size > x11->capacity && !reserve_memory(x11, size)) return false;
    *image = (XImage){.width = width,
                      .height = height,
                      .format = ZPixmap,
                      .data = x11->memory.shmaddr,
                      .depth = 24,
                      .bytes_per_line = width * 4,
                      .bits_per_pixel = 32,
                      .obdata = (char *)&x11->memory};
    return true;
}
