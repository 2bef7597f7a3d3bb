// The HearthNet module.
