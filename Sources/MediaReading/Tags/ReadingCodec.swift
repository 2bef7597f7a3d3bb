import HearthBase

/// What passes between the hub and a tag-reading child: fields that each end in a zero byte.
///
/// A request is three fields for each file, and then an empty one. The reply has the same number of fields for each.
enum ReadingCodec {
    /// The reason for a failure, and then what `MediaDetails.visitFields` goes through.
    static let fieldsPerReading = 29

    static func bytes(of requests: some Sequence<ReadingRequest>) -> [UInt8] {
        var bytes: [UInt8] = []
        for request in requests {
            for field in [request.path, request.form, request.encoding] { append(field, to: &bytes) }
        }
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
                return nil
            }
        }
    }

    static func readings(count: Int, from bytes: [UInt8]) -> [Reading] {
        bytes.withUnsafeBufferPointer { bytes in
            var fields = ZeroEndedFields(bytes)
            return (0..<count).map { _ in
                var details = MediaDetails()
                let problem = fields.next()
                details.visitFields { _ in fields.next() }
                return problem.map { .failure(Failure(.invalid, $0)) } ?? .success(details)
            }
        }
    }

    private static func append(_ field: String?, to bytes: inout [UInt8]) {
        if var field { field.withUTF8 { bytes.append(contentsOf: $0) } }
        bytes.append(0)
    }
}

/// Reads texts that each end in a zero byte.
struct ZeroEndedFields {
    private let bytes: UnsafeBufferPointer<UInt8>
    private var start = 0

    init(_ bytes: UnsafeBufferPointer<UInt8>) { self.bytes = bytes }

    var isAtEnd: Bool { start >= bytes.count }

    /// Nil for an empty one, and past the last.
    mutating func next() -> String? {
        guard !isAtEnd else { return nil }
        let end = bytes[start...].firstIndex(of: 0) ?? bytes.count
        defer { start = end + 1 }
        return end == start ? nil : String(decoding: UnsafeBufferPointer(rebasing: bytes[start..<end]), as: UTF8.self)
    }
}

extension MediaDetails {
    /// Shows each field as text, always in the same order, and sets it to what `exchange` returns.
    fileprivate mutating func visitFields(_ exchange: (String?) -> String?) {
        func number(_ value: Int?) -> Int? { exchange(value.map { String($0) }).flatMap { Int($0) } }
        func flag(_ value: Bool) -> Bool { exchange(value ? "1" : nil) != nil }
        func lists(_ value: [String: [String]]) -> [String: [String]] { .init(packed: exchange(value.packed)) }
        title = exchange(title)
        artist = exchange(artist)
        album = exchange(album)
        albumArtist = exchange(albumArtist)
        genre = exchange(genre)
        composer = exchange(composer)
        conductor = exchange(conductor)
        members = lists(members)
        titleSort = exchange(titleSort)
        albumSort = exchange(albumSort)
        sortNames = lists(sortNames)
        musicBrainz = lists(musicBrainz)
        date = exchange(date)
        originalDate = exchange(originalDate)
        track = number(track)
        disc = number(disc)
        milliseconds = number(milliseconds)
        frames = number(frames)
        bitsPerSecond = number(bitsPerSecond)
        sampleRate = number(sampleRate)
        channels = number(channels)
        bitsPerSample = number(bitsPerSample)
        width = number(width)
        height = number(height)
        isCompilation = flag(isCompilation)
        isSpoken = flag(isSpoken)
        picture = number(picture.rawValue).flatMap(Picture.init) ?? .none
        parts = [[String]](packed: exchange(parts.map(\.fields).packed)).compactMap(Part.init)
    }
}

extension Part {
    fileprivate var fields: [String] { [String(number), String(start), title ?? "", artist ?? "", composer ?? ""] }

    fileprivate init?(fields: [String]) {
        guard fields.count == 5, let number = Quantity.count.read(fields[0]), let start = Double(fields[1]) else {
            return nil
        }
        self.init(
            number: number, start: start, title: fields[2].nonEmpty, artist: fields[3].nonEmpty,
            composer: fields[4].nonEmpty)
    }
}
