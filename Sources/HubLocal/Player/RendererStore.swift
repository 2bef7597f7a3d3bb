import HearthBase
import HearthStore
import HubCore
import MediaModel

/// Keeps the player's playlist and settings on disk. Each track names the one before it, so an edit writes two rows.
struct RendererStore: Sendable {
    /// What is saved besides the tracks.
    struct Snapshot: Equatable {
        var settings = PlayerState.Settings()
        /// Where a playlist track had got to, to the last ten seconds while it plays.
        var position: Double?

        init(_ state: PlayerState) {
            settings = state.settings
            let isInPlaylist = state.source == .playlist && state.phase != .stopped
            guard isInPlaylist, state.canSeek else { return }
            position = state.isActive ? (state.progress.position / 10).rounded(.down) * 10 : state.progress.position
        }
    }

    private static let schema = Schema(
        component: "renderer",
        migrations: [
            "create": """
            CREATE TABLE renderer_track (
                id INTEGER PRIMARY KEY AUTOINCREMENT, previous INTEGER NOT NULL,
                uri TEXT NOT NULL, metadata TEXT NOT NULL, is_local INTEGER NOT NULL);
            CREATE TABLE renderer_state (id INTEGER PRIMARY KEY CHECK (id = 1), json TEXT NOT NULL);
            """
        ])

    private let store: Store

    init(_ store: Store) throws {
        try store.migrate(Self.schema)
        self.store = store
    }

    /// The saved state. A track that was playing comes back paused: a machine that starts should not make a noise.
    func load(metadataFormat: (any MetadataFormat)? = nil) throws -> PlayerState {
        var state = PlayerState(metadataFormat: metadataFormat)
        state.playlist = try loadPlaylist()
        let json = try store.read { try $0.row("SELECT json FROM renderer_state") { $0.text(0) } }
        let snapshot = json.flatMap { json in
            attempt("Reading the player's settings") { try JSON.decode(SavedPlayer.self, from: json.utf8) }
        }
        state.settings = snapshot?.settings ?? state.settings
        if state.playlist[state.settings.currentID] == nil {
            state.settings.currentID = state.playlist.ids.first ?? 0
        } else if let position = snapshot?.position {
            state.phase = .paused
            state.progress.position = position
        }
        if state.settings.playlistMode.shuffle { state.playlist.shuffle(from: state.settings.currentID) }
        return state
    }

    func save(_ snapshot: Snapshot) throws {
        let json = try JSON.text(SavedPlayer(snapshot.settings, position: snapshot.position))
        try store.write { try $0.run("INSERT OR REPLACE INTO renderer_state VALUES (1, ?)", json) }
    }

    func save(_ edit: RendererPlaylist.Edit) throws {
        let relink = "UPDATE renderer_track SET previous = ? WHERE id = ?"
        try store.write { database in
            switch edit {
            case .insert(let id, let track, let previous, let next):
                try database.run(
                    "INSERT INTO renderer_track VALUES (?, ?, ?, ?, ?)",
                    Int(id), Int(previous), track.uri, track.metadata, track.namedBy != .network)
                try database.run(relink, Int(id), Int(next))
            case .delete(let id, let previous, let next):
                try database.run("DELETE FROM renderer_track WHERE id = ?", Int(id))
                try database.run(relink, Int(previous), Int(next))
            case .clear:
                try database.run("DELETE FROM renderer_track")
            }
        }
    }

    private func loadPlaylist() throws -> RendererPlaylist {
        try store.read { database in
            let rows = try database.rows("SELECT previous, id, uri, metadata, is_local FROM renderer_track") { row in
                let namer: Provenance = row.bool(4) ? .thisMachine : .network
                let track = RendererTrack(uri: row.text(2), metadata: row.text(3), namedBy: namer)
                return (UInt32(clamping: row.int(0)), (id: UInt32(clamping: row.int(1)), track: track))
            }
            var followers = Dictionary(rows) { first, _ in first }
            var entries: [(id: UInt32, track: RendererTrack)] = []
            while let entry = followers.removeValue(forKey: entries.last?.id ?? 0) { entries.append(entry) }
            let lastID = try database.row("SELECT seq FROM sqlite_sequence WHERE name = 'renderer_track'") { $0.int(0) }
            // A token from before the restart must not match by chance.
            return RendererPlaylist(entries, lastID: UInt32(clamping: lastID ?? 0), token: .random(in: 1...1 << 30))
        }
    }
}
