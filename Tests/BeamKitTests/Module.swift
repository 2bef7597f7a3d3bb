// Tests of BeamKit.
