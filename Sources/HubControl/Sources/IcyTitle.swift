import HearthBase
import HearthNet
import MediaModel

/// Reads what a radio station is playing, for players that do not tell.
///
/// A stream carries its title between the sound, first after a few seconds' worth. So the hub listens only that long,
/// now and then, and the player keeps its own connection.
enum IcyTitle {
    private static let longestInterval = 1 << 20

    /// Nil if the station sends no titles.
    static func read(from url: String) async throws -> StreamTitle? {
        let reply = try await HTTPCall.media(url, headers: ["Icy-MetaData": "1"]).stream()
        guard let interval = reply.head.headers["icy-metaint"].flatMap({ Int($0.trimmed) }),
            (1...longestInterval).contains(interval)
        else { return nil }
        var bytes: [UInt8] = []
        while let chunk = try await reply.read() {
            bytes += chunk
            guard bytes.count > interval, case let length = Int(bytes[interval]) * 16, bytes.count > interval + length
            else { continue }
            return title(in: Array(bytes[(interval + 1)...].prefix(length)))
        }
        return nil
    }

    /// Reads `StreamTitle='Guns N' Roses - Don't Cry';StreamUrl='';`. The title's own apostrophes are not escaped.
    static func title(in block: [UInt8]) -> StreamTitle? {
        let decoded = DecodedText(block.filter { $0 != 0 })
        if let encoding = decoded.guessedEncoding {
            Log.noteOnce("A station's titles are not UTF-8, and were read as \(encoding).")
        }
        let text = decoded.text
        guard let start = text.firstRange(of: "StreamTitle='")?.upperBound else { return nil }
        let rest = text[start...]
        let end =
            rest.firstRange(of: "';Stream")?.lowerBound ?? rest.ranges(of: "';").last?.lowerBound
            ?? rest.lastIndex(of: "'")
        return StreamTitle(parsing: String(rest[..<(end ?? rest.endIndex)]))
    }
}
