import HearthNet

/// Everything that Hearthcast can do, for `serve` or for the length of one command.
package final class Hub: Sendable {
    package struct Options: Sendable {
        package var core = Core.Options()
        package var server = ServerArea.Options()
        package var renderer = RendererArea.Options()

        package init() {}
    }

    package let core: Core
    package let remotes: RemoteArea
    package let server: ServerArea
    package let playback: PlaybackArea
    package let renderer: RendererArea
    package let screens: ScreenArea
    private let hosting: HostingArea

    package var devices: Devices { core.devices }

    /// Opens the saved state. Every command pays for this, so areas leave anything costly for its first use.
    package init(_ options: Options) throws {
        core = try Core(options.core)
        hosting = try HostingArea(core)
        remotes = try RemoteArea(core)
        server = try ServerArea(core, options: options.server, hosting: hosting)
        playback = try PlaybackArea(core, server: server)
        renderer = try RendererArea(core, options: options.renderer, hosting: hosting, playback: playback)
        screens = try ScreenArea(core)
    }

    /// Runs the background work of `serve` until cancelled. An area that fails is reported, and the rest go on.
    package func run() async throws {
        try core.mediaPort.open()
        devices.discovery.start()
        let areas: [any Area] = [server, renderer, hosting, remotes, playback]
        await withDiscardingTaskGroup { group in
            for area in areas {
                group.addTask {
                    do { try await area.run() } catch {
                        if !Task.isCancelled { Log.note("\(Failure(error))") }
                    }
                }
            }
        }
        await untilCancelled()
    }

    /// Removes a device and all that is saved of it. One that is still on the network comes back when it is next heard.
    package func forget(_ device: Device) async throws {
        try await playback.forget(device)
        try remotes.forget(device)
        try devices.forget(device)
    }

    /// Ends what was started on demand, and waits for it.
    package func shutDown() async { await core.tasks.cancelAndWait() }
}

/// One part of the product, such as the remote or the media server.
protocol Area: Sendable {
    /// Its background work under `serve`. A lone command never calls this.
    func run() async throws
}
