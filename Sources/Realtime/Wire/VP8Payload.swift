/// VP8 in RTP (RFC 7741).
enum VP8Payload {
    private static let startsPartition: UInt8 = 0x10

    static func split(_ frame: [UInt8], maximumSize: Int) -> [ArraySlice<UInt8>] {
        stride(from: 0, to: frame.count, by: maximumSize - 1).map { start in
            [start == 0 ? startsPartition : 0] + frame[start...].prefix(maximumSize - 1)
        }
    }

    /// What follows the payload descriptor.
    static func content(of payload: ArraySlice<UInt8>) -> ArraySlice<UInt8> {
        var rest = payload
        guard let first = rest.popFirst(), first & 0x80 != 0, let fields = rest.popFirst() else { return rest }
        let pictureID = fields & 0x80 == 0 ? 0 : rest.first ?? 0 >= 0x80 ? 2 : 1
        let baseLayerIndex = fields & 0x40 == 0 ? 0 : 1
        let layerOrKeyIndex = fields & 0x30 == 0 ? 0 : 1
        return rest.dropFirst(pictureID + baseLayerIndex + layerOrKeyIndex)
    }

    static func startsKeyframe(_ payload: ArraySlice<UInt8>) -> Bool {
        let startsFrame = payload.first.map { $0 & 0x17 } == startsPartition
        return startsFrame && content(of: payload).first.map { $0 & 1 } == 0
    }
}
