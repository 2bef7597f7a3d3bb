import HearthBase
import HubCore
import MediaEngine
import MediaModel
import Testing

@testable import HubLocal

extension PlayerState {
    /// A player whose playlist holds `http://h/1` and so on, with ids from 1.
    fileprivate init(tracks count: Int, mode: PlayMode = PlayMode()) throws {
        self.init()
        for id in 0..<UInt32(count) {
            apply(try playlist.inserting(RendererTrack(uri: "http://h/\(id + 1)"), after: id))
        }
        changeMode { $0 = mode }
    }

    /// Tells it news of the loaded track, and returns what it then asks of the engine.
    @discardableResult
    fileprivate mutating func tell(_ news: PlayerEvent.News...) -> [String] {
        for item in news {
            _ = takeCommands()
            hear(PlayerEvent((item == .followed ? upcoming?.ticket : loadedTicket) ?? 0, item))
        }
        return takeCommands().map { command in
            switch command {
            case .load(let item, _, _, let delay): "load \(item.url)" + (delay > 0 ? " later" : "")
            case .setNext(let item): "next \(item?.url ?? "none")"
            default: "\(command)"
            }
        }
    }
}

@Suite struct PlayerStateTests {
    static let dead = Failure(.unreachable, "Nothing answers.")

    @Test func joinsTracksAndReturnsToTheTop() throws {
        var state = try PlayerState(tracks: 3)
        try state.play()
        #expect(state.tell() == ["load http://h/1", "next http://h/2"])
        #expect(state.tell(.playing, .followed) == ["next http://h/3"])
        #expect(state.tell(.followed, .ended) == ["stop"])
        #expect(state.settings.currentID == 1 && state.phase == .stopped)
    }

    @Test(arguments: [(RepeatMode.off, "stop"), (.all, "load http://h/1"), (.one, "load http://h/2")])
    func repeats(mode: RepeatMode, afterTheLast: String) throws {
        var state = try PlayerState(tracks: 2, mode: PlayMode(repeats: mode))
        try state.play(id: 2)
        #expect(state.tell(.ended).first == afterTheLast)
    }

    @Test func shufflePlaysEachOnceAndKeepsTheList() throws {
        var state = try PlayerState(tracks: 50, mode: PlayMode(shuffle: true))
        try state.play(id: 7)
        state.apply(try state.playlist.inserting(RendererTrack(uri: "http://h/late"), after: 50))
        var heard: [UInt32] = []
        while state.isActive {
            heard.append(state.settings.currentID)
            state.tell(.ended)
        }
        #expect(heard.sorted() == Array(1...51) && heard != heard.sorted() && heard.first == 7)
        #expect(state.playlist.ids == Array(1...51))
    }

    @Test(arguments: RepeatMode.allCases)
    func triesEachBadEntryOnce(mode: RepeatMode) throws {
        var state = try PlayerState(tracks: 3, mode: PlayMode(repeats: mode))
        try state.play()
        let steps = (1...3).map { _ in state.tell(.failed(Self.dead)).first }
        #expect(steps == ["load http://h/2", "load http://h/3 later", "stop"])
        #expect(state.failure == Self.dead)
    }

    @Test func aBrokenSoundDeviceSkipsNothing() throws {
        var state = try PlayerState(tracks: 3)
        try state.play()
        #expect(state.tell(.failed(AudioDevice.missing)) == ["stop"])
        #expect(state.settings.currentID == 1)
    }

    @Test func aTrackDeletedAfterItWasJoinedIsNotPlayed() throws {
        var state = try PlayerState(tracks: 3)
        try state.play()
        state.tell(.playing)
        let joined = try #require(state.upcoming?.ticket)
        state.apply(try state.playlist.deleting(2))
        #expect(state.tell() == ["next http://h/3"])
        state.hear(PlayerEvent(joined, .followed))
        #expect(state.tell() == ["load http://h/3"])
    }

    @Test(arguments: [(1, 2, "load http://h/2"), (2, 1, "stop")] as [(UInt32, UInt32, String)])
    func deletingTheCurrentTrackMovesOn(playing: UInt32, current: UInt32, command: String) throws {
        var state = try PlayerState(tracks: 2)
        try state.play(id: playing)
        state.tell(.playing)
        state.apply(try state.playlist.deleting(playing))
        #expect(state.tell() == [command])
        #expect(state.settings.currentID == current)
    }

    @Test func thePlaylistsRepeatDoesNotTrapACast() throws {
        var state = try PlayerState(tracks: 1, mode: PlayMode(repeats: .all))
        state.setCast(RendererTrack(uri: "http://h/cast"))
        try state.play()
        #expect(state.tell(.playing, .ended) == ["stop"])
    }

    @Test func radioReconnectsAndInTheEndGivesUp() throws {
        var state = PlayerState()
        var live = StreamDetails()
        live.isOpenEnded = true
        state.tune(to: RendererTrack(uri: "http://h/radio"))
        try state.play()
        #expect(state.tell(.details(live), .playing, .ended) == ["load http://h/radio later"])
        for _ in 1..<PlayerState.reconnectionLimit { state.tell(.failed(Self.dead)) }
        #expect(state.phase == .buffering)
        #expect(state.tell(.failed(Self.dead)) == ["stop"])
    }

    @Test func aListsEntriesPlayInTurnWithNoneOfTheCallersRights() async throws {
        var state = PlayerState()
        state.setCast(RendererTrack(uri: "http://h/dir/list.m3u", namedBy: .thisMachine))
        try state.play()
        _ = state.takeCommands()
        let list = Array("file:///etc/passwd\nhttp://127.0.0.1/a\nb.mp3\n".utf8)
        let text = PlayerEvent(state.loadedTicket ?? 0, .text(list, url: "http://h/dir/list.m3u"))
        state.hear(await PlayerState.readingList(in: text))
        #expect(state.takeCommands() == [.load(PlayerItem(ticket: state.loadedTicket ?? 0, url: "http://127.0.0.1/a"))])
        #expect(state.tell(.failed(Self.dead)) == ["load http://h/dir/b.mp3 later"])
    }

    @Test func aListThatNamesItselfEnds() throws {
        var state = PlayerState()
        state.setCast(RendererTrack(uri: "http://h/a.m3u"))
        try state.play()
        for _ in 0...PlayerState.nestedListLimit { state.tell(.list(["http://h/a.m3u"])) }
        #expect(state.phase == .stopped && state.failure?.kind == .limit)
    }

    @Test func refusesPastItsLimits() throws {
        let track = RendererTrack(uri: "http://h/")
        let full = RendererPlaylist((1...UInt32(Limits.queueEntries)).map { ($0, track) })
        #expect(throws: RendererRefusal.full("The playlist holds at most 100000 tracks")) {
            try full.inserting(track, after: 0)
        }
        let wordy = RendererTrack(uri: "http://h/", metadata: String(repeating: "x", count: 64 << 10))
        #expect(throws: RendererRefusal.self) { try RendererPlaylist().inserting(wordy, after: 0) }
    }

    @Test(arguments: [(100, 100, 1.0), (100, 60, 0.1), (0, 100, 0)])
    func volumeIsHalfADecibelAStepUpToTheLimit(volume: Int, limit: Int, gain: Double) {
        var state = PlayerState()
        state.settings.loudness.limit = limit
        state.settings.loudness.set(volume: volume)
        #expect(state.takeCommands() == (gain == 1 ? [] : [.setLevels(SoundLevels(gain: gain))]))
    }
}
