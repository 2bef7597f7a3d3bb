// Runs one simulator for the end-to-end tests.
