import HearthBase
import HubCore
import MediaEngine
import MediaModel

/// The player as the desktop sees it, through MPRIS.
extension Renderer {
    /// Runs until cancelled. Outside a desktop session it does nothing.
    func serveDesktop(as name: String) async {
        if let desktop = MPRIS(name: name) {
            observe { desktop.show($0.desktopStatus) }
            let (commands, queue) = AsyncStream<MPRIS.Command>.makeStream(bufferingPolicy: .bufferingNewest(64))
            do {
                try await race(
                    { try await desktop.run { queue.yield($0) } },
                    {
                        for await command in commands {
                            await attempt("A media key") { try await self.change { try $0.obey(command) } }
                        }
                    })
            } catch {
                Log.detail("Media keys will not work. \(error)")
            }
        }
        await untilCancelled()
    }
}

extension PlayerState {
    private static let loops: [RepeatMode: MPRIS.Loop] = [.off: .off, .one: .track, .all: .playlist]

    var desktopStatus: MPRIS.Status {
        var status = MPRIS.Status()
        status.phase = isActive ? .playing : phase == .paused ? .paused : .stopped
        status.volume = Double(settings.loudness.volume) / Double(VolumeSettings.maximum)
        status.loop = Self.loops[mode.repeats] ?? .off
        status.shuffles = mode.shuffle
        guard let track else { return status }

        let item = metadataFormat?.track(in: track.metadata)
        let song = progress.streamTitle.map(StreamTitle.init)
        status.trackNumber = Int(trackCount)
        status.url = track.uri
        status.title = song?.title ?? item?.title
        status.artist = song?.artist ?? item?.artist
        status.album = song == nil ? item?.album : item?.title
        // The desktop would open whatever a controller put here.
        status.artwork = item?.artwork.flatMap { MediaAccess.refusal(of: $0, namedBy: .network) == nil ? $0 : nil }
        status.duration = duration
        status.position = progress.position
        status.canSeek = canSeek
        status.canGoNext = following != nil
        status.canGoPrevious = preceding != nil
        return status
    }

    mutating func obey(_ command: MPRIS.Command) throws(RendererRefusal) {
        switch command {
        case .play: try play()
        case .pause: pause()
        case .playPause: if isActive { pause() } else { try play() }
        case .stop: halt()
        case .next: try skip(1, playing: isActive)
        case .previous: try skip(-1, playing: isActive)
        case .seek(let offset) where progress.position + offset > (duration ?? .infinity):
            try skip(1, playing: isActive)
        case .seek(let offset): try seek(to: progress.position + offset)
        case .setPosition(let seconds): try seek(to: seconds)
        case .open(let url):
            setCast(RendererTrack(uri: url, namedBy: .thisMachine))
            try play()
        case .setVolume(let level): settings.loudness.set(volume: Int(clamping: level * Double(VolumeSettings.maximum)))
        case .setLoop(let loop): changeMode { $0.repeats = Self.loops.first { $0.value == loop }?.key ?? .off }
        case .setShuffle(let isOn): changeMode { $0.shuffle = isOn }
        }
    }
}
