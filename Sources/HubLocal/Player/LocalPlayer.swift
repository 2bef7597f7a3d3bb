import HearthBase
import HubCore
import MediaEngine
import MediaModel

/// This machine as a player.
package final class LocalPlayer: Sendable {
    /// What `serve` was told.
    package struct Options: Sendable {
        package var isEnabled = true
        package var volumeLimit = VolumeSettings.maximum
        package var output = PlayerOptions()

        package init() {}
    }

    private let core: Core
    private let options: Options
    private let stations: @Sendable () throws -> AsyncStream<[Station]>

    /// - Parameter stations: The saved stations now and after each change, which are its radio's presets.
    package init(_ core: Core, options: Options, stations: @escaping @Sendable () throws -> AsyncStream<[Station]>) {
        self.core = core
        self.options = options
        self.stations = stations
    }

    /// Runs the player until cancelled, unless it is switched off.
    ///
    /// - Parameter offer: Lets controllers on the network reach it. It is also how the hub itself does.
    package func run(
        metadataFormat: any MetadataFormat, offer: @escaping @Sendable (Renderer) async throws -> Void
    ) async throws {
        guard options.isEnabled else { return }
        if !Speaker.seemsPresent { Log.note("No sound device was found, so this machine will be silent as a player.") }
        let store = try RendererStore(core.store)
        let renderer = try Renderer(
            engine: GStreamerPlayer(options: options.output), store: store, metadataFormat: metadataFormat)
        await renderer.changeLoudness { [options] in $0.limit = options.volumeLimit }
        try await race(
            { await renderer.run() }, { try await offer(renderer) },
            { await renderer.serveDesktop(as: self.core.options.name) },
            { try await self.offerStations(to: renderer, as: metadataFormat) })
    }

    private func offerStations(to renderer: Renderer, as format: any MetadataFormat) async throws {
        for await stations in try stations() {
            let presets = stations.map { station in
                let track = Track(url: station.url, kind: .radio, title: station.name, mimeType: "audio/mpeg")
                return (
                    UInt32(clamping: station.id), RendererTrack(uri: station.url, metadata: format.metadata(of: track))
                )
            }
            await renderer.change { $0.setPresets(presets) }
        }
    }
}
