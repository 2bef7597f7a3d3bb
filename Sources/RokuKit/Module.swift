// The RokuKit module.
