import HearthBase
import HearthStore

extension SavedPlaylists {
    package struct Playlist: Equatable, Sendable {
        package let id: Int
        package var name: String
        package var summary: String
        /// OpenHome's number for its picture.
        package var image: Int
        /// Rises with each change.
        package let version: Int
        package let count: Int
    }

    package struct Entry: Equatable, Sendable {
        package let id: Int
        package let item: PlaylistItem
    }

    /// A place among a playlist's entries. One given by id holds whatever others have edited meanwhile.
    package enum Place: Hashable, Sendable {
        case position(Int)
        case entry(Int)
        /// With 0, the start.
        case after(entry: Int)
        case end
    }
}

extension SavedPlaylists.Playlist {
    func position(of place: SavedPlaylists.Place, in database: Database) throws -> Int {
        switch place {
        case .position(let position): return position
        case .end: return count
        case .after(let entry): return entry == 0 ? 0 : try position(of: .entry(entry), in: database) + 1
        case .entry(let entry):
            let query = "SELECT position FROM playlist_entry WHERE id = ? AND playlist = ?"
            guard let position = try database.row(query, entry, id, decode: { $0.int(0) }) else {
                throw Failure(.notFound, "\(name) has no entry with the id \(entry).")
            }
            return position
        }
    }

    func check(_ position: Int) throws {
        guard !(0..<count).contains(position) else { return }
        throw Failure(.notFound, "\(name) has no entry there: it has \(count).")
    }
}
