import HearthNet

extension WebRTCSender {
    /// Sends one packet of a live Opus stream as it is, timed by its place in the stream.
    ///
    /// The source's own timestamps are not used: a browser sizes its buffer by comparing them with arrival times,
    /// and takes a clock that does not count samples for a very uneven network.
    package func forwardOpus(_ opus: [UInt8], number: Int) {
        guard let length = OpusDecoder.length(of: opus) else { return }
        forwardOpus(
            opus, sequence: UInt16(truncatingIfNeeded: number), timestamp: UInt32(truncatingIfNeeded: number &* length))
    }
}
