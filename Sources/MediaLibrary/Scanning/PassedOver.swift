import HearthBase
import MediaModel
import MediaReading

/// Counts the files that are left out without being read. They have no rows, so the index keeps this for each folder.
struct PassedOver {
    /// No extension has a slash.
    private static let litterKey = "/"
    private static let packagingKey = "/art"
    private static let oddKey = "/other"
    private static let mostNamed = 12

    private var counts: [String: Int] = [:]

    mutating func addLitter(_ count: Int) { if count > 0 { counts[Self.litterKey, default: 0] += count } }

    mutating func addPackaging() { counts[Self.packagingKey, default: 0] += 1 }

    mutating func addFile(withExtension ending: String) {
        let isUsual = (1...8).contains(ending.utf8.count) && ending.allSatisfy { $0.isLetter || $0.isNumber }
        counts[isUsual ? ending : Self.oddKey, default: 0] += 1
    }

    /// As the index keeps it; nil if there are none.
    var text: String? { counts.mapValues { [String($0)] }.packed }

    mutating func add(text: String) {
        for (key, value) in [String: [String]](packed: text) {
            counts[key, default: 0] += Quantity.count.read(value.first) ?? 0
        }
    }

    var reasons: [LibraryTotals.Omission] {
        var others = counts
        let litter = others.removeValue(forKey: Self.litterKey) ?? 0
        let packaging = others.removeValue(forKey: Self.packagingKey) ?? 0
        let total = others.values.reduce(0, +)
        let named = others.filter { $0.key != Self.oddKey }.sorted { ($1.value, $0.key) < ($0.value, $1.key) }.prefix(
            Self.mostNamed)
        let rest = total - named.map(\.value).reduce(0, +)
        let kinds = named.map { "\($0.value) .\($0.key)" } + (rest > 0 ? ["\(rest) other"] : [])
        return [
            .init(reason: "Not named as a kind of media (\(kinds.joined(separator: ", "))).", count: total),
            .init(
                reason: "Pictures of an album's or a film's packaging, such as back.jpg and fanart.jpg.",
                count: packaging),
            .init(reason: "A system's own files and folders, such as .DS_Store and bins.", count: litter),
        ].filter { $0.count > 0 }
    }
}
