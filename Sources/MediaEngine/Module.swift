// The MediaEngine module.
