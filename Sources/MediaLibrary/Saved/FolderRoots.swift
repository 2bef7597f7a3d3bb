import HearthBase
import HearthStore
import MediaModel

/// The folders beneath which the owner lets browsers choose what is shared. Its calls block.
package struct FolderRoots: Sendable {
    private static let mostListed = 2_000

    let store: Store

    /// Real paths.
    package func all() throws -> [String] {
        try store.read { try $0.rows("SELECT path FROM folder_root ORDER BY rowid") { $0.text(0) } }
    }

    package func allow(_ path: String) throws {
        guard let real = Self.realFolder(path) else {
            throw Failure(.notFound, "\(path) is not a folder that the hub's user can read.")
        }
        _ = try store.write { try $0.run("INSERT OR IGNORE INTO folder_root VALUES (?)", real) }
    }

    /// What was shared beneath it stays shared.
    package func disallow(_ path: String) throws {
        let plain = path.withoutSpareSlashes
        let real = path.realPath ?? plain
        guard try store.write({ try $0.run("DELETE FROM folder_root WHERE path IN (?, ?)", plain, real) }) > 0 else {
            throw Failure(
                .notFound, "Browsers do not choose beneath \(path).", hint: "`hearthcast media` lists the roots.")
        }
    }

    /// The folders in one that may be chosen, or for nil the roots. Links and hidden folders are left out.
    package func choices(in path: String?) throws -> FolderChoices {
        guard let path else { return FolderChoices(path: nil, parent: nil, folders: try all()) }
        let folder = try checked(path)
        let names = try FolderListing(path: folder).entries.filter { $0.kind == .folder && !$0.name.hasPrefix(".") }
            .map { (key: $0.name.naturalSortKey, name: $0.name) }.sorted { $0.key < $1.key }.prefix(Self.mostListed)
        return FolderChoices(
            path: folder, parent: try all().contains(folder) ? nil : folder.parentFolder,
            folders: names.map { folder.appending(component: $0.name) })
    }

    /// The path, if it is the real path of a folder that may be chosen. The refusal is the same whether or not it exists.
    package func checked(_ path: String) throws -> String {
        guard try covers(path), Self.realFolder(path) == path else {
            throw Self.refusal
        }
        return path
    }

    /// By its text alone, since a folder that is shared may have gone.
    package func covers(_ path: String) throws -> Bool {
        try all().contains { root in
            path.isInside(root) && !path.utf8.contains(0)
                && !path.pathComponents.dropFirst(root.pathComponents.count).contains {
                    $0.utf8.first == UInt8(ascii: ".")
                }
        }
    }

    package static let refusal = Failure(
        .forbidden, "A browser may choose only folders beneath the roots that the owner allowed.",
        hint: "Run `hearthcast media allow FOLDER` on the hub's machine.")

    /// Nil unless it is a folder that can be listed.
    private static func realFolder(_ path: String) -> String? {
        guard let real = path.realPath, attempt("Listing \(real)", { try FolderListing(path: real) }) != nil else {
            return nil
        }
        return real
    }
}
