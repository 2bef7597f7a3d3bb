import HearthBase
import HearthStore
import MediaModel

/// Finds the files that a playlist names, though it may have been written on another system or before a move.
struct PlaylistLocator {
    private let folder: String
    /// For each folder that had to be searched, its real names by their folded form.
    private var names: [String: [String: String]] = [:]

    init(playlist path: String) { folder = path.parentFolder }

    /// The real path of the file, or nil if it cannot be found.
    mutating func locate(_ location: String) -> String? {
        if let (file, number) = location.fileAndPart { return locate(file)?.appending(part: number) }
        let isURL = location.prefix(5).lowercased() == "file:"
        let written = isURL ? String(location.dropFirst(5).trimmingPrefix("//localhost")).percentDecoded : location
        if let exact = (written.hasPrefix("/") ? written : folder.appending(component: written)).realPath {
            return exact
        }
        let slashed = String(decoding: written.utf8.map { $0 == 0x5C ? 0x2F : $0 }, as: UTF8.self)
        return search(for: slashed) ?? (slashed.contains("%") ? search(for: slashed.percentDecoded) : nil)
    }

    private mutating func search(for path: String) -> String? {
        let parts = path.pathComponents[...]
        guard parts.count <= 64 else { return nil }
        guard path.hasPrefix("/") || parts.first?.hasSuffix(":") == true else { return follow(parts, from: folder) }
        // An absolute path from another machine: the longest end of it that exists near the playlist.
        let bases = [folder, folder.parentFolder, folder.parentFolder.parentFolder]
        for start in parts.indices {
            for base in start == 0 ? ["/"] + bases : bases {
                if let found = follow(parts[start...], from: base) { return found }
            }
        }
        return nil
    }

    /// Walks down from `base`, ignoring case and normalisation as Windows and macOS do.
    private mutating func follow(_ parts: ArraySlice<String>, from base: String) -> String? {
        var path = base
        for part in parts {
            guard let next = path.appending(component: part).realPath ?? lookAlike(of: part, in: path) else {
                return nil
            }
            path = next
        }
        return path
    }

    private mutating func lookAlike(of name: String, in folder: String) -> String? {
        if names[folder] == nil {
            let listed = FolderListing.entries(in: folder).map(\.name)
            names[folder] = Dictionary(listed.map { ($0.folded, $0) }) { min($0, $1) }
        }
        return names[folder]?[name.folded].flatMap { folder.appending(component: $0).realPath }
    }
}
