import HearthBase

/// A domain name. A label may hold any text, dots included, and names compare without regard to ASCII case.
struct DNSName: Hashable, Sendable {
    let labels: [String]

    init(labels: [String]) { self.labels = labels }

    /// A name under `.local`, such as that of the service type `_beamctl._tcp`, with `first` in front as one label.
    init(_ first: String? = nil, local dotted: String = "") {
        labels = (first.map { [$0] } ?? []) + dotted.split(separator: ".").map(String.init) + ["local"]
    }

    var bytes: [UInt8] { labels.flatMap { [UInt8(min(63, $0.utf8.count))] + $0.utf8.prefix(63) } + [0] }
    var parent: DNSName { DNSName(labels: Array(labels.dropFirst())) }
    private var folded: [UInt8] { bytes.map { (65...90).contains($0) ? $0 + 32 : $0 } }

    static func == (left: Self, right: Self) -> Bool { left.folded == right.folded }
    func hash(into hasher: inout Hasher) { hasher.combine(folded) }

    /// Reads a name, following compression pointers into `message`.
    static func read(_ reader: inout ByteReader, in message: [UInt8]) throws(ByteReader.Truncated) -> DNSName {
        var labels = [String]()
        var cursor = reader
        var hasJumped = false
        // A name has at most 127 labels, so more steps than this mean a loop of pointers.
        for _ in 0..<256 {
            let size: UInt8 = try cursor.read()
            let target = size >= 0xC0 ? Int(size & 0x3F) << 8 | Int(try cursor.read(UInt8.self)) : nil
            if target == nil, size > 0 { labels.append(String(decoding: try cursor.bytes(size), as: UTF8.self)) }
            if !hasJumped { reader = cursor }
            if size == 0 { return DNSName(labels: labels) }
            if let target {
                cursor = ByteReader(message.dropFirst(target))
                hasJumped = true
            }
        }
        throw ByteReader.Truncated()
    }
}

struct DNSRecord: Hashable, Sendable {
    enum Content: Hashable, Sendable {
        case address(IPv4Address)
        case pointer(DNSName)
        case text([String])
        case service(port: UInt16, host: DNSName)
        case other(type: UInt16, bytes: [UInt8])
    }

    enum Kind {
        static let address: UInt16 = 1
        static let pointer: UInt16 = 12
        static let text: UInt16 = 16
        static let service: UInt16 = 33
        static let onlyTheseTypes: UInt16 = 47
        static let any: UInt16 = 255
    }

    var name: DNSName
    var content: Content
    /// In seconds. Zero says goodbye.
    var lifetime: UInt32 = 120

    var type: UInt16 {
        switch content {
        case .address: Kind.address
        case .pointer: Kind.pointer
        case .text: Kind.text
        case .service: Kind.service
        case .other(let type, _): type
        }
    }

    var data: [UInt8] {
        switch content {
        case .address(let address): address.octets
        case .pointer(let name): name.bytes
        case .text([]): [0]
        case .text(let entries): entries.flatMap { [UInt8(clamping: $0.utf8.count)] + $0.utf8.prefix(255) }
        case .service(let port, let host): [0, 0, 0, 0] + port.bigEndianBytes + host.bytes
        case .other(_, let bytes): bytes
        }
    }

    static func read(_ reader: inout ByteReader, in message: [UInt8]) throws(ByteReader.Truncated) -> DNSRecord {
        let name = try DNSName.read(&reader, in: message)
        let type = try reader.read(UInt16.self)
        try reader.skip(2)
        let lifetime: UInt32 = try reader.read()
        let size: UInt16 = try reader.read()
        var data = ByteReader(try reader.bytes(size))
        let content: Content
        switch type {
        case Kind.address: content = .address(IPv4Address(bits: try data.read()))
        case Kind.pointer: content = .pointer(try DNSName.read(&data, in: message))
        case Kind.service:
            try data.skip(4)
            content = .service(port: try data.read(), host: try DNSName.read(&data, in: message))
        case Kind.text:
            var entries: [String] = []
            // The entries end with the data, or at one that is cut short.
            while let size: UInt8 = try? data.read(), let entry = try? data.bytes(size) {
                if size > 0 { entries.append(String(decoding: entry, as: UTF8.self)) }
            }
            content = .text(entries)
        default: content = .other(type: type, bytes: Array(data.rest))
        }
        return DNSRecord(name: name, content: content, lifetime: lifetime)
    }
}

/// A multicast DNS message (RFC 6762).
struct DNSMessage: Equatable, Sendable {
    struct Question: Hashable, Sendable {
        let name: DNSName
        let type: UInt16
    }

    static let group = Endpoint(IPv4Address(bits: 0xE000_00FB), port: 5353)

    /// Zero, except in a one-shot query from an ordinary resolver and in the answer to it.
    var id: UInt16 = 0
    var isResponse = false
    var questions: [Question] = []
    var answers: [DNSRecord] = []
    /// In a probe, the records that its sender means to claim.
    var authorities: [DNSRecord] = []
    var additionals: [DNSRecord] = []

    var bytes: [UInt8] {
        var bytes: [UInt8] = []
        for field in [
            Int(id), isResponse ? 0x8400 : 0, questions.count, answers.count, authorities.count, additionals.count,
        ] {
            bytes.append(bigEndian: UInt16(clamping: field))
        }
        for question in questions {
            bytes += question.name.bytes
            bytes.append(bigEndian: UInt32(question.type) << 16 | 1)
        }
        let isMulticastResponse = isResponse && questions.isEmpty
        for record in answers + authorities + additionals {
            // Only pointers are shared between hosts. Any other record replaces what caches hold for its name.
            let flushesCaches = isMulticastResponse && record.type != DNSRecord.Kind.pointer
            bytes += record.name.bytes
            bytes.append(bigEndian: UInt32(record.type) << 16 | (flushesCaches ? 0x8001 : 1))
            bytes.append(bigEndian: record.lifetime)
            bytes.append(bigEndian: UInt16(clamping: record.data.count))
            bytes += record.data
        }
        return bytes
    }

    static func parse(_ bytes: [UInt8]) throws(ByteReader.Truncated) -> DNSMessage {
        guard bytes.count <= 9_000 else { throw ByteReader.Truncated() }
        var reader = ByteReader(bytes)
        var message = DNSMessage(id: try reader.read(), isResponse: try reader.read(UInt16.self) & 0x8000 != 0)
        let counts: [UInt16] = [try reader.read(), try reader.read(), try reader.read(), try reader.read()]
        for _ in 0..<counts[0] {
            message.questions.append(Question(name: try DNSName.read(&reader, in: bytes), type: try reader.read()))
            try reader.skip(2)
        }
        for (count, section) in zip(counts.dropFirst(), [\DNSMessage.answers, \.authorities, \.additionals]) {
            for _ in 0..<count { message[keyPath: section].append(try DNSRecord.read(&reader, in: bytes)) }
        }
        return message
    }
}
