import HearthBase
import HearthNet

/// Cuts what shairport-sync writes to its metadata pipe into items.
struct MetadataReader {
    /// Room for the largest cover, in base64.
    static let itemBytes = Limits.attachmentBytes / 3 * 4 + 1024
    private static let opening = "<item>"
    private static let closing = "</item>"

    private var pending: [UInt8] = []

    /// The items that these bytes complete. One that is cut short or too long is passed over.
    mutating func items(completedBy bytes: [UInt8]) -> [[UInt8]] {
        var searched = max(0, pending.count - Self.closing.utf8.count)
        var start = 0
        var items: [[UInt8]] = []
        pending += bytes
        while let length = pending[searched...].withUnsafeBytes({ $0.offset(after: Self.closing) }) {
            searched += length
            if let item = Self.lastItem(in: pending[start..<searched]), item.count <= Self.itemBytes {
                items.append(Array(item))
            }
            start = searched
        }
        pending.removeFirst(start)
        if pending.count > Self.itemBytes { pending = [] }
        return items
    }

    private static func lastItem(in bytes: ArraySlice<UInt8>) -> ArraySlice<UInt8>? {
        var end: Int?
        while let length = bytes[(end ?? bytes.startIndex)...].withUnsafeBytes({ $0.offset(after: opening) }) {
            end = (end ?? bytes.startIndex) + length
        }
        return end.map { bytes[($0 - opening.utf8.count)...] }
    }
}

/// One thing that shairport-sync tells of its sender.
struct MetadataItem: Equatable {
    /// Four letters, such as `minm` for the title.
    let code: String
    let data: [UInt8]

    init(code: String, data: [UInt8] = []) {
        self.code = code
        self.data = data
    }

    init(parsing bytes: [UInt8]) throws {
        let item = try XMLElement.parse(bytes, repairing: false)
        guard let code = item.text(of: "code").flatMap({ UInt32($0, radix: 16) }),
            let data = [UInt8](base64: item.text(of: "data") ?? "")
        else { throw Failure(.refused, "An item of metadata is damaged.") }
        self.init(code: String(decoding: code.bigEndianBytes, as: UTF8.self), data: data)
    }
}
