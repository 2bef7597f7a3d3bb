// The HearthStore module.
