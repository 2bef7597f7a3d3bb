import HearthBase
import HearthNet

/// Playlists, subtitles, cue sheets and `.nfo` files, which people save in any encoding and with any line ending.
package struct TextFile {
    package static let largest = Limits.playlistBytes

    /// The text, with `\n` at the end of each line.
    package let utf8: [UInt8]
    /// Nil for valid UTF-8.
    private let guessedEncoding: String?

    /// - Parameters:
    ///   - encoding: What it has unless it is Unicode. Without one, it is guessed.
    ///   - isGuess: Whether that is a guess too.
    package init(_ bytes: [UInt8], otherwise encoding: String? = nil, isGuess: Bool = false) {
        let guessed = DecodedText(bytes)
        let isUnicode =
            guessed.guessedEncoding == nil || bytes.prefix(4).contains(0) || bytes.starts(with: [0xFF, 0xFE])
        let known = isUnicode ? nil : encoding.flatMap { String(bytes, encoding: $0) }
        var result = Array((known ?? guessed.text).utf8)
        var length = 0
        var previous: UInt8 = 0
        for index in result.indices {
            let byte = result[index]
            if byte != 0x0A || previous != 0x0D {
                result[length] = byte == 0x0D ? 0x0A : byte
                length += 1
            }
            previous = byte
        }
        result.removeLast(result.count - length)
        utf8 = result
        guessedEncoding = known == nil ? guessed.guessedEncoding : isGuess ? encoding : nil
    }

    /// Names the encoding that was guessed, if one was, and says what to do about a wrong guess.
    package func encodingAdvice(about subject: String) -> String? {
        guessedEncoding.map { "\(subject) was read as \($0). If that is wrong, save it as UTF-8." }
    }

    /// Those of a file in a folder that was just listed. It blocks.
    package static func contents(at path: String, atMost largest: Int) throws -> [UInt8] {
        try Disk.holding(path).runBlocking { try contents(of: OpenFile(shared: path), named: "It", atMost: largest) }
    }

    package static func contents(of file: OpenFile, named name: String, atMost largest: Int = largest) throws -> [UInt8]
    {
        guard file.size <= largest else {
            throw Failure(
                .limit, "\(name) is larger than \(Limits.describe(bytes: largest)), the limit for a text file.")
        }
        return try file.read(at: 0, count: file.size)
    }
}
