/// Roku remotes and private listening.
package final class RemoteArea: Area {
    init(_ core: Core) throws {}

    func run() async throws {}
}
