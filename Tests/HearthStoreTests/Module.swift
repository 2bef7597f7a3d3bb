// Tests of HearthStore.
