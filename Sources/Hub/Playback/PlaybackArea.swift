/// Plays anything on any player.
package final class PlaybackArea: Area {
    init(_ core: Core, server: ServerArea) throws {}

    func run() async throws {}
}
