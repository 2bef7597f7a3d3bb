import HearthBase
import MediaModel
import TestSupport
import Testing

@testable import Realtime

/// An assembler that is given payloads as other senders cut them.
private struct Reception {
    var assembler: FrameAssembler
    private(set) var frames: [[[UInt8]]] = []
    private var sequence: UInt16 = 65_534
    private var timestamp: UInt32 = 0

    init(_ codec: VideoCodec = .h264) { assembler = FrameAssembler(codec: codec, now: .now) }

    /// The packets of one timestamp, of which nil is lost.
    mutating func add(_ payloads: [ArraySlice<UInt8>?], marksEnd: Bool = true) {
        timestamp += 1_500
        for (index, payload) in payloads.enumerated() {
            sequence &+= 1
            guard let payload else { continue }
            let packet = MediaPacket(
                payloadType: 96, sequence: sequence, timestamp: timestamp, source: 1,
                marker: marksEnd && index == payloads.count - 1, payload: payload)
            frames += assembler.add(packet, now: .now).map(\.frame.units)
        }
    }

    mutating func add(_ payloads: String?..., marksEnd: Bool = true) {
        add(payloads.map { $0.map { [UInt8](hex: $0)[...] } }, marksEnd: marksEnd)
    }
}

@Suite struct VideoPayloadTests {
    private let keyframe: [[UInt8]] = [[0x67, 1], [0x68, 2], [0x65, 0x80]]
    private let slice: [[UInt8]] = [[0x41, 0x80]]

    @Test(arguments: VideoCodec.allCases, [1, 1_179, 1_180, 1_181, 2_357, 2_358, 50_000])
    func framesSurviveFragmentation(codec: VideoCodec, size: Int) {
        let body = (1..<size).map { UInt8($0 % 250 + 1) }
        let frame = VideoFrame(
            units: codec == .h264 ? [[0x67, 1], [0x68, 2], [0x65] + body] : [[0] + body], codec: codec)
        let payloads = VideoPayload.split(frame)
        var reception = Reception(codec)
        reception.add(payloads)
        #expect(reception.frames == [frame.units])
        #expect(payloads.allSatisfy { $0.count <= VideoPayload.maximumSize })
    }

    @Test func aByteStreamIsSplitAtItsStartCodes() {
        let frame = VideoFrame(units: keyframe)
        #expect(VideoFrame(byteStream: [0, 0, 1, 9, 0x10] + frame.byteStream) == frame)
    }

    @Test func delimitersMessagesAndRepeatedParameterSetsAreLeftOut() {
        var reception = Reception()
        reception.add("18 0002 0910 0002 6701 0002 6802 0002 0605", "6701", "6802", "6580")
        reception.add("0930", "4180")
        #expect(reception.frames == [keyframe, slice])
    }

    @Test func aKeyframeGetsTheParameterSetsThatItsSenderGaveOnlyOnce() {
        var reception = Reception()
        reception.add("6580")
        #expect(reception.frames.isEmpty)
        reception.add("6701", "6802", "6580")
        reception.add("7c8580", "7c45")
        reception.add(nil, "4100")
        reception.assembler.awaitKeyframe()
        reception.add("7c8580", "7c45")
        #expect(reception.frames == [keyframe, keyframe, keyframe])
    }

    @Test func aKeyframeWhoseParameterSetsWereLostWaitsForThem() {
        var reception = Reception()
        reception.add("6701", "6802", "6580")
        reception.add(nil, "6580")
        #expect(reception.frames == [keyframe] && reception.assembler.isRepairing)
    }

    @Test func parameterSetsBeforeAnOrdinaryFrameHideNoLoss() {
        var reception = Reception()
        reception.add("6701", "6802", "6580")
        reception.add(nil)
        reception.add("6701", "6802", "4180")
        reception.add("4180")
        #expect(reception.frames == [keyframe])
    }

    @Test func aFrameWithoutItsMarkerEndsAtTheNextAndPaddingEndsNothing() {
        var reception = Reception()
        reception.add("6701", "6802", "6580", marksEnd: false)
        reception.add("")
        #expect(reception.frames.isEmpty)
        reception.add("4180")
        #expect(reception.frames == [keyframe, slice])
    }

    @Test func strayFragmentsAndUndefinedTypesAreDropped() {
        var reception = Reception()
        reception.add("6701", "6802", "6580")
        reception.add("7c0109", "7c8109", "1e00", "00", "4180", "7c4109")
        #expect(reception.frames == [keyframe, slice])
    }

    @Test func aBeginningHoldsOnlyWholeSlicesAndNoKeyframes() {
        var reception = Reception()
        reception.add("6701", "6802", "6580", marksEnd: false)
        #expect(reception.assembler.beginning == nil)
        reception.add("4180", "7c8109", marksEnd: false)
        #expect(reception.assembler.beginning?.units == slice)
    }

    /// RFC 7741, 4.2: none of the optional fields, a short and a long picture id, and all of them.
    @Test(arguments: ["10", "908005", "90808005", "90f08005 01 20", "9010 20"])
    func everyFormOfVP8sDescriptorIsSkipped(descriptor: String) {
        var reception = Reception(.vp8)
        reception.add(descriptor + "0109")
        reception.add(descriptor + "0009", "1108")
        #expect(reception.frames == [[[0, 9, 8]]])
    }

    @Test(arguments: VideoCodec.allCases)
    func damagedVideoNeverGrows(codec: VideoCodec) {
        for bytes in mutations(of: [UInt8](hex: "18 0002 6701 0002 6802 0002 6580 00000001 6501 000001 4102")) {
            var reception = Reception(codec)
            reception.add([bytes[...]])
            #expect(reception.frames.joined().joined().count <= bytes.count)
            #expect(VideoFrame(byteStream: bytes).byteCount <= bytes.count)
        }
    }
}
