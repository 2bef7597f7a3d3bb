#include <gst/gst.h>
#include <gst/app/app.h>
