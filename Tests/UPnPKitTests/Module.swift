// Tests of UPnPKit.
