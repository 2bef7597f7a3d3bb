import Testing

@testable import HubLive

@Suite struct LipSyncTests {
    @Test func thePictureFollowsTheSlowestListenerWithoutFidgeting() {
        var sync = LipSync(offset: 30)
        let delays = [[100], [110], [110, 300], [], [90], [5000]].map { latencies in
            sync.follow(latencies: latencies)
            return sync.videoDelay
        }
        #expect(delays == [130, 130, 330, 330, 120, 2000])
        #expect(LipSync(offset: -1000).videoDelay == 0)
    }

    @Test func aPlayerThatThePictureCannotWaitForIsNamedWithItsLag() {
        #expect(LipSync(offset: 0).warning(for: "Kitchen", latency: 1990) == nil)
        #expect(LipSync(offset: -1000).warning(for: "Kitchen", latency: 2900) == nil)
        #expect(
            LipSync(offset: 100).warning(for: "Kitchen", latency: 3000)?.hasPrefix(
                "Kitchen plays 3.1 s behind the TV, which can hold its picture back by only 2 s, so the sound is 1.1 s late."
            ) == true)
    }
}
