import HearthBase

/// Gathers the headers of a reply, a line at a time. After a redirect, only the last reply's count.
struct ReplyHead {
    private static let mostHeaders = 256
    private static let mostBytes = 2 * Limits.requestHeaderBytes

    private(set) var headers: HTTPHeaders = [:]
    private var size = 0

    /// Returns whether the line ends the head. The error says what there is too much of.
    mutating func take(line bytes: [UInt8]) throws(Failure) -> Bool {
        size += bytes.count
        guard size <= Self.mostBytes else {
            throw Failure(.limit, "more than \(Limits.describe(bytes: Self.mostBytes)) of headers")
        }
        let line = String(guessingEncodingOf: bytes).trimmed
        // An old SHOUTcast server has a status line of its own.
        if line.hasPrefix("HTTP/") || line.hasPrefix("ICY ") {
            self = ReplyHead()
        } else if let (name, value) = line.split(once: ":") {
            guard headers.fields.count < Self.mostHeaders else {
                throw Failure(.limit, "more than \(Self.mostHeaders) headers")
            }
            headers.add(name.trimmed, value.trimmed)
        }
        return line.isEmpty
    }
}
