import FoundationEssentials
import HearthBase
import HearthStore
import HubCore

/// All that a state folder holds and that cannot be made again.
///
/// As a file it has three lines: `Hearthcast backup` and the number of its layout, the SHA-256 of the third line, and
/// this value as JSON. A later version reads every earlier layout.
package struct Backup: Message {
    private static let title = "\(Product.name) backup "
    private static let layout = 1
    /// Its JSON must fit in one frame of the command socket.
    private static let mostBytes = 250 << 20

    /// The name of the hub that it was made of.
    package let hub: String
    package let created: Date
    /// In base64, as the certificates are.
    let database: String
    /// The files of the `HomeAuthority`, by name. A hub that has never served HTTPS has none.
    let certificates: [String: String]

    /// Copies one moment of a hub's state, which may be in use. It blocks.
    static func taken(of core: Core) throws -> Backup {
        if let notice = core.store.recoveryNotice {
            throw Failure(
                .conflict, "No backup was made, since it would replace a good one with an empty one. \(notice)",
                hint: "Restore your last backup. To keep the new state instead, start the hub again.")
        }
        var certificates: [String: String] = [:]
        for name in HomeAuthority.files {
            let path = "\(core.options.folders.state)/\(HomeAuthority.folderName)/\(name)"
            certificates[name] = try start(of: path, count: mostBytes)?.base64
        }
        return Backup(
            hub: core.options.name, created: Date(), database: try core.store.read { try $0.serialized() }.base64,
            certificates: certificates)
    }

    /// Reads a file, and refuses one that is damaged or in a newer layout. It blocks.
    package static func read(from path: String) throws -> Backup {
        let bytes = try OpenFile(path: path).read(at: 0, count: mostBytes)
        guard bytes.starts(with: title.utf8) else {
            throw Failure(
                .refused, "\(path) is not a backup of \(Product.name), or its start is damaged. Nothing was changed.",
                hint: "`hearthcast backup FILE` makes one.")
        }
        let lines = bytes.dropFirst(title.utf8.count).split(whereSeparator: isLineEnd).prefix(3).map {
            String(decoding: $0, as: UTF8.self).trimmed
        }
        let number = lines.first.flatMap { Int($0) }
        if let number, number > layout { throw newer }
        guard number == layout, lines.count == 3, Digest.sha256(lines[2].utf8).hex == lines[1] else { throw damaged }
        // Whatever is wrong with it, the advice is the same.
        guard let backup = try? JSON.decode(Backup.self, from: lines[2].utf8) else { throw damaged }
        return backup
    }

    /// Replaces an earlier backup, but no other file. It blocks.
    package func write(to path: String) throws {
        if let start = try Self.start(of: path, count: 100), !start.isEmpty, !start.starts(with: Self.title.utf8) {
            throw Failure(
                .conflict, "\(path) exists and is not a backup, so it was left as it is.", hint: "Choose another name.")
        }
        let json = try JSON.encode(self)
        let bytes = Array("\(Self.title)\(Self.layout)\n\(Digest.sha256(json).hex)\n".utf8) + json + [10]
        guard bytes.count <= Self.mostBytes else {
            throw Failure(.limit, "A backup can hold at most \(Self.mostBytes >> 20) MB.")
        }
        try PrivateFile.write(bytes, to: path.absolutePath)
    }

    static let damaged = Failure(
        .refused, "The backup is damaged or cut short. Nothing was changed.", hint: "Copy it again, or use another.")
    static let newer = Failure(
        .unsupported, "The backup was made by a newer version of \(Product.name). Nothing was changed.",
        hint: "Upgrade \(Product.name) on this machine first.")

    /// A transfer as text may have changed the line ends.
    private static func isLineEnd(_ byte: UInt8) -> Bool { byte == 10 || byte == 13 }

    /// Nil if there is no such file.
    private static func start(of path: String, count: Int) throws -> [UInt8]? {
        do {
            return try OpenFile(path: path).read(at: 0, count: count)
        } catch  where error.kind == .notFound {
            return nil
        }
    }
}
