import HearthNet
import HearthStore
import HubCore
import MediaLibrary
import MediaModel
import TestSupport
import Testing

@testable import HubControl

@Suite struct ResumePointTests {
    private static let film = "/films/Heat.mkv"
    private static let served = "/library/media/\(String(FileID.file(at: film), radix: 16)).mkv"

    private func open(_ store: Store) throws -> PlaybackStore {
        var libraries = LibraryOrigins { $0.authority == "10.0.0.1:8721" }
        libraries.add("uuid:nas#server", at: try #require(WebAddress("http://10.0.0.4:8200/")), isOwn: false)
        return try PlaybackStore(store) { [libraries] in libraries }
    }

    private func video(_ target: MediaRef.Target) -> MediaItem {
        MediaItem(MediaRef(target, namedBy: .commandLine), track: Track(url: "/cast/ab.mkv", kind: .video))
    }

    @Test(arguments: [("Book.m4b", 600, 300), ("Talk.mp3", 1800, 300), ("Song.mp3", 600, 0)])
    func longSoundHasOneAndASongHasNone(name: String, duration: Double, expected: Double) throws {
        let folder = try TemporaryFolder()
        let store = try open(Store(path: folder.path + "/state.db"))
        let item = MediaItem(MediaRef(.file(path: "/" + name), namedBy: .commandLine), track: Track(url: "/" + name))
        store.noteProgress(of: item, at: 300, duration: duration)
        #expect(try store.resumePoint(of: item) == expected)
    }

    @Test func aFilmHasOneByPathAndThroughTheLibrary() throws {
        let folder = try TemporaryFolder()
        let store = try open(Store(path: folder.path + "/state.db"))
        let shared = video(try #require(LibraryOrigins.sharedFile(servedAt: Self.served)))
        store.noteProgress(of: video(.file(path: Self.film)), at: 600, duration: 6000)
        #expect(try store.resumePoint(of: shared) == 600)
        store.noteProgress(of: shared, at: 5900, duration: 6000)
        #expect(try store.resumePoint(of: video(.file(path: Self.film))) == 0)
    }

    @Test(
        arguments: [
            ([film], .file(path: film)),
            (["http://10.0.0.1:8721" + served], .file(path: film)),
            // The newest wins, also from an address that the hub no longer has.
            ([film, "http://10.0.0.1:8721" + served, "http://192.168.1.7:8721" + served], .file(path: film)),
            (
                ["http://10.0.0.4:8200/MediaItems/22.mkv"],
                .libraryEntry(library: "uuid:nas#server", resource: "/MediaItems/22.mkv")
            ),
            (["https://example.org/a.mp4"], .address("https://example.org/a.mp4")),
        ] as [([String], MediaRef.Target)])
    func thoseOfFormatOneAreTakenOverOnce(origins: [String], target: MediaRef.Target) throws {
        let folder = try TemporaryFolder()
        let file = try Store(path: folder.path + "/state.db")
        _ = try open(file)
        try file.write { database in
            for (index, origin) in origins.enumerated() {
                try database.run("INSERT INTO resume_points VALUES (?, ?)", origin, Double(100 * (index + 1)))
            }
        }
        let store = try open(file)
        #expect(try store.resumePoint(of: video(target)) == Double(100 * origins.count))
        store.noteProgress(of: video(target), at: 999, duration: 6000)
        #expect(try open(file).resumePoint(of: video(target)) == 999)
    }
}
