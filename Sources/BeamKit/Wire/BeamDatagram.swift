import HearthBase
import MediaModel

/// One part of a video frame.
struct BeamDatagram: Equatable {
    private static let magic: UInt32 = 0x424D_5256
    private static let headerSize = 20
    static let maximumSize = 1_200

    var frameNumber: UInt32
    var index: UInt16
    var count: UInt16
    /// 1: a keyframe. 2: part 0 has parameter sets. Stock hosts may set both on every frame.
    var flags: UInt16
    var width: UInt16
    var height: UInt16
    var parameterSets: ArraySlice<UInt8> = []
    var data: ArraySlice<UInt8>

    var bytes: [UInt8] {
        var bytes: [UInt8] = []
        bytes.append(bigEndian: Self.magic)
        bytes.append(bigEndian: frameNumber)
        for field in [index, count, flags, width, height, UInt16(clamping: parameterSets.count)] {
            bytes.append(bigEndian: field)
        }
        bytes += parameterSets
        bytes += data
        return bytes
    }

    /// Nil for anything but a part of a frame.
    static func parse(_ bytes: [UInt8]) -> BeamDatagram? {
        var reader = ByteReader(bytes)
        do {
            guard try reader.read() == magic else { return nil }
            let part = try BeamDatagram(
                frameNumber: reader.read(), index: reader.read(), count: reader.read(), flags: reader.read(),
                width: reader.read(), height: reader.read(), parameterSets: reader.bytes(reader.read(UInt16.self)),
                data: reader.rest)
            return part.index < part.count ? part : nil
        } catch {
            return nil  // It is cut short.
        }
    }

    /// The parts of a frame: each full but the last, with the parameter sets in the first.
    static func split(_ frame: VideoFrame, number: UInt32, width: Int, height: Int, maximumSize: Int = maximumSize)
        -> [BeamDatagram]
    {
        let sets = [VideoFrame.UnitType.sequenceParameters, VideoFrame.UnitType.pictureParameters].map(
            frame.units(ofType:))
        var blob = sets[0].isEmpty ? [] : sets.map { UInt8(clamping: $0.count) }
        var data = [UInt8]()
        for unit in sets.joined() where !blob.isEmpty {
            blob.append(bigEndian: UInt16(clamping: unit.count))
            blob += unit
        }
        for unit in frame.units where !sets.joined().contains(unit) {
            data.append(bigEndian: UInt32(clamping: unit.count))
            data += unit
        }
        let room = maximumSize - headerSize
        let starts = [0] + stride(from: max(0, room - blob.count), to: data.count, by: room)
        guard let count = UInt16(exactly: starts.count) else { return [] }
        return zip(starts, starts.dropFirst() + [data.count]).enumerated().map { index, range in
            BeamDatagram(
                frameNumber: number, index: UInt16(index), count: count,
                flags: (frame.isKeyframe ? 1 : 0) | (blob.isEmpty ? 0 : 2),
                width: UInt16(clamping: width), height: UInt16(clamping: height),
                parameterSets: index == 0 ? blob[...] : [],
                data: data[range.0..<range.1])
        }
    }

    /// The frame that all of its parts, in order, make up. Only a keyframe is given the parameter sets.
    static func join(_ parts: [BeamDatagram]) throws(ByteReader.Truncated) -> VideoFrame {
        var data = ByteReader(parts.reduce(into: [UInt8]()) { $0 += $1.data })
        var frame = VideoFrame(units: [])
        while !data.rest.isEmpty { frame.units.append(Array(try data.bytes(data.read(UInt32.self)))) }
        guard frame.isKeyframe, let blob = parts.first?.parameterSets, !blob.isEmpty else { return frame }
        var reader = ByteReader(blob)
        var sets = [[UInt8]]()
        for _ in 0..<Int(try reader.read(UInt8.self)) + Int(try reader.read(UInt8.self)) {
            sets.append(Array(try reader.bytes(reader.read(UInt16.self))))
        }
        return VideoFrame(units: sets + frame.units)
    }
}
