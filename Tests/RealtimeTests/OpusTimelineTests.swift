import Testing

@testable import Realtime

@Suite struct OpusTimelineTests {
    @Test func forwardedTimestampsCountSamplesAndPauses() {
        var timeline = OpusTimeline()
        let arrivals = [(0, 0), (2, 21), (1, 22), (3, 190), (4, 5190), (5, 5200), (106, 6210)]
        let stamps = arrivals.map { timeline.timestamp(of: $0, length: 480, arrivedAt: .milliseconds($1)) }
        #expect(stamps.map { $0 / 480 } == [0, 2, 1, 3, 503, 504, 605])
    }
}
