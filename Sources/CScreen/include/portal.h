/* The desktop portal's ScreenCast interface, through which a Wayland desktop lets its user share a screen. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct hc_portal hc_portal;

/* Blocks while the desktop asks its user to choose a monitor or a window. On NULL, `reason` says why. */
hc_portal *hc_portal_new(const char *bus_address, bool wants_window, bool shows_pointer, char *reason, size_t capacity);
/* Ends the session. */
void hc_portal_free(hc_portal *);

uint32_t hc_portal_node(const hc_portal *);
/* A new connection to PipeWire on which that node can be read, or -1. */
int hc_portal_connect(hc_portal *);
