import HubCore
import MediaEngine

/// What controllers ask of the player, whichever protocol they use.
extension PlayerState {
    // MARK: Transport

    package mutating func play() throws(RendererRefusal) {
        guard track != nil else { throw .nothingToPlay }
        guard !isActive else { return }
        if loadedTicket == nil { return start() }
        commands.append(.resume)
        phase = .buffering
    }

    /// Plays the current track from its beginning.
    package mutating func restart() {
        beginTrack()
        start()
    }

    /// A live stream cannot wait, so it stops.
    package mutating func pause() {
        guard isActive else { return }
        guard canPause else { return halt() }
        commands.append(.pause)
        phase = .paused
    }

    /// Moves one track on or back, and plays if `playing`.
    package mutating func skip(_ step: Int, playing: Bool) throws(RendererRefusal) {
        guard let target = step > 0 ? following : preceding else {
            throw .noSuchTrack
        }
        move(to: target)
        if playing { start() } else { halt() }
    }

    /// Moves one track on or back and plays it. Past either end of the list it stops.
    package mutating func skipOrStop(_ step: Int) {
        do { try skip(step, playing: true) } catch { finish() }
    }

    /// Keeps the phase: a stopped player starts from there at the next Play.
    package mutating func seek(to seconds: Double) throws(RendererRefusal) {
        guard track != nil else { throw .nothingToPlay }
        guard canSeek else { throw .cannotSeek }
        guard seconds <= (duration?.rounded(.up) ?? .infinity) else { throw .pastTheEnd }
        progress.position = max(0, seconds)
        if loadedTicket != nil { load(paused: phase == .paused) }
    }

    /// Stops at the end of everything. The playlist goes back to its top, ready to be played again.
    mutating func finish() {
        halt()
        progress.parts = []
        progress.part = 0
        progress.listsOpened = 0
        guard source == .playlist, let first = playlist.playOrder.first, first != settings.currentID else { return }
        settings.currentID = first
        beginTrack()
    }

    private mutating func start() {
        failure = nil
        failuresInARow = 0
        progress.hasPlayed = false
        progress.reconnections = 0
        load()
    }

    // MARK: Sources

    package mutating func select(_ source: Source) {
        settings.isInStandby = false
        guard source != self.source else { return }
        halt()
        settings.source = source
        failure = nil
        beginTrack()
    }

    package mutating func setStandby(_ isOn: Bool) {
        if isOn { halt() }
        settings.isInStandby = isOn
    }

    /// Takes a track from a controller that keeps the queue itself. A player that was playing goes on playing.
    package mutating func setCast(_ track: RendererTrack?) {
        let wasActive = isActive
        select(.cast)
        cast = track
        nextCast = nil
        failure = nil
        beginTrack()
        if wasActive { start() } else { halt() }
    }

    package mutating func tune(to channel: RendererTrack?, presetID: UInt32 = 0) {
        select(.radio)
        halt()
        settings.channel = channel
        settings.presetID = presetID
        failure = nil
        beginTrack()
    }

    package func preset(_ id: UInt32) -> RendererTrack? { presets.first { $0.id == id }?.track }

    mutating func setPresets(_ stations: [(id: UInt32, track: RendererTrack)]) {
        guard !stations.elementsEqual(presets, by: ==) else { return }
        presets = stations
        presetsToken &+= 1
        if preset(settings.presetID) == nil { settings.presetID = 0 }
    }

    // MARK: The playlist

    package mutating func play(id: UInt32) throws(RendererRefusal) {
        guard playlist[id] != nil else { throw .unknownID }
        select(.playlist)
        settings.currentID = id
        if settings.playlistMode.shuffle { playlist.shuffle(from: id) }
        restart()
    }

    package mutating func play(index: Int) throws(RendererRefusal) {
        guard playlist.ids.indices.contains(index) else { throw .badIndex }
        try play(id: playlist.ids[index])
    }

    /// Changes the playlist's mode, and that of casts if one is current or `ofCasts` is set.
    package mutating func changeMode(ofCasts: Bool = false, _ change: (inout PlayMode) -> Void) {
        let wasShuffling = settings.playlistMode.shuffle
        change(&settings.playlistMode)
        if ofCasts || source == .cast { change(&settings.castMode) }
        guard settings.playlistMode.shuffle != wasShuffling else { return }
        if wasShuffling { playlist.unshuffle() } else { playlist.shuffle(from: settings.currentID) }
    }

    mutating func apply(_ edit: RendererPlaylist.Edit) {
        let current = settings.currentID
        var heir: UInt32?
        if case .delete(current, _, _) = edit {
            heir = playlist.neighbour(of: current, step: 1, wrapping: settings.playlistMode.repeats != .off)
        }
        playlist.apply(edit, current: current)
        guard playlist[current] == nil else { return }

        // The current track has gone, or there was none.
        heir = heir == current ? nil : heir
        settings.currentID = heir ?? playlist.playOrder.first ?? 0
        guard source == .playlist, settings.currentID != current else { return }
        beginTrack()
        if isActive, heir != nil { start() } else { halt() }
    }
}
