import HearthBase
import MediaModel
import TestSupport
import Testing

@testable import BeamKit

/// The protocol's test vectors: two frames of a grey 16×16 picture.
enum Vectors {
    static let keyframe = VideoFrame(
        units: ["6742c00ad91ec044000003000400000300f23c489920", "68cb83cb20", "65888404bc98a000202f80"].map {
            [UInt8](hex: $0)
        })
    static let nextFrame = VideoFrame(units: [[UInt8](hex: "419a38097a80")])
    static let datagrams = [
        """
        424d5256 00000000 0000 0001 0003 0010 0010 0021
        01 01 0016 6742c00ad91ec044000003000400000300f23c489920 0005 68cb83cb20 0000000b 65888404bc98a000202f80
        """,
        "424d5256 00000001 0000 0002 0000 0010 0010 0000 00000006 419a",
        "424d5256 00000001 0001 0002 0000 0010 0010 0000 38097a80",
    ].map { [UInt8](hex: $0) }
}

@Suite struct BeamDatagramTests {
    private func parts(_ frame: VideoFrame, _ number: UInt32, size: Int = 1_200) -> [[UInt8]] {
        BeamDatagram.split(frame, number: number, width: 16, height: 16, maximumSize: size).map(\.bytes)
    }

    private func frames(from datagrams: [[UInt8]], apart: Duration = .zero) -> [VideoFrame] {
        var assembler = BeamAssembler()
        let start = ContinuousClock.now
        return datagrams.enumerated().flatMap { assembler.add($1, now: start + apart * $0) }
    }

    @Test func theVectorsAreWrittenByteForByte() {
        #expect(parts(Vectors.keyframe, 0) + parts(Vectors.nextFrame, 1, size: 26) == Vectors.datagrams)
    }

    @Test(arguments: [
        ([0, 1, 2], 2), ([0, 2, 1], 2), ([2, 1, 0], 2), ([0, 0, 1, 1, 2, 2, 1], 2), ([0, 1], 1), ([1, 2], 0),
    ])
    func theVectorsAreReadInAnyOrder(order: [Int], count: Int) {
        #expect(
            frames(from: order.map { Vectors.datagrams[$0] })
                == Array([Vectors.keyframe, Vectors.nextFrame].prefix(count)))
    }

    @Test func onlyTheLastPartIsShort() {
        let large = VideoFrame(units: Vectors.keyframe.units + [[0x65] + .random(count: 5_000)])
        #expect(parts(large, 0).map(\.count) == [1_200, 1_200, 1_200, 1_200, 353])
        #expect(frames(from: parts(large, 0)) == [large])
    }

    @Test func aNewBroadcastIsShownThoughItsFirstFrameWasLost() {
        let datagrams = parts(Vectors.keyframe, 200_000) + parts(Vectors.nextFrame, 1) + parts(Vectors.keyframe, 2)
        #expect(frames(from: datagrams) == [Vectors.keyframe, Vectors.keyframe])
    }

    @Test func afterALossNothingIsShownUntilAKeyframe() {
        let datagrams =
            parts(Vectors.keyframe, 7) + parts(Vectors.nextFrame, 9) + parts(Vectors.keyframe, 10)
            + parts(Vectors.nextFrame, 11)
        #expect(frames(from: datagrams) == [Vectors.keyframe, Vectors.keyframe, Vectors.nextFrame])
    }

    @Test func staleAndReplacedPartsAreForgotten() {
        #expect(frames(from: Vectors.datagrams, apart: .milliseconds(1_100)) == [Vectors.keyframe])
        #expect(
            frames(from: Vectors.datagrams.prefix(2) + parts(Vectors.nextFrame, 1)) == [
                Vectors.keyframe, Vectors.nextFrame,
            ])
    }

    @Test func flagsAndParameterSetsOnEveryFrameAreNotBelieved() throws {
        let first = try #require(BeamDatagram.parse(Vectors.datagrams[0]))
        var second = BeamDatagram.split(Vectors.nextFrame, number: 1, width: 16, height: 16)[0]
        second.flags = 0xFF
        second.parameterSets = first.parameterSets + [0]
        #expect(frames(from: [second.bytes]).isEmpty)
        #expect(frames(from: [first.bytes, second.bytes]) == [Vectors.keyframe, Vectors.nextFrame])
    }

    @Test func aFrameOverTheLimitIsDropped() {
        let large = VideoFrame(
            units: Vectors.keyframe.units + [.init(repeating: 6, count: VideoFrame.maximumBytes - 9000)])
        #expect(frames(from: parts(large, 0, size: 60_000)).map(\.byteCount) == [large.byteCount])
        let huge = VideoFrame(units: [[UInt8](repeating: 0x65, count: VideoFrame.maximumBytes + 1)])
        #expect(frames(from: parts(huge, 0, size: 60_000) + parts(Vectors.keyframe, 1)) == [Vectors.keyframe])
    }

    @Test func damagedDatagramsNeverTrap() {
        for bytes in Vectors.datagrams.flatMap({ mutations(of: $0) }) {
            #expect(frames(from: [bytes]).allSatisfy { $0.isKeyframe })
            #expect([nil, bytes].contains(BeamDatagram.parse(bytes)?.bytes))
        }
    }
}
