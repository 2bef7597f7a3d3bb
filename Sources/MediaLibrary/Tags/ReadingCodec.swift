import HearthNet

/// What passes between the hub and a tag-reading child: fields that each end in a zero byte.
///
/// A request is paths and then an empty field. The reply has the same number of fields for each path.
enum ReadingCodec {
    private static let texts: [any WritableKeyPath<MediaDetails, String?> & Sendable] = [
        \.title, \.artist, \.album, \.albumArtist, \.genre, \.composer, \.conductor, \.date,
    ]
    private static let numbers: [any WritableKeyPath<MediaDetails, Int?> & Sendable] = [
        \.track, \.disc, \.milliseconds, \.bitsPerSecond, \.sampleRate, \.channels, \.bitsPerSample, \.width, \.height,
    ]
    private static let flags: [any WritableKeyPath<MediaDetails, Bool> & Sendable] = [\.isCompilation, \.hasPicture]

    static let fieldsPerReading = 1 + texts.count + numbers.count + flags.count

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
        case .success(let details):
            append(nil, to: &bytes)
            for field in texts { append(details[keyPath: field], to: &bytes) }
            for field in numbers { append(details[keyPath: field].map { String($0) }, to: &bytes) }
            for field in flags { append(details[keyPath: field] ? "1" : nil, to: &bytes) }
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
                for field in texts { details[keyPath: field] = next() }
                for field in numbers { details[keyPath: field] = next().flatMap { Int($0) } }
                for field in flags { details[keyPath: field] = next() != nil }
                return problem.map { .failure(Failure(.invalid, $0)) } ?? .success(details)
            }
        }
    }

    private static func append(_ field: String?, to bytes: inout [UInt8]) {
        if let field { bytes.append(contentsOf: field.utf8) }
        bytes.append(0)
    }
}
