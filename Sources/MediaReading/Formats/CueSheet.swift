import HearthBase
import HearthStore
import MediaModel

/// Where the tracks of a CD begin in the files that it was ripped to, and what they are called.
package struct CueSheet: Equatable, Sendable {
    package struct File: Equatable, Sendable {
        /// As the sheet has it, which is often no longer so.
        package let name: String
        package var parts: [Part] = []
    }

    package static let fileExtension = "cue"
    package static let largest = 1 << 20
    private static let sectorsPerSecond = 75.0
    /// Sound before the first track that is longer than this is a hidden track, and not the usual pause.
    private static let longestPause = 10.0

    package private(set) var title: String?
    private(set) var performer: String?
    package private(set) var composer: String?
    package private(set) var genre: String?
    package private(set) var date: String?
    package private(set) var disc: Int?
    package private(set) var files: [File] = []
    /// Names the encoding that was guessed, if one was.
    package let encodingAdvice: String?

    /// - Parameter encoding: What its folder names for text that is not Unicode.
    package init(_ bytes: [UInt8], encoding: String? = nil) throws(Failure) {
        let guess = encoding == nil ? Self.encodingOfNames(in: bytes) : nil
        let text = TextFile(bytes, otherwise: encoding ?? guess, isGuess: guess != nil)
        encodingAdvice = text.encodingAdvice(about: "The cue sheet")
        // A track's names may come before or after its index, and its pause may lie in the file before.
        var tracks: [(part: Part, file: Int?, isAudio: Bool)] = []
        for (number, line) in text.utf8.split(separator: 0x0A, omittingEmptySubsequences: false).enumerated() {
            let (command, rest) = Self.firstWord(of: String(decoding: line.prefix(4096), as: UTF8.self).printable)
            switch command {
            case "FILE": files.append(File(name: Self.fileName(in: rest)))
            case "TRACK":
                guard tracks.count < Part.most else { throw Failure(.limit, "It has more than \(Part.most) tracks.") }
                let (given, kind) = Self.firstWord(of: rest)
                let next = (tracks.last?.part.number ?? 0) + 1
                let part = Part(number: max(Quantity.count.read(given) ?? 0, next), start: 0)
                tracks.append((part, nil, !kind.uppercased().hasPrefix("MODE")))
            case "INDEX":
                let (index, time) = Self.firstWord(of: rest)
                guard Int(index) == 1, let last = tracks.indices.last else { continue }
                guard let seconds = Self.seconds(in: time) else {
                    throw Failure(
                        .invalid,
                        "Line \(number + 1) has the time \"\(time.prefix(20).printable)\", which is not MM:SS:FF.")
                }
                if files.isEmpty { files.append(File(name: "")) }
                tracks[last].part.start = seconds
                tracks[last].file = files.count - 1
            default:
                let (name, value) = command == "REM" ? Self.firstWord(of: rest) : (command, rest)
                guard let value = Self.unquoted(value) else { continue }
                if let last = tracks.indices.last { tracks[last].part.note(name, value) } else { note(name, value) }
            }
        }
        for case (let part, let file?, true) in tracks { files[file].parts.append(part) }
        files.removeAll(where: \.parts.isEmpty)
        guard !files.isEmpty else { throw Failure(.invalid, "It lists no tracks of sound.") }
        for file in files {
            guard let wrong = zip(file.parts, file.parts.dropFirst()).first(where: { $0.start >= $1.start })?.1 else {
                continue
            }
            throw Failure(.invalid, "Track \(wrong.number) does not begin after the one before it.")
        }
        files[0].parts = Self.withHiddenTrack(files[0].parts)
    }

    /// The tracks in FLAC's own CUESHEET block, which has no titles.
    package static func parts(ofFLACBlock block: [UInt8], sampleRate: Int) -> [Part] {
        func offset(at place: Int) -> Double? {
            guard let high = block.number(at: place, size: 4), let low = block.number(at: place + 4, size: 4) else {
                return nil
            }
            return Double(high) * 0x1p32 + Double(low)
        }
        var parts: [Part] = []
        var place = 396
        // The lead-out, which comes last, has no index.
        while let start = offset(at: place), let indexCount = block.number(at: place + 35, size: 1), indexCount > 0 {
            let indexes = (0..<indexCount).map { place + 36 + 12 * $0 }
            let isAudio = block[place + 21] & 0x80 == 0
            if isAudio, let index = indexes.first(where: { block.number(at: $0 + 8, size: 1) == 1 }).flatMap(offset) {
                parts.append(Part(number: Int(block[place + 8]), start: (start + index) / Double(sampleRate)))
            }
            place += 36 + 12 * indexCount
        }
        return withHiddenTrack(parts)
    }

    /// The detector is shown only the names, since the English of the commands would make any alphabet seem Latin.
    private static func encodingOfNames(in bytes: [UInt8]) -> String? {
        let lines = bytes.split { $0 == 0x0A || $0 == 0x0D }.filter { $0.contains { $0 >= 0x80 } }
        let names = lines.map { $0.drop { $0 <= 0x20 }.drop { $0 > 0x20 }.filter { $0 != UInt8(ascii: "\"") } }
        return DecodedText(Array(names.joined())).guessedEncoding.flatMap { $0.isEncodingWithASCII ? $0 : nil }
    }

    private static func withHiddenTrack(_ parts: [Part]) -> [Part] {
        guard let first = parts.first, first.number == 1, first.start > longestPause else { return parts }
        return [Part(number: 0, start: 0, title: "Hidden Track")] + parts
    }

    private mutating func note(_ name: String, _ value: String) {
        switch name {
        case "TITLE": title = value
        case "PERFORMER": performer = value
        case "SONGWRITER", "COMPOSER": composer = value
        case "GENRE": genre = value
        case "DATE": date = MediaDetails.day(from: value)
        case "DISCNUMBER": disc = TrackPosition(value)?.track
        default: break
        }
    }

    /// The word is in upper case.
    private static func firstWord(of line: String) -> (word: String, rest: String) {
        let text = line.drop(while: \.isWhitespace)
        let word = text.prefix { !$0.isWhitespace }
        return (word.uppercased(), text[word.endIndex...].trimmed)
    }

    /// Editors curl quotes, and rippers leave those inside a title as they are.
    private static func unquoted(_ text: String) -> String? {
        let isQuoted = text.first.map("\"“„".contains) == true
        var inner = isQuoted ? text.dropFirst() : text[...]
        if isQuoted, let closing = inner.lastIndex(where: "\"”“".contains) { inner.remove(at: closing) }
        return inner.prefix(500).trimmed.nonEmpty
    }

    /// The name is followed by a type, such as WAVE.
    private static func fileName(in text: String) -> String {
        let type = text.reversed().prefix { $0.isLetter || $0.isNumber }.count
        let hasType = text.dropLast(type).last?.isWhitespace == true
        let path = unquoted(hasType ? text.dropLast(type).trimmed : text) ?? ""
        return String(path.split(whereSeparator: "\\/".contains).last ?? "")
    }

    private static func seconds(in time: String) -> Double? {
        let fields = time.split(separator: ":", omittingEmptySubsequences: false).map { Quantity.count.read($0) }
        guard fields.count == 3, let minutes = fields[0], let seconds = fields[1], let sectors = fields[2],
            seconds < 60, sectors <= 75
        else { return nil }
        return Double(minutes * 60 + seconds) + Double(sectors) / sectorsPerSecond
    }
}

extension Part {
    fileprivate mutating func note(_ name: String, _ value: String) {
        switch name {
        case "TITLE": title = value
        case "PERFORMER": artist = value
        case "SONGWRITER", "COMPOSER": composer = value
        default: break
        }
    }
}

extension MediaDetails {
    /// Takes the tracks from a cue sheet, and the names that the tags lack.
    package mutating func apply(_ sheet: CueSheet, parts: [Part], in folder: MusicFolder) {
        // One track that was cut from an image may have kept the sheet of the whole.
        guard let last = parts.last, last.start < duration ?? 0 else { return }
        let only = parts.count == 1 ? last : nil
        func credit(_ name: String?, as role: CreditRole) {
            if let name, self[role] == nil { self.credit([name], as: role) }
        }
        if album == nil { credit(sheet.performer, as: .albumArtist) }
        credit(only?.artist ?? sheet.performer, as: .artist)
        credit(only?.composer ?? sheet.composer, as: .composer)
        credit(sheet.genre, as: .genre)
        album = album ?? sheet.title
        date = date ?? sheet.date
        disc = disc ?? sheet.disc
        title = title ?? only?.title
        track = track ?? only?.number
        if only == nil { self.parts = parts }
        findDisc(folder: folder)
    }
}
