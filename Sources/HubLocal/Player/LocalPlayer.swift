import HearthBase
import HubCore
import MediaEngine
import MediaModel
import Synchronization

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
    private let doors = Mutex<[String: @Sendable (GuestPlayer) async throws -> Void]>([:])

    /// - Parameter stations: The saved stations now and after each change, which are its radio's presets.
    package init(_ core: Core, options: Options, stations: @escaping @Sendable () throws -> AsyncStream<[Station]>) {
        self.core = core
        self.options = options
        self.stations = stations
    }

    /// Adds a way for leaders to reach it, which runs for as long as the player does.
    ///
    /// - Parameter name: What `doctor` calls it.
    package func admitGuests(through name: String, _ door: @escaping @Sendable (GuestPlayer) async throws -> Void) {
        doors.withLock { $0[name] = door }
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
            { try await self.offerStations(to: renderer, as: metadataFormat) },
            { await self.openDoors(to: renderer) })
    }

    private func openDoors(to renderer: Renderer) async {
        let guest = await GuestPlayer(renderer, device: AudioDevice(options.output.audioDevice))
        await withDiscardingTaskGroup { group in
            for (name, door) in doors.withLock({ $0 }) {
                group.addTask { await self.core.supervisor.keep(name) { try await door(guest) } }
            }
        }
        await untilCancelled()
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
