import MediaModel

/// Row ids that are hashes of what they stand for, so that they survive rescans, restarts and a rebuilt index.
enum StableID {
    static func file(named name: String, in folder: Int) -> Int { FileID.file(named: name, in: folder) }
    static func file(at path: String) -> Int { FileID.file(at: path) }
    static func folder(at path: String) -> Int { FileID.folder(at: path) }

    /// - Parameter owner: Tells apart collections that have the same key, as an artist does for albums.
    static func collection(_ kind: ObjectKind, key: String, owner: Int = 0) -> Int {
        FileID.hash(key, seed: owner &* 31 &+ kind.rawValue)
    }
}
