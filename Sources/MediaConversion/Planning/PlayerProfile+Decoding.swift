import MediaModel

extension PlayerProfile {
    /// What keeps the player from decoding a stream rightly, such as "DTS" or "10-bit H.264". Nil if nothing does.
    func shortfall(decoding stream: MediaStream, inItsOwnContainer: Bool) -> String? {
        if stream.isHDR, !showsHDR { return "HDR" }
        if stream.isInterlaced, !deinterlaces { return "interlaced video" }
        if let limits = limits(of: stream.codecFamily) { return limits.excess(of: stream) }
        switch otherCodecs {
        case .decoded: return nil
        case .tried where inItsOwnContainer && !silentCodecs.contains(stream.codec ?? ""): return nil
        case .tried, .refused: return stream.codecName
        }
    }
}
