import HearthBase
import HearthNet
import MediaModel
import Synchronization

/// Puts titles between a stream's bytes as radio stations do, so that a player shows each new one without a break.
struct TitleInterleaver {
    static let interval = 16_000
    /// A block's length is one byte, in sixteens.
    private static let unit = 16
    private static let mostCharacters = 200

    private var untilBlock = interval
    private var told: String?

    mutating func pass(_ bytes: [UInt8], titles: LiveTitles) -> [UInt8] {
        var rest = bytes[...]
        var result: [UInt8] = []
        while rest.count >= untilBlock {
            result += rest.prefix(untilBlock)
            rest = rest.dropFirst(untilBlock)
            result += block(for: titles)
            untilBlock = Self.interval
        }
        untilBlock -= rest.count
        return result + rest
    }

    private mutating func block(for titles: LiveTitles) -> [UInt8] {
        let line = [titles.artist, titles.title].compactMap(\.self).joined(separator: " - ")
        guard exchange(&told, with: line) != line else { return [0] }
        // The format has no escapes, and these two characters would end the title.
        let safe = line.printable.cut(toScalars: Self.mostCharacters).replacing("';", with: "’;")
        let text = Array("StreamTitle='\(safe)';".utf8)
        let units = text.count / Self.unit + 1
        return [UInt8(units)] + text + [UInt8](repeating: 0, count: units * Self.unit - text.count)
    }
}

extension HTTPResponse {
    /// For a streamed response to a reader that has asked for titles.
    mutating func interleave(_ titles: @escaping @Sendable () -> LiveTitles) {
        guard case .stream(_, let produce) = body else { return }
        headers["icy-metaint"] = String(TitleInterleaver.interval)
        body = .stream { write in
            let interleaver = Mutex(TitleInterleaver())
            try await produce { bytes in try await write(interleaver.withLock { $0.pass(bytes, titles: titles()) }) }
        }
    }
}
