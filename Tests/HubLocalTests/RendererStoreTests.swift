import HearthStore
import TestSupport
import Testing

@testable import HubLocal

@Suite struct RendererStoreTests {
    @Test func anyRunOfEditsIsReadBack() throws {
        let folder = try TemporaryFolder()
        let store = try RendererStore(Store(path: folder.path + "/state.db"))
        var state = PlayerState()
        var random = SeededGenerator(seed: 6)
        for step in 0..<400 {
            let victim = (state.playlist.ids + [0]).randomElement(using: &random) ?? 0
            let edit: RendererPlaylist.Edit =
                if step == 100 {
                    .clear
                } else if step % 3 == 0, victim != 0 {
                    try state.playlist.deleting(victim)
                } else {
                    try state.playlist.inserting(
                        RendererTrack(uri: "http://h/\(step)", metadata: "<é&'"), after: victim)
                }
            try store.save(edit)
            state.apply(edit)
        }
        let loaded = try store.load().playlist
        #expect(loaded.ids == state.playlist.ids && loaded.ids.count > 50)
        #expect(loaded.ids.map { loaded[$0] } == loaded.ids.map { state.playlist[$0] })

        try store.save(.clear)
        #expect(try store.load().playlist.lastID == state.playlist.lastID)
    }

    @Test func whatWasPlayingComesBackPaused() throws {
        let folder = try TemporaryFolder()
        let store = try RendererStore(Store(path: folder.path + "/state.db"))
        var state = PlayerState()
        for previous: UInt32 in [0, 1] {
            let edit = try state.playlist.inserting(RendererTrack(uri: "http://h/"), after: previous)
            try store.save(edit)
            state.apply(edit)
        }
        try state.play(id: 2)
        state.progress.position = 47
        state.settings.loudness.set(volume: 30)
        try store.save(RendererStore.Snapshot(state))

        let loaded = try store.load()
        #expect(loaded.settings == state.settings)
        #expect(loaded.phase == .paused && loaded.progress.position == 40)
    }
}
