/// What a receiver tells of one stream (RFC 3550, section 6.4.1).
struct ReceptionReport: Equatable {
    let source: UInt32
    /// Since the last report, in 256ths.
    var lostShare: UInt8 = 0
    /// From the start, the packets up to the highest that have never arrived.
    let lost: Int
    /// Its upper half counts the times that the numbers have wrapped.
    let highestSequence: UInt32
    var jitter: UInt32 = 0
    /// The middle of the last sender report's clock, and the 65,536ths of a second since it came.
    var senderClock: UInt32 = 0
    var sinceSenderClock: UInt32 = 0

    var words: [UInt32] {
        let count = UInt32(truncatingIfNeeded: min(max(lost, -0x80_0000), 0x7F_FFFF)) & 0xFF_FFFF
        return [source, UInt32(lostShare) << 24 | count, highestSequence, jitter, senderClock, sinceSenderClock]
    }
}

extension ReceptionReport {
    /// - Parameter words: Six of them.
    init(words: [UInt32]) {
        self.init(
            source: words[0], lostShare: UInt8(words[1] >> 24), lost: Int(Int32(bitPattern: words[1] << 8) >> 8),
            highestSequence: words[2], jitter: words[3], senderClock: words[4], sinceSenderClock: words[5])
    }
}
