import HearthBase

/// The silence that an MP3 or AAC encoder put around the music, which must go for tracks to join.
struct EncoderPadding: Equatable {
    /// In frames of decoded sound.
    let leading: Int
    let music: Int
    /// Nil if everything after the music is to go.
    let trailing: Int?

    /// Every MP3 decoder's output lags its input by this many frames.
    private static let mp3DecoderDelay = 529

    init(leading: Int, music: Int, trailing: Int?) {
        self.leading = leading
        self.music = music
        self.trailing = trailing
    }

    /// Reads LAME's header or iTunes's comment from the bytes that came before a file's first sound.
    init?(head: [UInt8]) {
        guard let found = Self.lame(head) ?? Self.iTunes(head), found.music > 0 else { return nil }
        self = found
    }

    /// Spoils the tags in an MP4 file's index by which GStreamer 1.26 would allow for the padding a second time.
    static func hideMarks(in index: UnsafeMutableRawBufferPointer) {
        for mark in ["iTunSMPB", "Nero AAC"] {
            if let end = UnsafeRawBufferPointer(index).offset(after: mark) { index[end - 1] = UInt8(ascii: "_") }
        }
    }

    /// The part of `frames` to play. Sound far past the stated end is kept: files get joined without new headers.
    func kept(of frames: Range<Int>, trimmingEnd: Bool) -> Range<Int> {
        let end = leading + music
        let isNearEnd = trimmingEnd && trailing.map { frames.lowerBound < end + $0 + 1152 } != false
        return frames.clamped(to: leading..<(isNearEnd ? end : .max))
    }

    private static func lame(_ head: [UInt8]) -> EncoderPadding? {
        var rest = head[...]
        while rest.starts(with: "ID3".utf8) {
            rest = rest.dropFirst(10 + rest.dropFirst(6).prefix(4).reduce(0) { $0 << 7 | Int($1 & 0x7F) })
        }
        let frame = Array(rest.drop { $0 == 0 }.prefix(256))
        func number(at start: Int, bytes: Int) -> Int { frame.number(at: start, size: bytes) ?? 0 }
        let isLayer3Frame = frame.count >= 200 && frame[0] == 0xFF && frame[1] & 0xE6 == 0xE2
        guard isLayer3Frame else { return nil }

        let isMPEG1 = frame[1] & 0x18 == 0x18
        let isMono = frame[3] >> 6 == 3
        let tag = 4 + (isMPEG1 ? (isMono ? 17 : 32) : (isMono ? 9 : 17))
        let flags = number(at: tag + 4, bytes: 4)
        guard ["Xing", "Info"].contains(where: { frame[tag...].starts(with: $0.utf8) }), flags & 1 != 0 else {
            return nil
        }
        let encoder = tag + 8 + zip([1, 2, 4, 8], [4, 4, 100, 4]).reduce(0) { $0 + (flags & $1.0 == 0 ? 0 : $1.1) }
        guard ["LAME", "Lavf", "Lavc"].contains(where: { frame[encoder...].starts(with: $0.utf8) }) else { return nil }

        let both = number(at: encoder + 21, bytes: 3)
        let delay = both >> 12
        let padding = both & 0xFFF
        let frames = number(at: tag + 8, bytes: 4) * (isMPEG1 ? 1152 : 576)
        return EncoderPadding(leading: delay + mp3DecoderDelay, music: frames - delay - padding, trailing: padding)
    }

    /// The comment is a row of hexadecimal numbers: zero, the delay, the padding and the music's length.
    private static func iTunes(_ head: [UInt8]) -> EncoderPadding? {
        guard let name = head.withUnsafeBytes({ $0.offset(after: "iTunSMPB") }) else { return nil }
        let words = head[name...].prefix(128).split { $0 <= 0x20 }.map {
            String(decoding: $0, as: UTF8.self)
        }
        let numbers = words.drop { $0.count != 8 }.prefix(4).compactMap { UInt32($0, radix: 16).map(Int.init) }
        guard numbers.count == 4, max(numbers[1], numbers[2]) < 1 << 14 else { return nil }
        let lag = head.starts(with: "ID3".utf8) ? mp3DecoderDelay : 0
        return EncoderPadding(leading: numbers[1] + lag, music: numbers[3], trailing: numbers[2])
    }
}
