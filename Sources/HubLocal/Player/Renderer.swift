import HearthBase
import MediaEngine

/// This machine's player. Every controller goes through it, so a change made by one shows at once in the others.
package actor Renderer {
    package private(set) var state: PlayerState
    private let engine: any PlaybackEngine
    private let store: RendererStore
    private var saved: RendererStore.Snapshot
    private var observers: [@Sendable (PlayerState) -> Void] = []

    /// When the engine last told its position.
    private var positionTime = ContinuousClock.now

    init(engine: any PlaybackEngine, store: RendererStore, metadataFormat: any MetadataFormat) throws {
        let state = try store.load(metadataFormat: metadataFormat)
        self.engine = engine
        self.store = store
        self.state = state
        saved = .init(state)
    }

    /// Where it is at this moment, in seconds. Nil unless it is playing.
    package var exactPosition: Double? {
        state.phase == .playing ? state.progress.position + positionTime.duration(to: .now).inSeconds : nil
    }

    /// Follows the engine until cancelled, and then saves the exact position and falls silent.
    func run() async {
        for await event in engine.events {
            let event = await PlayerState.readingList(in: event)
            if case .position = event.news { positionTime = .now }
            change { $0.hear(event) }
        }
        change { $0.pause() }
        await engine.shutDown()
    }

    /// Shows `observer` the state now and after each change. It must not keep the state, or each edit would copy it.
    package func observe(_ observer: @escaping @Sendable (PlayerState) -> Void) {
        observers.append(observer)
        observer(state)
    }

    package func change<Result, Refusal>(_ body: (inout PlayerState) throws(Refusal) -> Result) throws(Refusal)
        -> Result
    {
        defer { settle() }
        return try body(&state)
    }

    /// Edits the playlist, on disk first: an edit that was acknowledged survives a kill.
    package func edit(_ edit: RendererPlaylist.Edit) throws {
        try store.save(edit)
        change { $0.apply(edit) }
    }

    package func changeLoudness(_ body: (inout VolumeSettings) throws -> Void) rethrows {
        var loudness = state.settings.loudness
        try body(&loudness)
        change { $0.settings.loudness = loudness }
    }

    package func insert(_ track: RendererTrack, after previous: UInt32) throws -> UInt32 {
        try edit(state.playlist.inserting(state.playlist.withFirstRights(track), after: previous))
        return state.playlist.lastID
    }

    /// Finds out which formats are installed. That starts GStreamer, so it waits until a controller asks.
    package func learnFormats() async {
        guard state.mimeTypes == nil else { return }
        let types = await engine.mimeTypes()
        change { $0.mimeTypes = types }
    }

    private func settle() {
        for command in state.takeCommands() { engine.send(command) }
        if let complaint = state.complaint.take() { Log.complain(complaint) }
        for observer in observers { observer(state) }
        let snapshot = RendererStore.Snapshot(state)
        guard exchange(&saved, with: snapshot) != snapshot else { return }
        do { try store.save(snapshot) } catch { Log.complain("The player's settings were not saved. \(error)") }
    }
}
