import CScreen
import MediaModel
import TestSupport
import Testing

@testable import MediaEngine

/// A real x264 encoding of a small picture, in simulated time.
private final class Session {
    let picture = Picture()
    var demand = Encoding.Demand(bitsPerSecond: 40_000_000)
    private let encoding: Encoding
    private var now = ContinuousClock.now
    private var random = SeededGenerator(seed: 3)

    init(tier: Tier = .full) {
        encoding = Encoding(.software, frameInterval: tier.frameInterval)
        hc_picture_resize(&picture.raw, 160, 96)
    }

    /// The frames of so many ticks of 1/50 s, during which a band of the picture shows noise or nothing changes.
    func frames(ticks: Int, isMoving: Bool) throws -> [VideoFrame] {
        try (0..<ticks).compactMap { _ in
            now += .milliseconds(20)
            let band = hc_rect(x: 0, y: 0, width: picture.raw.width, height: 16)
            let luma = UnsafeMutableRawBufferPointer(
                start: picture.raw.planes.0, count: isMoving ? picture.width * 16 : 0)
            for offset in stride(from: 0, to: luma.count, by: 8) {
                luma.storeBytes(of: random.next(), toByteOffset: offset, as: UInt64.self)
            }
            return try encoding.frame(of: picture, changed: isMoving ? [band] : [], demand: demand, now: now)
        }
    }
}

@Suite struct ScreenEncodingTests {
    @Test func aStillScreenSendsOneKeyframeAndThenTwoTinyFramesASecond() throws {
        let frames = try Session().frames(ticks: 101, isMoving: false)
        #expect(frames.map(\.isKeyframe) == [true, false, false, false, false])
        #expect(frames.dropFirst().allSatisfy { $0.byteCount < 30 })
    }

    @Test(arguments: [(Tier.full, 50), (.light, 13)])
    func eachTierHasItsFrameRate(tier: Tier, count: Int) throws {
        #expect(try Session(tier: tier).frames(ticks: 50, isMoving: true).count == count)
    }

    @Test func keyframesAreRationedAndFollowAChangeOfSize() throws {
        let session = Session()
        session.demand.wantsKeyframe = true
        #expect(try session.frames(ticks: 50, isMoving: true).count(where: \.isKeyframe) == 4)
        session.demand.wantsKeyframe = false
        hc_picture_resize(&session.picture.raw, 192, 96)
        #expect(try session.frames(ticks: 2, isMoving: true).map(\.isKeyframe) == [true, false])
    }

    @Test(arguments: [200_000, 600_000])
    func theStreamFitsItsLink(bitsPerSecond: Int) throws {
        let session = Session()
        session.demand.bitsPerSecond = bitsPerSecond
        _ = try session.frames(ticks: 50, isMoving: true)
        let bits = try session.frames(ticks: 100, isMoving: true).reduce(0) { $0 + $1.byteCount * 8 } / 2
        #expect((bitsPerSecond / 2...bitsPerSecond).contains(bits))
    }

    /// Rates in Mbit/s.
    @Test(arguments: [
        (Tier.full, 1, 40, 3, Tier.light), (.full, 5, 40, 3, .full), (.full, 1, 1, 3, .full), (.full, 1, 40, 0, .full),
        (.light, 5, 40, 3, .light), (.light, 10, 40, 3, .full), (.light, 1, 1, 3, .full), (.light, 1, 40, 0, .light),
    ])
    func aViewerIsOnTheTierThatItsLinkAllows(tier: Tier, link: Int, best: Int, usage: Int, expected: Tier) {
        #expect(tier.next(linkRate: link * 1_000_000, bestRate: best * 1_000_000, usage: usage * 1_000_000) == expected)
    }
}
