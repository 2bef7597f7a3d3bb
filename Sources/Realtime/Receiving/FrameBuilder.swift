import MediaModel

/// A frame and its RTP timestamp.
struct TimedFrame: Equatable {
    let frame: VideoFrame
    let timestamp: UInt32
}

/// Makes frames of packets that come in order and without gaps.
struct FrameBuilder {
    private typealias UnitType = VideoFrame.UnitType

    /// A frame of 8K has fewer, even if each slice fits one packet.
    private static let mostUnits = 16_384

    let codec: VideoCodec
    private var units: [[UInt8]] = []
    private var isUnitOpen = false
    private var byteCount = 0
    private var timestamp: UInt32 = 0
    /// The latest of each, since a sender need not repeat them with every keyframe.
    private var parameterSets: [UInt8: [[UInt8]]] = [:]

    init(codec: VideoCodec) { self.codec = codec }

    var isOverfull: Bool { byteCount > VideoFrame.maximumBytes || units.count > Self.mostUnits }
    /// Whether a keyframe of its making holds all that a decoder needs.
    var isDecodable: Bool { codec == .vp8 || parameterSets.count == 2 }

    /// The whole slices so far, of a frame that holds nothing but ordinary ones.
    var beginning: VideoFrame? {
        let whole = units.dropLast(isUnitOpen ? 1 : 0)
        guard codec == .h264, !whole.isEmpty, whole.allSatisfy({ $0[0] & 0x1F == UnitType.slice }) else { return nil }
        return VideoFrame(units: Array(whole))
    }

    /// Returns the frames that end with a packet. The marker is only an early sign of an end (RFC 6184, 5.1), and a
    /// new timestamp is the sure one.
    mutating func add(_ packet: MediaPacket) -> [TimedFrame] {
        guard !packet.payload.isEmpty else { return [] }
        let earlier = packet.timestamp == timestamp ? nil : finish()
        timestamp = packet.timestamp
        byteCount += packet.payload.count
        switch codec {
        case .h264: H264Payload.join(packet.payload, to: &units, isOpen: &isUnitOpen)
        case .vp8:
            if units.isEmpty { units = [[]] }
            units[0] += VP8Payload.content(of: packet.payload)
        }
        return [earlier, packet.marker && !isOverfull ? finish() : nil].compactMap(\.self)
    }

    mutating func discard() {
        units = []
        isUnitOpen = false
        byteCount = 0
    }

    private mutating func finish() -> TimedFrame? {
        let frame = VideoFrame(units: units.dropLast(isUnitOpen ? 1 : 0), codec: codec)
        discard()
        let tidied = codec == .h264 ? tidy(frame) : frame
        return tidied.byteCount > 0 ? TimedFrame(frame: tidied, timestamp: timestamp) : nil
    }

    /// Leaves a frame its slices, and gives a keyframe its parameter sets, once and first.
    private mutating func tidy(_ frame: VideoFrame) -> VideoFrame {
        let setTypes = [UnitType.sequenceParameters, UnitType.pictureParameters]
        for type in setTypes {
            let sets = frame.units(ofType: type).suffix(8)
            let distinct = sets.reduce(into: [[UInt8]]()) { if !$0.contains($1) { $0.append($1) } }
            if !distinct.isEmpty { parameterSets[type] = distinct }
        }
        let slices = frame.units.filter { $0[0] & 0x1F <= UnitType.keyframe }
        guard !slices.isEmpty else { return VideoFrame(units: []) }
        let bringsSets = frame.units.contains { setTypes.contains($0[0] & 0x1F) }
        let sets = frame.isKeyframe || bringsSets ? setTypes.flatMap { parameterSets[$0] ?? [] } : []
        return VideoFrame(units: sets + slices)
    }
}
