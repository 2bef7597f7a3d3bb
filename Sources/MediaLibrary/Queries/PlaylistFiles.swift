import HearthBase
import MediaReading
import Synchronization

/// The playlist files that one query looks into. They are read when browsed, so that their entries follow the files
/// that come and go.
///
/// A shared disk may hang, and other queries must not wait for it. So a query only notes which files it wants, and is
/// run again once they have been read.
final class PlaylistFiles: Sendable {
    enum Entry: Sendable {
        /// The id that the file has if it is in the library.
        case file(Int)
        case link(PlaylistFile.Entry)
        case missing
    }

    typealias Reader = @Sendable (_ path: String) -> [Entry]

    private let state = Mutex((known: [String: [Entry]](), wanted: Set<String>()))

    /// False if what the query has worked out rests on a file that is yet to be read.
    var isComplete: Bool { state.withLock { $0.wanted.isEmpty } }

    /// Nothing, until the file has been read.
    func entries(at path: String) -> [Entry] {
        state.withLock { state in
            if state.known[path] == nil { state.wanted.insert(path) }
            return state.known[path] ?? []
        }
    }

    /// One on a disk that is away is empty for now.
    func readWanted(with reader: @escaping Reader) async throws {
        for path in state.withLock({ exchange(&$0.wanted, with: []) }) {
            let entries = await attempt("Reading \(path)") { try await Disk.holding(path).run { reader(path) } } ?? []
            try Task.checkCancellation()
            state.withLock { $0.known[path] = entries }
        }
    }

    static func read(_ path: String) -> [Entry] {
        var locator = PlaylistLocator(playlist: path)
        do {
            let playlist = try PlaylistFile.read(OpenFile(shared: path), named: path)
            return playlist.entries.map { entry in
                if entry.isRemote { return .link(entry) }
                if let found = locator.locate(entry.location) { return .file(StableID.file(at: found)) }
                if let advice = playlist.encodingAdvice { Log.noteOnce("An entry of \(path) has no file. \(advice)") }
                return .missing
            }
        } catch {
            if !path.isEmpty { Log.complain("Skipped \(Failure(error).concerning(path))") }
            return []
        }
    }
}
