import Testing

@testable import Realtime

@Suite struct OpusTimelineTests {
    @Test func forwardedTimestampsCountSamplesAndPauses() {
        var timeline = OpusTimeline()
        let arrivals = [(0, 0), (2, 21), (1, 22), (3, 190), (4, 5190), (5, 5200), (106, 6210)]
        let stamps = arrivals.map { timeline.timestamp(of: $0, length: 480, arrivedAt: .milliseconds($1)) }
        #expect(stamps.map { $0 / 480 } == [0, 2, 1, 3, 503, 504, 605])
    }

    @Test func packetsMayChangeTheirLength() {
        var timeline = OpusTimeline()
        let packets = [(1_000, 960), (1_001, 480), (1_002, 480)]
        let stamps = packets.map { timeline.timestamp(of: $0, length: $1, arrivedAt: .zero) }
        #expect(stamps == [960_000, 960_960, 961_440])
    }
}
