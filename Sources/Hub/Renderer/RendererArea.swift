/// This machine and browser tabs as players.
package final class RendererArea: Area {
    /// What `serve` was told.
    package struct Options: Sendable {}

    init(_ core: Core, options: Options, hosting: HostingArea, playback: PlaybackArea) throws {}

    func run() async throws {}
}
