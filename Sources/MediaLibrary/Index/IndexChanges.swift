import HearthBase
import MediaReading

/// A file on its way into the index.
struct FileRecord: Sendable {
    /// What its surroundings say of it. Few files have any, so it takes no room in the others.
    enum Context: Sendable {
        case none
        indirect case cueSheet(CueSheets.Match)
        indirect case video(VideoIdentity)
    }

    let id: Int
    let folder: String
    let name: String
    var kind: ObjectKind
    /// The extension of the type that it is, if it is media.
    var form: String?
    var size = 0
    /// In seconds since 1970; 0 for what is not a file. It dates a photo that has no date of its own.
    var modified = 0
    /// Differs whenever the file does.
    var stamp = 0
    /// When it came into the library, in nanoseconds since 1970.
    var added = 0
    var beside = Beside()
    /// Whether it replaces a row.
    var isKnown = false
    var tagEncoding = TagEncodings.usual
    var context = Context.none
    var details = MediaDetails()
    var problem: String?

    /// An empty `name` stands for the folder itself.
    var path: String { name.isEmpty ? folder : folder.appending(component: name) }

    var video: VideoIdentity? { if case .video(let identity) = context { identity } else { nil } }

    var request: ReadingRequest { ReadingRequest(path: path, form: form ?? name.fileExtension, encoding: tagEncoding) }

    mutating func skip(because reason: String) {
        kind = .skipped
        problem = reason
    }
}

/// What lies beside a file, which can change while the file does not.
struct Beside: Equatable, Sendable {
    /// The id of a picture.
    var cover: Int?
    /// File names with slashes between them.
    var subtitles: String?
}

/// What a scan has found since its last commit.
struct IndexChanges: Sendable {
    struct Folder {
        let path: String
        let isRoot: Bool
        let cover: Int?
        /// As `PassedOver` writes it.
        let passedOver: String?
        let isKnown: Bool
    }

    var folders: [Folder] = []
    /// Paths, each with everything below it.
    var removedFolders: [String] = []
    var files: [FileRecord] = []
    var removedFiles: [Int] = []
    var neighbours: [(file: Int, beside: Beside)] = []

    var count: Int { folders.count + removedFolders.count + files.count + removedFiles.count + neighbours.count }

    mutating func add(_ other: IndexChanges) {
        folders += other.folders
        removedFolders += other.removedFolders
        files += other.files
        removedFiles += other.removedFiles
        neighbours += other.neighbours
    }
}
