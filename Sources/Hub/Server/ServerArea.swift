/// The shared folders, as a media server.
package final class ServerArea: Area {
    /// What `serve` was told.
    package struct Options: Sendable {}

    init(_ core: Core, options: Options, hosting: HostingArea) throws {}

    func run() async throws {}
}
