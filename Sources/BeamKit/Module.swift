// The BeamKit module.
