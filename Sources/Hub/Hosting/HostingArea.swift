/// The hub's own UPnP devices on the network.
package final class HostingArea: Area {
    init(_ core: Core) throws {}

    func run() async throws {}
}
