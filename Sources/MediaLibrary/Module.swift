// The MediaLibrary module.
