import HearthNet
import MediaEngine
import UPnPKit

/// This machine and browser tabs as players.
package final class RendererArea: Area {
    /// What `serve` was told.
    package struct Options: Sendable {
        package var isEnabled = true
        package var volumeLimit = VolumeSettings.maximum
        package var player = PlayerOptions()
    }

    package let tabs: Tabs
    private let core: Core
    private let options: Options
    private let hosting: HostingArea
    private let playback: PlaybackArea

    init(_ core: Core, options: Options, hosting: HostingArea, playback: PlaybackArea) throws {
        (self.core, self.options, self.hosting, self.playback) = (core, options, hosting, playback)
        tabs = Tabs(devices: core.devices)
    }

    func run() async throws {
        guard options.isEnabled else { return }
        if !Speaker.seemsPresent { Log.note("No sound device was found, so this machine will be silent as a player.") }
        let (name, store) = (core.options.name, try RendererStore(core.store))
        let seed = try core.settings.lastingUUID(for: "renderer")
        let renderer = try Renderer(engine: GStreamerPlayer(options: options.player), store: store)
        await renderer.changeLoudness { [options] in $0.limit = options.volumeLimit }
        let devices = await renderer.devices(named: name, seed: seed)
        try await race(
            { await renderer.run() }, { try await self.hosting.offer(devices) },
            { await renderer.serveDesktop(as: name) }, { await self.offerStations(to: renderer) })
    }

    private func offerStations(to renderer: Renderer) async {
        for await _ in playback.stations.changes() {
            guard let stations = try? playback.stations.all() else { continue }
            let presets = stations.map { station in
                let item = Track(url: station.url, kind: .radio, title: station.name, mimeType: "audio/mpeg").didl
                return (UInt32(clamping: station.id), RendererTrack(uri: station.url, metadata: DIDL.document([item])))
            }
            await renderer.change { $0.setPresets(presets) }
        }
    }
}
