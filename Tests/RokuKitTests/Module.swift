// Tests of RokuKit.
