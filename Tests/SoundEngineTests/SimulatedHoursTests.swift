import Glibc
import MediaModel
import TestSupport
import Testing

@testable import SoundEngine

/// A room's clocks and its steering, through hours of a world that is only numbers. Times are in microseconds.
private struct World {
    static let rate = 48_000
    /// How much is played at each turn.
    static let frames = 4800

    var random = SeededGenerator(seed: 7)
    /// In parts per million, against the leader's clock, at so many seconds.
    var clockDrift: (Double) -> Double = { _ in 0 }
    var cardDrift: (Double) -> Double = { _ in 0 }
    var roundTrip = 100.0
    /// How far the best exchange of a burst is out, and how late a card's reading is.
    var networkJitter = 5.0
    var cardJitter = 10.0
    /// The share of readings that a stall makes up to 50 ms late, and of minutes in which the network is out for 20 s.
    var stalls = 0.0
    /// When the card stops for 80 ms, in seconds.
    var hiccup = Double.infinity

    struct Outcome {
        /// By how much the room was out at each turn after the first five seconds.
        var errors: [Double] = []
        var jumps = 0
        var touchedShare = 0.0
        /// The largest change of speed from one turn to the next, and the furthest that the speed was from normal.
        var widestStep = 0.0
        var widestSpeed = 0.0

        func error(atShare share: Double) -> Double { errors.sorted()[Int(share * Double(errors.count - 1))] }
    }

    mutating func run(hours: Double) -> Outcome {
        var outcome = Outcome()
        var (leader, card) = (ClockFilter(), CardClock(rate: Self.rate))
        var steering: Steering?
        var (now, local, lastStep, isNetworkOut) = (0.0, 5e12, 1.0, false)
        let turns = Int(hours * 36_000)
        for turn in 0..<turns {
            let seconds = now / 1e6
            if turn % 600 == 0 { isNetworkOut = turn > 0 && chance(stalls * 5) }
            if turn < 40 || turn % 10 == 0, !(isNetworkOut && turn % 600 < 200) {
                leader.add(offset: now - local + gaussian() * networkJitter, deviation: roundTrip / 4, at: local)
            }
            let frame = turn * Self.frames
            let lateness = chance(stalls) ? Double.random(in: 0...50_000, using: &random) : abs(gaussian()) * cardJitter
            card.note(frame: frame, heardAt: local + lateness)

            if let time = card.time(of: frame), let estimate = leader.estimate {
                let target = estimate.otherTime(at: time) * Double(Self.rate) / 1e6
                var steered = steering ?? Steering(position: target.rounded(), rate: Self.rate)
                let drift = (1 + estimate.drift) / (1 + card.drift) - 1
                let (start, step) = steered.advance(by: Self.frames, target: target, drift: drift)
                steering = steered
                if seconds > 10, !(hiccup..<hiccup + 10).contains(seconds) {
                    outcome.errors.append(abs(start * 1e6 / Double(Self.rate) - now))
                    if step != 1 || start != start.rounded() { outcome.touchedShare += 1 / Double(turns) }
                    outcome.widestStep = max(outcome.widestStep, abs(step - lastStep))
                }
                outcome.widestSpeed = max(outcome.widestSpeed, abs(step - 1))
                lastStep = step
            }
            var passed = 1e5 / (1 + cardDrift(seconds) / 1e6)
            if (seconds..<seconds + passed / 1e6).contains(hiccup) { passed += 80_000 }
            now += passed
            local += passed * (1 + clockDrift(seconds) / 1e6)
        }
        outcome.jumps = steering?.jumps ?? -1
        return outcome
    }

    private mutating func chance(_ share: Double) -> Bool { Double.random(in: 0..<1, using: &random) < share }

    private mutating func gaussian() -> Double {
        sqrt(-2 * log(Double.random(in: 1e-12..<1, using: &random)))
            * cos(Double.random(in: 0..<2 * .pi, using: &random))
    }
}

struct SimulatedHoursTests {
    @Test func whileNothingDriftsTheSamplesAreUntouched() {
        var world = World()
        world.stalls = 0.02
        let outcome = world.run(hours: 2)
        #expect(outcome.touchedShare < 0.001)
        #expect(outcome.error(atShare: 1) < 25)
        #expect(outcome.jumps == 0)
    }

    @Test(arguments: [(100.0, 100.0), (-80, 35), (20, -300), (0, 4)])
    func crystalsThatDriftAndWarmUpAreFollowedWithoutAStep(clock: Double, card: Double) {
        var world = World()
        world.clockDrift = { clock + 3 * sin($0 / 600) }
        world.cardDrift = { card + 3 * cos($0 / 450) }
        world.stalls = 0.02
        let outcome = world.run(hours: 2)
        #expect(outcome.error(atShare: 0.95) < 40)
        #expect(outcome.error(atShare: 1) < 100)
        #expect(outcome.jumps == 0)
        // A listener can hear a change of pitch from about 0.2%.
        #expect(outcome.widestStep < 0.0003)
    }

    @Test func aClockThatNTPSpeedsUpAndSlowsDownIsCaughtUpWith() {
        var world = World()
        world.clockDrift = { Int($0 / 300).isMultiple(of: 2) ? 30 : -10 }
        let outcome = world.run(hours: 2)
        #expect(outcome.error(atShare: 0.95) < 50)
        #expect(outcome.error(atShare: 1) < 400)
        #expect(outcome.jumps == 0)
    }

    @Test func aPoorNetworkAndACoarseCardStayWithinTheProtocolsMillisecond() {
        var world = World()
        world.clockDrift = { _ in 60 }
        world.cardDrift = { _ in -45 }
        (world.roundTrip, world.networkJitter, world.cardJitter, world.stalls) = (3000, 400, 600, 0.05)
        let outcome = world.run(hours: 2)
        #expect(outcome.error(atShare: 1) < 1000)
        #expect(outcome.widestSpeed < 0.005)
        #expect(outcome.jumps == 0)
    }

    @Test func aCardThatStopsForAMomentCostsOneJump() {
        var world = World()
        world.cardDrift = { _ in 50 }
        world.hiccup = 1000
        let outcome = world.run(hours: 0.5)
        #expect(outcome.jumps == 1)
        #expect(outcome.error(atShare: 1) < 60)
    }
}
