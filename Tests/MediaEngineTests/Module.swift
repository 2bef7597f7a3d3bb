// Tests of MediaEngine.
