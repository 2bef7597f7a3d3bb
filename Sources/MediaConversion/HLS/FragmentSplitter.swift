import HearthBase

/// Splits fragmented MP4 (ISO/IEC 14496-12) in which each fragment begins with a key frame of the first track.
struct FragmentSplitter: Splitter {
    private(set) var initialization: [UInt8]?
    private var header: [UInt8] = []
    private var timescale = 1.0
    /// The start of a box that has not yet come whole.
    private var waiting: [UInt8] = []
    /// How much is still to come of the media data, which is passed on as it arrives.
    private var dataLeft = 0

    mutating func split(_ bytes: [UInt8]) -> [StreamPiece] {
        var rest = (waiting + bytes)[...]
        var pieces: [StreamPiece] = []
        while !rest.isEmpty {
            if dataLeft > 0 {
                let part = rest.prefix(dataLeft)
                pieces.append(.bytes(Array(part)))
                dataLeft -= part.count
                rest = rest.dropFirst(part.count)
                continue
            }
            guard let size = rest.number(at: 0, size: 4).map({ max($0, 8) }), rest.count >= 8 else { break }
            if Self.isBox(rest, "mdat") {
                dataLeft = size
                continue
            }
            guard rest.count >= size else { break }
            pieces += take(rest.prefix(size))
            rest = rest.dropFirst(size)
        }
        waiting = Array(rest)
        return pieces
    }

    func preamble(ofSegment number: Int) -> [UInt8] { [] }

    private mutating func take(_ box: ArraySlice<UInt8>) -> [StreamPiece] {
        guard Self.isBox(box, "moof") else {
            guard initialization == nil else { return [] }
            header += box
            guard let media = Self.find(["moov", "trak", "mdia", "mdhd"], in: box) else { return [] }
            timescale = Double(max(media.number(at: media.first == 1 ? 20 : 12, size: 4) ?? 1, 1))
            initialization = header
            return []
        }
        // After the picture's end, a fragment has only sound.
        let isOfPicture = Self.find(["moof", "traf", "tfhd"], in: box)?.number(at: 4, size: 4) == 1
        guard isOfPicture, let time = Self.find(["moof", "traf", "tfdt"], in: box) else { return [.bytes(Array(box))] }
        let ticks = UInt64(bigEndianBytes: time.dropFirst(4).prefix(time.first == 1 ? 8 : 4))
        return [.entry(Double(ticks) / timescale), .bytes(Array(box))]
    }

    private static func isBox(_ box: ArraySlice<UInt8>, _ type: String) -> Bool {
        box.dropFirst(4).starts(with: type.utf8)
    }

    /// The contents of the first box at a path.
    private static func find(_ path: [String], in boxes: ArraySlice<UInt8>) -> ArraySlice<UInt8>? {
        guard let type = path.first else { return boxes }
        var rest = boxes
        while let size = rest.number(at: 0, size: 4), size >= 8 {
            if isBox(rest, type) { return find(Array(path.dropFirst()), in: rest.prefix(size).dropFirst(8)) }
            rest = rest.dropFirst(size)
        }
        return nil
    }
}
