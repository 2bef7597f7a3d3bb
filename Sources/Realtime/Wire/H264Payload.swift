import HearthBase
import MediaModel

/// H.264 in RTP (RFC 6184, packetization mode 1).
enum H264Payload {
    /// With every header, a packet stays under the 1,280 bytes that any tunnel carries.
    static let maximumSize = 1_180
    private static let aggregate: UInt8 = 24
    private static let fragment: UInt8 = 28

    static func split(_ frame: VideoFrame) -> [ArraySlice<UInt8>] {
        var payloads: [ArraySlice<UInt8>] = []
        for unit in frame.units {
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
    static func join(_ payload: ArraySlice<UInt8>, to units: inout [[UInt8]]) {
        guard let header = payload.first else { return }
        var reader = ByteReader(payload.dropFirst())
        switch header & 0x1F {
        case aggregate:
            // Reading fails only at the end of the payload. A unit that is cut short is dropped.
            while let size: UInt16 = try? reader.read(), let unit = try? reader.bytes(size) {
                units.append(Array(unit))
            }
        case fragment:
            guard let position = reader.rest.first else { return }
            if position & 0x80 != 0 { units.append([header & 0xE0 | position & 0x1F]) }
            if !units.isEmpty { units[units.count - 1] += reader.rest.dropFirst() }
        default: units.append(Array(payload))
        }
    }

    /// Whether it begins with the parameter sets that come before every keyframe.
    static func startsKeyframe(_ payload: ArraySlice<UInt8>) -> Bool {
        let offset = payload.first.map { $0 & 0x1F } == aggregate ? 3 : 0
        return payload.dropFirst(offset).first.map { $0 & 0x1F } == VideoFrame.UnitType.sequenceParameters
    }
}
