// The UPnPKit module.
