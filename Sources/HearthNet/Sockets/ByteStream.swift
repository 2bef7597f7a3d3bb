import HearthBase

/// A connection that carries bytes both ways, plain or encrypted. One task may read while another writes.
package protocol ByteStream: Sendable {
    var local: Endpoint { get }
    var remote: Endpoint { get }

    /// The next bytes, at least one, or nil once the other side has closed.
    func read() async throws -> [UInt8]?
    /// Puts back bytes that were read too soon. The next `read` starts with them.
    func unread(_ bytes: [UInt8])
    /// Writes all of the bytes.
    func write(_ bytes: [UInt8]) async throws
    /// Ends the connection now. Tasks that wait on it get an error.
    func close()
}

extension ByteStream {
    /// The bytes before the next `delimiter`, which is consumed. Nil if the stream ends first.
    package func read(until delimiter: [UInt8], limit: Int) async throws -> [UInt8]? {
        var gathered: [UInt8] = []
        while let bytes = try await read() {
            let start = max(0, gathered.count - delimiter.count)
            gathered += bytes
            let found = gathered.withUnsafeBytes { all in
                (start..<all.count).first { all[$0] == delimiter.first && all[$0...].starts(with: delimiter) }
            }
            guard (found ?? gathered.count) <= limit else { throw Failure.messageTooLong(limit: limit) }
            guard let found else { continue }
            unread(Array(gathered[(found + delimiter.count)...]))
            return Array(gathered[..<found])
        }
        return nil
    }

    /// The next `count` bytes. Nil if the stream ends first. A count from outside is checked against `limit`.
    package func read(exactly count: Int, limit: Int = Limits.pageBytes) async throws -> [UInt8]? {
        guard count >= 0, count <= limit else { throw Failure.messageTooLong(limit: limit) }
        var gathered: [UInt8] = []
        while gathered.count < count {
            guard let bytes = try await read() else { return nil }
            gathered += bytes
        }
        unread(Array(gathered[count...]))
        gathered.removeLast(gathered.count - count)
        return gathered
    }
}

extension Failure {
    fileprivate static func messageTooLong(limit: Int) -> Failure {
        Failure(.limit, "A message may be at most \(Limits.describe(bytes: limit)) long.")
    }
}
