extension Library {
    /// So many songs at random of an artist, a genre or all the music. Nil for any other container, and if it has no more.
    package func draw(_ count: Int, from container: ObjectID) async throws -> [ObjectID]? {
        try await query { catalog in
            switch container {
            case .view(let view) where view == .music || view.parent == .music: break
            case .collection(let id) where try [.person, .genre].contains(catalog.collection(id).kind): break
            default: return nil
            }
            let songs = try catalog.ids(in: .search(.kinds([.audio]), in: container, sort: []))
            return songs.count > count ? Array(songs.shuffled().prefix(count)) : nil
        }
    }
}
