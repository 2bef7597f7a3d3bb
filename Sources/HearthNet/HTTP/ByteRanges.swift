import HearthBase

/// What a `Range` header asks of a body of known size (RFC 9110, section 14).
package enum ByteRanges: Equatable, Sendable {
    /// No header, or one that is to be ignored.
    case whole
    case parts([Range<Int>])
    case unsatisfiable

    /// More parts than this are answered with the whole body, which bounds the work of one request.
    private static let maximumParts = 16

    package init(header: String?, size: Int) {
        self = .whole
        guard let (unit, list) = header?.split(once: "="), unit.trimmed.lowercased() == "bytes" else { return }
        let wanted = list.split(separator: ",")
        guard (1...Self.maximumParts).contains(wanted.count) else { return }
        var parts: [Range<Int>] = []
        for part in wanted {
            guard let (from, to) = part.split(once: "-") else { return }
            switch (Self.number(from), Self.number(to)) {
            case (let first?, let last?) where first <= last:
                if first < size { parts.append(first..<min(last, size - 1) + 1) }
            case (let first?, nil) where to.trimmed.isEmpty:
                if first < size { parts.append(first..<size) }
            case (nil, let count?) where from.trimmed.isEmpty:
                if min(count, size) > 0 { parts.append(max(0, size - count)..<size) }
            default: return
            }
        }
        self = parts.isEmpty ? .unsatisfiable : .parts(parts)
    }

    private static func number(_ text: Substring) -> Int? {
        let digits = text.trimmed
        let isNumber = !digits.isEmpty && digits.allSatisfy { $0.isASCII && $0.isNumber }
        return isNumber ? (Int(digits) ?? .max) : nil
    }
}

private func contentRange(_ part: Range<Int>, of size: Int) -> String {
    "bytes \(part.lowerBound)-\(part.upperBound - 1)/\(size)"
}

extension HTTPResponse {
    /// Bytes, or the one part of them that the request's `Range` asks for.
    package init(bytes: [UInt8], type: String, for request: HTTPRequest) {
        self.init(headers: ["Content-Type": type])
        if let part = answerRange(of: request, size: bytes.count) { body = .bytes(Array(bytes[part])) }
    }

    /// Sets the status and headers for a body that is served whole or in one part, and returns what to send of it.
    /// Nil if the range lies past its end.
    package mutating func answerRange(of request: HTTPRequest, size: Int) -> Range<Int>? {
        headers["Accept-Ranges"] = "bytes"
        return answer(ByteRanges(header: request.headers["Range"], size: size), size: size)
    }

    private mutating func answer(_ ranges: ByteRanges, size: Int) -> Range<Int>? {
        switch ranges {
        case .unsatisfiable:
            status = 416
            headers["Content-Range"] = "bytes */\(size)"
            return nil
        case .parts(let parts) where parts.count == 1:
            status = 206
            headers["Content-Range"] = contentRange(parts[0], of: size)
            return parts[0]
        default: return 0..<size
        }
    }

    /// A file, or the parts of it that the request's `Range` asks for.
    package init(file: OpenFile, type: String, for request: HTTPRequest) {
        let tag = "\"\(file.modified)-\(file.size)\""
        let isCurrent = request.headers["If-Range"].map { $0 == tag } ?? true
        self.init(headers: ["Content-Type": type, "Accept-Ranges": "bytes", "ETag": tag])
        let ranges = ByteRanges(header: isCurrent ? request.headers["Range"] : nil, size: file.size)
        guard case .parts(let parts) = ranges, parts.count > 1 else {
            if let part = answer(ranges, size: file.size) { body = .file(file, part) }
            return
        }
        let boundary = [UInt8].random(count: 12).hex
        let heads = parts.map { part -> [UInt8] in
            let range = contentRange(part, of: file.size)
            return Array("\r\n--\(boundary)\r\nContent-Type: \(type)\r\nContent-Range: \(range)\r\n\r\n".utf8)
        }
        let tail = Array("\r\n--\(boundary)--\r\n".utf8)
        status = 206
        headers["Content-Type"] = "multipart/byteranges; boundary=\(boundary)"
        body = .stream(length: (heads.map(\.count) + parts.map(\.count)).reduce(tail.count, +)) { write in
            for (head, part) in zip(heads, parts) {
                try await write(head)
                try await file.send(part, to: write)
            }
            try await write(tail)
        }
    }
}

extension OpenFile {
    /// Reads a part on its disk's threads, piece by piece.
    func send(_ part: Range<Int>, to write: HTTPResponse.Write) async throws {
        for offset in stride(from: part.lowerBound, to: part.upperBound, by: 1 << 16) {
            let count = min(1 << 16, part.upperBound - offset)
            try await write(disk.run(awaitingReturn: true) { [self] in try read(at: offset, count: count) })
        }
    }
}
