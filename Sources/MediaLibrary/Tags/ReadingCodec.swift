import HearthBase

/// What passes between the hub and a tag-reading child: fields that each end in a zero byte.
///
/// A request is paths and then an empty field. The reply has the same number of fields for each path.
enum ReadingCodec {
    /// The reason for a failure, and then what `MediaDetails.visitFields` goes through.
    static let fieldsPerReading = 20

    static func request(for paths: some Sequence<String>) -> [UInt8] {
        var bytes: [UInt8] = []
        for path in paths { append(path, to: &bytes) }
        return bytes + [0]
    }

    static func append(_ reading: Reading, to bytes: inout [UInt8]) {
        switch reading {
        case .failure(let failure):
            append(failure.message, to: &bytes)
            bytes += repeatElement(0, count: fieldsPerReading - 1)
        case .success(var details):
            append(nil, to: &bytes)
            details.visitFields { field in
                append(field, to: &bytes)
                return field
            }
        }
    }

    static func readings(count: Int, from bytes: [UInt8]) -> [Reading] {
        bytes.withUnsafeBufferPointer { bytes in
            var start = 0
            func next() -> String? {
                guard let end = bytes[min(start, bytes.count)...].firstIndex(of: 0) else { return nil }
                defer { start = end + 1 }
                return end == start
                    ? nil : String(decoding: UnsafeBufferPointer(rebasing: bytes[start..<end]), as: UTF8.self)
            }
            return (0..<count).map { _ in
                var details = MediaDetails()
                let problem = next()
                details.visitFields { _ in next() }
                return problem.map { .failure(Failure(.invalid, $0)) } ?? .success(details)
            }
        }
    }

    private static func append(_ field: String?, to bytes: inout [UInt8]) {
        if let field { bytes.append(contentsOf: field.utf8) }
        bytes.append(0)
    }
}

extension MediaDetails {
    /// Shows each field as text, always in the same order, and sets it to what `exchange` returns.
    fileprivate mutating func visitFields(_ exchange: (String?) -> String?) {
        func number(_ value: Int?) -> Int? { exchange(value.map { String($0) }).flatMap { Int($0) } }
        func flag(_ value: Bool) -> Bool { exchange(value ? "1" : nil) != nil }
        title = exchange(title)
        artist = exchange(artist)
        album = exchange(album)
        albumArtist = exchange(albumArtist)
        genre = exchange(genre)
        composer = exchange(composer)
        conductor = exchange(conductor)
        date = exchange(date)
        track = number(track)
        disc = number(disc)
        milliseconds = number(milliseconds)
        bitsPerSecond = number(bitsPerSecond)
        sampleRate = number(sampleRate)
        channels = number(channels)
        bitsPerSample = number(bitsPerSample)
        width = number(width)
        height = number(height)
        isCompilation = flag(isCompilation)
        hasPicture = flag(hasPicture)
    }
}
