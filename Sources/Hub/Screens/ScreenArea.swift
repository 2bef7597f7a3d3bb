/// Screens that are shared in the home.
package final class ScreenArea: Area {
    init(_ core: Core, playback: PlaybackArea) throws {}

    func run() async throws {}
}
