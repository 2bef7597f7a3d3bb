import Glibc

/// One H.264 access unit: what encoders make, transports carry and decoders take. Inside the hub it may be VP8 too.
public struct VideoFrame: Sendable, Equatable {
    package enum UnitType {
        package static let slice: UInt8 = 1
        package static let keyframe: UInt8 = 5
        package static let sequenceParameters: UInt8 = 7
        package static let pictureParameters: UInt8 = 8
        package static let delimiter: UInt8 = 9
    }

    package static let maximumBytes = 16 << 20

    /// Bare NAL units. Those of a keyframe begin with its parameter sets.
    public package(set) var units: [[UInt8]]

    /// A frame of VP8 is a single unit.
    package private(set) var codec = VideoCodec.h264

    package init(units: [[UInt8]], codec: VideoCodec = .h264) {
        self.units = units
        self.codec = codec
    }

    /// Splits a byte stream at its start codes, and leaves out access unit delimiters.
    package init(byteStream: [UInt8]) {
        var starts: [Int] = []
        byteStream.withUnsafeBytes { all in
            var index = 2
            while index < all.count, let base = all.baseAddress, let one = memchr(base + index, 1, all.count - index) {
                index = UnsafeRawPointer(one) - base + 1
                if all[index - 2] == 0, all[index - 3] == 0 { starts.append(index) }
            }
        }
        units = zip(starts, starts.dropFirst().map { $0 - 3 } + [byteStream.count]).compactMap { start, end in
            var unit = byteStream[start..<max(start, end)]
            while unit.last == 0 { unit.removeLast() }
            return unit.isEmpty || unit[start] & 0x1F == UnitType.delimiter ? nil : Array(unit)
        }
    }

    /// The units with a start code before each.
    public var byteStream: [UInt8] {
        units.reduce(into: []) { bytes, unit in
            if codec == .h264 { bytes += [0, 0, 0, 1] }
            bytes += unit
        }
    }

    package var byteCount: Int { units.reduce(0) { $0 + $1.count } }
    /// Whether a decoder can start from it.
    public var isKeyframe: Bool {
        switch codec {
        case .h264: !units(ofType: UnitType.keyframe).isEmpty
        case .vp8: units.first?.first.map { $0 & 1 == 0 } ?? false
        }
    }

    package func units(ofType type: UInt8) -> [[UInt8]] { units.filter { ($0.first ?? 0) & 0x1F == type } }
}
