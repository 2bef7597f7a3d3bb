import HearthBase
import HearthStore

/// The part that a name has in a track. Genres are credited as people are.
package enum CreditRole: String, CaseIterable, Sendable {
    case artist, albumArtist, composer, conductor, genre

    /// What stands between several values when they are shown as one. Ids are made from that text.
    fileprivate var joint: String { self == .genre ? "; " : ", " }

    /// The names in one value. Taggers put a semicolon between them, and ID3v2.3 a slash.
    fileprivate func names(in value: String) -> [String] {
        guard value.utf8.contains(where: { $0 == UInt8(ascii: ";") || $0 == UInt8(ascii: "/") }) else { return [value] }
        return value.split(separator: ";").map(\.trimmed).flatMap {
            $0.contains(" / ") && self != .genre ? $0.split(separator: " / ").map(\.trimmed) : Self.splitAtSlashes($0)
        }
        .filter { !$0.isEmpty }
    }

    private static func splitAtSlashes(_ text: String) -> [String] {
        var names: [String] = []
        var previous = ""
        for part in text.split(separator: "/").map(String.init) {
            // As in "AC/DC", "Bo w/ Cy" and "Axwell /\ Ingrosso".
            let isInside =
                previous.trimmed.count <= 2 && part.trimmed.count <= 2 || previous.hasSuffix(" w")
                || previous.hasSuffix(" f")
                || part.hasPrefix("\\") || namesWithSlash.contains("\(previous.trimmed)/\(part.trimmed)".folded)
            if let last = names.indices.last, isInside { names[last] += "/" + part } else { names.append(part) }
            previous = part
        }
        return names.map(\.trimmed)
    }

    /// The genres of iTunes and ID3v1, and a few bands.
    private static let namesWithSlash: Set = [
        "hip-hop/rap", "hip hop/rap", "r&b/soul", "singer/songwriter", "pop/funk", "christian/gospel", "love/hate",
        "gza/genius", "huntr/x",
    ]
}

extension MediaDetails {
    /// A credit as one text.
    package subscript(role: CreditRole) -> String? {
        get {
            switch role {
            case .artist: artist
            case .albumArtist: albumArtist
            case .composer: composer
            case .conductor: conductor
            case .genre: genre
            }
        }
        set {
            switch role {
            case .artist: artist = newValue
            case .albumArtist: albumArtist = newValue
            case .composer: composer = newValue
            case .conductor: conductor = newValue
            case .genre: genre = newValue
            }
        }
    }

    /// Each name in a credit.
    package func names(as role: CreditRole) -> [String] { members[role.rawValue] ?? self[role].map { [$0] } ?? [] }

    /// Sets a credit from a tag's values. Without any, it stays as it is.
    ///
    /// - Parameter listed: The single names, where a tag of their own stands beside a credit such as "A feat. B".
    package mutating func credit(
        _ values: [String], as role: CreditRole, listed: [String] = [], sortedAs sorted: [String] = []
    ) {
        guard let first = values.first ?? listed.first else { return }
        let names = Self.distinct((listed.isEmpty ? values : listed).flatMap(role.names))
        var whole = values.count > 1 ? values.joined(separator: role.joint) : first
        if names.count > 1, names.map(\.folded).contains(whole.folded) { whole = names.joined(separator: role.joint) }
        self[role] = whole
        members[role.rawValue] = names.count > 1 ? names : nil
        guard !sorted.isEmpty else { return }
        let sortable = self.names(as: role)
        let keys = sortable.count > 1 ? sorted.flatMap(role.names) : sorted
        guard keys.count == sortable.count else { return }
        for (name, key) in zip(sortable, keys) { sortNames[name] = [key] }
    }

    private static func distinct(_ names: [String]) -> [String] {
        guard names.count > 1 else { return names }
        var seen = Set<String>()
        return Array(names.filter { seen.insert($0.folded).inserted }.prefix(32))
    }
}
