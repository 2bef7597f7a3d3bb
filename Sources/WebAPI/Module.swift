// The WebAPI module.
