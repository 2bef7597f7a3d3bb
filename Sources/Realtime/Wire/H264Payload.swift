import HearthBase
import MediaModel

/// H.264 in RTP (RFC 6184, packetization mode 1).
enum H264Payload {
    private static let aggregate: UInt8 = 24
    private static let fragment: UInt8 = 28

    static func split(_ units: some Sequence<[UInt8]>, maximumSize: Int) -> [ArraySlice<UInt8>] {
        var payloads: [ArraySlice<UInt8>] = []
        for unit in units {
            guard let header = unit.first else { continue }
            guard unit.count > maximumSize else {
                payloads.append(unit[...])
                continue
            }
            for start in stride(from: 1, to: unit.count, by: maximumSize - 2) {
                let end = min(start + maximumSize - 2, unit.count)
                let position: UInt8 = (start == 1 ? 0x80 : 0) | (end == unit.count ? 0x40 : 0)
                payloads.append([header & 0xE0 | fragment, position | header & 0x1F] + unit[start..<end])
            }
        }
        return payloads
    }

    /// Adds a payload's units to those of the payloads before it.
    ///
    /// - Parameter isOpen: Whether the last unit still lacks fragments.
    static func join(_ payload: ArraySlice<UInt8>, to units: inout [[UInt8]], isOpen: inout Bool) {
        guard let header = payload.first else { return }
        let position = header & 0x1F == fragment ? payload.dropFirst().first : nil
        let continues = position.map { $0 & 0x80 == 0 } ?? false
        // A unit that never got its end cannot be decoded.
        if isOpen, !continues { units.removeLast() }
        guard let position else {
            isOpen = false
            units += wholeUnits(in: payload).map(Array.init)
            return
        }
        guard isOpen || !continues else { return }
        if !continues { units.append([header & 0xE0 | position & 0x1F]) }
        units[units.count - 1] += payload.dropFirst(2)
        isOpen = position & 0x40 == 0
    }

    /// Whether a keyframe may begin here: it holds parameter sets or, unless it needs those, the start of the
    /// keyframe's first slice.
    static func startsKeyframe(_ payload: ArraySlice<UInt8>, needsParameters: Bool) -> Bool {
        let startsFragments = payload.first.map { $0 & 0x1F } == fragment && payload.dropFirst().first ?? 0 >= 0x80
        // A fragment's second byte has the unit's type where the unit's first byte has it.
        return (startsFragments ? [payload.dropFirst()] : wholeUnits(in: payload)).contains { unit in
            let type = unit.first.map { $0 & 0x1F }
            let isFirstSlice = unit.dropFirst().first ?? 0 >= 0x80
            return type == VideoFrame.UnitType.sequenceParameters
                || (type == VideoFrame.UnitType.keyframe && isFirstSlice && !needsParameters)
        }
    }

    /// Payloads of the interleaved mode and of undefined types hold none (RFC 6184, 5.4).
    private static func wholeUnits(in payload: ArraySlice<UInt8>) -> [ArraySlice<UInt8>] {
        var units = [payload]
        if payload.first.map({ $0 & 0x1F }) == aggregate {
            units = []
            var reader = ByteReader(payload.dropFirst())
            // Reading fails only at the end of the payload. A unit that is cut short is dropped.
            while let size: UInt16 = try? reader.read(), let unit = try? reader.bytes(size) { units.append(unit) }
        }
        return units.filter { (1..<aggregate).contains(($0.first ?? 0) & 0x1F) }
    }
}
