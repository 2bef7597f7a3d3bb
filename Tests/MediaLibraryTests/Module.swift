// Tests of MediaLibrary.
