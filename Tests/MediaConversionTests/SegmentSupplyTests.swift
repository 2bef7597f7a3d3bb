import HearthBase
import MediaModel
import Synchronization
import TestSupport
import Testing

@testable import MediaConversion

struct SegmentSupplyTests {
    @Test func aRunThatIsSlowToStartIsNotTakenForIdle() async throws {
        let folder = try TemporaryFolder()
        let file = try OpenFile(path: folder.write("segment", [0]))
        let runs = Mutex(0)
        let cuts = Cuts(Conversion(.hls, mimeType: MIMEType.hls), duration: 400, timeline: nil)
        let supply = SegmentSupply(cuts: cuts, tasks: TaskPool(), longestIdle: .seconds(1)) { first, deliver in
            runs.withLock { $0 += 1 }
            try await Task.sleep(for: .seconds(1.1))
            for number in first..<cuts.count {
                try await deliver(SegmentRun.Segment(number: number, file: file, seconds: 4, initialization: nil))
            }
        }
        for number in 50...51 { #expect(try await supply.segment(number)?.number == number) }
        #expect(runs.withLock { $0 } == 1)
        await supply.close()
    }
}
