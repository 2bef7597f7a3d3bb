// Tests of hearthcast.
