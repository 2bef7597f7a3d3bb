import HearthBase

/// SRT files, served as UTF-8 whatever they were saved as.
package enum Subtitles {
    /// The subtitles as UTF-8 with `\n` line endings. An encoding that had to be guessed is logged.
    package static func utf8(_ bytes: [UInt8], named name: String) -> [UInt8] {
        let file = TextFile(bytes)
        if let advice = file.encodingAdvice(about: name.fileName) { Log.noteOnce(advice) }
        return file.utf8
    }

    /// The same for an open file. It blocks on the disk.
    package static func utf8(of file: OpenFile, named name: String) throws -> [UInt8] {
        utf8(try TextFile.contents(of: file, named: name), named: name)
    }
}
