import HearthBase
import HubLocal
import WebAPI

/// Here, positions count from 1.
extension Command {
    static let playlist = [
        list("playlist", summary: "List the saved playlists; make, edit or delete one"),
        list("playlist list", summary: "List the saved playlists"),
        showPlaylist, createPlaylist, addToPlaylist, removeFromPlaylist, moveInPlaylist, renamePlaylist, deletePlaylist,
        exportPlaylist, allowPlaylistEdits,
    ]

    private static func list(_ name: String, summary: String) -> Command {
        Command(name, summary: summary, examples: [name]) { invocation in
            let playlists = try await invocation.call(API.listPlaylists, Nothing())
            if playlists.isEmpty {
                Log.note("There are no saved playlists. `hearthcast playlist create NAME FILE...` makes one.")
            }
            let rows = playlists.map { [$0.name, String($0.count), $0.id] }
            try invocation.show(playlists, or: rows.isEmpty ? [] : table([["NAME", "ENTRIES", "ID"]] + rows))
        }
    }

    private static let showPlaylist = Command(
        "playlist show", "PLAYLIST", summary: "List a playlist's entries", examples: ["playlist show dinner"]
    ) { invocation in
        let page = try await invocation.call(API.showPlaylist, API.PlaylistRange(invocation.arguments[0]))
        let rows = page.entries.map {
            [String($0.position + 1), $0.title, $0.artist ?? "", $0.id == nil ? "not in the library" : ""]
        }
        try invocation.show(page, or: table(rows))
    }

    private static let createPlaylist = Command(
        "playlist create", "PLAYLIST [FILE|FOLDER|URL|ID...]", summary: "Make a playlist",
        examples: ["playlist create Dinner ~/Music/Jazz", "playlist create Imported old.m3u"]
    ) { invocation in
        try invocation.report(
            await invocation.call(
                API.createPlaylist, API.NewPlaylist(name: invocation.arguments[0], items: invocation.sources)))
    }

    private static let addToPlaylist = Command(
        "playlist add", "PLAYLIST FILE|FOLDER|URL|ID...", summary: "Add to a playlist",
        options: [Option("at", "N", help: "Insert at this position instead of at the end")],
        examples: ["playlist add dinner song.flac --at 1"]
    ) { invocation in
        let position = try invocation.value(of: "at").map(index(ofPlace:))
        let addition = API.PlaylistAddition(invocation.arguments[0], items: invocation.sources, position: position)
        try invocation.report(await invocation.call(API.addToPlaylist, addition))
    }

    private static let removeFromPlaylist = Command(
        "playlist remove", "PLAYLIST POSITION...", summary: "Remove entries from a playlist",
        examples: ["playlist remove dinner 2 5"]
    ) { invocation in
        let positions = try invocation.arguments.dropFirst().map(index(ofPlace:))
        try invocation.report(
            await invocation.call(
                API.removeFromPlaylist, API.PlaylistRemoval(invocation.arguments[0], positions: positions)))
    }

    private static let moveInPlaylist = Command(
        "playlist move", "PLAYLIST FROM TO", summary: "Move an entry within a playlist",
        examples: ["playlist move dinner 5 1"]
    ) { invocation in
        let positions = try invocation.arguments.dropFirst().map(index(ofPlace:))
        let move = API.PlaylistMove(invocation.arguments[0], from: positions[0], to: positions[1])
        try invocation.report(await invocation.call(API.moveInPlaylist, move))
    }

    private static let renamePlaylist = Command(
        "playlist rename", "OLD NEW", summary: "Rename a playlist", examples: ["playlist rename dinner Supper"]
    ) { invocation in
        let renaming = API.PlaylistRenaming(invocation.arguments[0], name: invocation.arguments[1])
        try invocation.report(await invocation.call(API.renamePlaylist, renaming))
    }

    private static let deletePlaylist = Command(
        "playlist delete", "PLAYLIST", summary: "Delete a playlist; its files are left as they are",
        examples: ["playlist delete Supper"]
    ) { invocation in
        let playlist = try await invocation.call(API.deletePlaylist, API.OnPlaylist(invocation.arguments[0]))
        try invocation.show(playlist, or: ["\(playlist.name) is deleted."])
    }

    private static let exportPlaylist = Command(
        "playlist export", "PLAYLIST", summary: "Print a playlist as M3U",
        examples: ["playlist export dinner > dinner.m3u8"]
    ) { invocation in
        let page = try await invocation.call(API.showPlaylist, API.PlaylistRange(invocation.arguments[0]))
        let lines = page.entries.flatMap {
            ["#EXTINF:\($0.duration.map(Int.init(clamping:)) ?? -1),\($0.title)", $0.location ?? ""]
        }
        try invocation.show(page, or: ["#EXTM3U"] + lines)
    }

    private static let allowPlaylistEdits = Command(
        "playlist allow-edits", "on|off", summary: "Let any UPnP controller on the network edit the playlists",
        examples: ["playlist allow-edits on"]
    ) { invocation in
        let edits = try await invocation.call(
            API.allowPlaylistEdits, API.PlaylistEdits(allowed: invocation.arguments[0] == "on"))
        try invocation.show(edits, or: ["Playlists are \(edits.allowed ? "editable" : "read-only") over UPnP."])
    }
}

extension Invocation {
    /// The arguments after the playlist's name, with those that are files made absolute for the hub.
    fileprivate var sources: [String] { arguments.dropFirst().map { $0.realPath ?? $0 } }

    fileprivate func report(_ playlist: PlaylistSummary) throws {
        try show(playlist, or: ["\(playlist.name) has \(playlist.count) \(playlist.count == 1 ? "entry" : "entries")."])
    }
}
