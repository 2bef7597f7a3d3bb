import HearthBase
import MediaModel
import Testing

@testable import Realtime

@Suite struct WebRTCFeedbackTests {
    private let start = ContinuousClock.now

    private func packet(_ sequence: UInt16, timestamp: UInt32 = 0) -> MediaPacket {
        MediaPacket(payloadType: 96, sequence: sequence, timestamp: timestamp, source: 7, payload: [1])
    }

    @Test func aReportCountsWrapsLossesRepairsAndTheSendersClock() {
        var track = IncomingTrack(startingWith: packet(65_534), clockRate: 90_000)
        for sequence: UInt16 in [65_534, 65_535, 1] { track.note(packet(sequence), now: start) }
        track.note(senderClock: 0x1111_2222_3333_4444, now: start)
        let expected = ReceptionReport(
            source: 7, lostShare: 64, lost: 1, highestSequence: 0x1_0001, senderClock: 0x2222_3333,
            sinceSenderClock: 0x8000)
        #expect(track.report(now: start + .milliseconds(500)) == expected)
        track.note(packet(0), now: start)
        let repaired = track.report(now: start)
        #expect(repaired.lost == 0 && repaired.lostShare == 0)
    }

    @Test func jitterIsASixteenthOfEachDeviation() {
        var track = IncomingTrack(startingWith: packet(0), clockRate: 48_000)
        track.note(packet(0), now: start)
        track.note(packet(1, timestamp: 480), now: start + .milliseconds(20))
        #expect(track.report(now: start).jitter == 30)
    }

    @Test func captureTimesKeepTheSendersSpacingAndNeverLieAheadOrGoBack() {
        var track = IncomingTrack(startingWith: packet(0), clockRate: 1_000)
        let arrivals: [(UInt32, Int)] = [
            (.max - 9, 0), (10, 70), (30, 71), (90, 80), (50, 80), (9_000_000, 200), (5, 9_000),
        ]
        let times = arrivals.map { track.captureTime(of: $0, now: start + .milliseconds($1)) - start }
        #expect(times.map(\.inMilliseconds) == [0, 20, 40, 80, 80, 200, 9_000])
        #expect(zip(times, times.dropFirst()).allSatisfy(<))
    }

    @Test func soundIsNumberedOnWhenItsSourceChanges() throws {
        let agreed = try SessionAnswerTests.answer(SessionAnswerTests.sendersOffer, .receiving)
        var inflow = Inflow(video: try #require(agreed.video), audio: agreed.audio, now: start)
        for (source, sequence): (UInt32, UInt16) in [(1, 900), (1, 902), (2, 5), (2, 6)] {
            let packet = MediaPacket(payloadType: 109, sequence: sequence, timestamp: 0, source: source, payload: [1])
            inflow.accept(.media(packet), now: start)
        }
        let numbers = inflow.takeDelivery().sounds.map(\.number)
        #expect(numbers == [900, 902, 903, 904])
    }

    /// A train through a rate limiter that lets 10 kB pass at once. The viewer may stop reading for a while.
    private func probe(bitsPerSecond: Double, pause: Duration = .zero) -> (rate: Int?, time: Duration) {
        var probe = LinkProbe(now: start)
        var log = ArrivalLog(now: start)
        var now = start
        for number in 0..<LinkProbe.packetCount where !probe.isOver(now: now) {
            now =
                start + .seconds(Double(max(0, number - 30)) * 333 * 8 / bitsPerSecond) + (number > 85 ? pause : .zero)
            log.note(UInt16(number), now: now)
            let isLast = number == LinkProbe.packetCount - 1
            guard let report = log.report(now: isLast ? now + .milliseconds(25) : now) else { continue }
            for case .arrivals(_, let read) in ControlPacket.parse(
                ControlPacket.bytes(of: [.arrivals(source: 1, report)], from: 2))
            {
                probe.add(read)
            }
        }
        #expect(probe.isOver(now: now))
        return (probe.rate, now - start)
    }

    @Test(arguments: [500_000.0, 1_500_000, 5_000_000])
    func aProbeMeasuresASlowLinkInAMoment(bitsPerSecond: Double) throws {
        let (rate, time) = probe(bitsPerSecond: bitsPerSecond)
        #expect(abs(Double(try #require(rate)) / bitsPerSecond - 1) < 0.1)
        #expect(time < .milliseconds(130))
    }

    @Test func aFastLinkIsNotTakenForSlowBecauseItsViewerWasBusy() {
        #expect(probe(bitsPerSecond: 1e9, pause: .milliseconds(30)).rate == nil)
    }

    @Test func aProbeThatIsNeverAnsweredEndsAndTellsNothing() {
        let probe = LinkProbe(now: start)
        #expect(!probe.isOver(now: start) && probe.isOver(now: start + .milliseconds(400)) && probe.rate == nil)
    }
}
