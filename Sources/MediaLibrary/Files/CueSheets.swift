import HearthBase
import HearthStore
import MediaModel
import MediaReading

/// The cue sheets in one folder, each with the files that it describes.
struct CueSheets {
    struct Match: Equatable, Sendable {
        let path: String
        let sheet: CueSheet
        let parts: [Part]
        /// Differs whenever the sheet does.
        let stamp: Int
        /// Of two sheets for one file, the one that names it more exactly has the lower.
        fileprivate let rank: Int

        func describe(_ details: inout MediaDetails) {
            details.apply(sheet, parts: parts, in: MusicFolder(path.parentFolder))
            details.isSpoken = details.isSpoken || sheet.genre.map(MusicFolder.isWordForBooks) == true
            if let advice = sheet.encodingAdvice { Log.noteOnce("\(path): \(advice)") }
        }
    }

    /// By the name of the file of sound.
    private(set) var matches: [String: Match] = [:]
    /// The sheets that are of no use, by name, with the reason.
    private(set) var problems: [String: String] = [:]

    /// It reads them, and blocks.
    init(folder: String, entries: [FolderListing.Entry], encodings: TagEncodings) {
        let sheets = entries.filter {
            $0.type == nil && $0.kind == .file && $0.name.fileExtension == CueSheet.fileExtension
        }
        guard !sheets.isEmpty else { return }
        let sounds = entries.filter { $0.kind != .folder && $0.type?.kind == .audio }.map(\.name).sorted()
        for entry in sheets.sorted(by: { $0.name < $1.name }) {
            do { try add(entry, in: folder, among: sounds, encoding: encodings.named(for: folder)) } catch {
                problems[entry.name] = Failure(error).message
            }
        }
    }

    private mutating func add(
        _ entry: FolderListing.Entry, in folder: String, among sounds: [String], encoding: String?
    ) throws {
        let path = folder.appending(component: entry.name)
        let sheet = try CueSheet(TextFile.contents(at: path, atMost: CueSheet.largest), encoding: encoding)
        var isUsed = false
        for file in sheet.files {
            let found = Self.candidates(for: file, ofSheet: sheet.files.count == 1 ? entry.name : nil, among: sounds)
            guard let rank = found.firstIndex(where: { !$0.isEmpty }) else { continue }
            isUsed = true
            for name in found[rank] where matches[name]?.rank ?? .max > rank {
                matches[name] = Match(
                    path: path, sheet: sheet, parts: file.parts, stamp: entry.stamp &+ (encoding == nil ? 0 : 1),
                    rank: rank)
            }
        }
        guard !isUsed, let name = sheet.files.first?.name else { return }
        let advice = sheet.encodingAdvice.map { " " + $0 } ?? ""
        throw Failure(
            .notFound, "It is a cue sheet whose sound is not beside it. It names \"\(name.printable)\".\(advice)")
    }

    /// The files that may be meant, likeliest first. An image is often compressed or renamed after its sheet was
    /// written, and may be kept in two formats.
    ///
    /// - Parameter sheet: Its own name, if it describes just this file.
    private static func candidates(for file: CueSheet.File, ofSheet sheet: String?, among sounds: [String])
        -> [[String]]
    {
        let stem = file.name.fileStem.folded
        let named = sounds.filter { $0.fileStem.folded == stem }
        guard let own = sheet?.fileStem.folded else { return [named] }
        let namesakes = sounds.filter { $0.fileStem.folded == own || $0.folded == own }
        return [named, namesakes, sounds.count == 1 ? sounds : []]
    }
}
