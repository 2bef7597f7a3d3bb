// Tests of HearthNet.
