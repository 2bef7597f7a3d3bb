import HearthBase

/// Ports for a socket that needs no number of its own, but that others reach unasked. A firewall can name these, as
/// docs/network.md does. They come in a random order, so that what is sent to a former socket seldom reaches a new one.
package enum SparePorts {
    package static var tcp: [UInt16] { (8870...8899).shuffled() }
    package static var udp: [UInt16] { (16_500...16_999).shuffled() }
}

/// Opens a server on the first of these ports that no other program has. Nil if all are taken.
package func listening<Server>(
    onFirstFreeOf ports: some Sequence<UInt16>, _ open: (_ port: UInt16) throws -> Server
) throws -> Server? {
    for port in ports {
        do { return try open(port) } catch let failure as Failure where failure.kind == .conflict {}
    }
    return nil
}

/// Opens a server on one of its usual ports or, where other programs have those, on any free one.
package func listening<Server>(
    preferring usual: [UInt16], _ open: (_ port: UInt16) throws -> Server
) throws -> Server {
    try listening(onFirstFreeOf: usual, open) ?? open(0)
}
