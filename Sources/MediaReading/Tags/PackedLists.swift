/// Lists of texts as one text, for a field of a reader's reply or a column of the index. ASCII's record and unit
/// separators stand between them, and become spaces where a text has them.
extension [[String]] {
    private static let betweenLists: UInt8 = 0x1E
    private static let betweenTexts: UInt8 = 0x1F

    /// Nil if there are none.
    package var packed: String? {
        guard !isEmpty else { return nil }
        func plain(_ byte: UInt8) -> UInt8 {
            byte == Self.betweenLists || byte == Self.betweenTexts || byte == 0 ? 0x20 : byte
        }
        let lists = map { $0.map { $0.utf8.map(plain) }.joined(separator: [Self.betweenTexts]) }
        return String(decoding: [UInt8](lists.joined(separator: [Self.betweenLists])), as: UTF8.self)
    }

    package init(packed: String?) {
        self =
            packed?.utf8.split(separator: Self.betweenLists).map { list in
                list.split(separator: Self.betweenTexts, omittingEmptySubsequences: false).map { String(Substring($0)) }
            } ?? []
    }
}

extension [String: [String]] {
    package var packed: String? { isEmpty ? nil : sorted { $0.key < $1.key }.map { [$0.key] + $0.value }.packed }

    package init(packed: String?) {
        self = [:]
        for list in [[String]](packed: packed) {
            if let key = list.first { self[key] = Array(list.dropFirst()) }
        }
    }
}
