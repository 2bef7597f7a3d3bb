/// The orders that an appliance has been given, and what they let a controller expect. A write is acknowledged at
/// once, so until the appliance has caught up it is shown as it was told to be.
struct OrderBook {
    typealias Instant = ContinuousClock.Instant

    /// How long after an order the appliance may still tell of its former state.
    static let grace = Duration.seconds(3)
    /// A key is not pressed later than this after it was touched.
    static let keyLifetime = Duration.seconds(10)
    static let mostKeys = 64

    private struct Expectation {
        let value: Int
        /// Nil until its order has been carried out.
        var trustedUntil: Instant?
    }

    private var waiting: [(order: Order, given: Instant)] = []
    private var expectations: [Aspect: Expectation] = [:]

    /// Of several orders about one aspect, only the latest counts.
    mutating func add(_ order: Order, expecting value: Int, at now: Instant) throws(Outcome) {
        if let aspect = order.aspect {
            waiting.removeAll { $0.order.aspect == aspect }
            expectations[aspect] = Expectation(value: value)
        } else if waiting.count >= Self.mostKeys {
            throw .busy
        }
        waiting.append((order, now))
    }

    /// The next to carry out. A scene gives power and input together, in either order.
    mutating func next(inputSwitchesOn: Bool, at now: Instant) -> Order? {
        waiting.removeAll { $0.order.aspect == nil && $0.given.duration(to: now) > Self.keyLifetime }
        if let input = index(of: .input), let power = index(of: .power) {
            if waiting[power].order == .power(on: false) {
                // The input would switch it on again.
                finish(waiting.remove(at: input).order, succeeded: false, at: now)
            } else if inputSwitchesOn {
                waiting.remove(at: power)
            } else if input < power {
                waiting.swapAt(input, power)
            }
        }
        // An alarm's scene should not begin at last night's volume.
        let first = inputSwitchesOn ? index(of: .volume) ?? 0 : 0
        return waiting.isEmpty ? nil : waiting.remove(at: first).order
    }

    mutating func finish(_ order: Order, succeeded: Bool, at now: Instant) {
        // A power order that was left out for an input's sake ends with that.
        let aspects: [Aspect] = order.aspect == .input ? [.input, .power] : [order.aspect].compactMap(\.self)
        for aspect in aspects where index(of: aspect) == nil && expectations[aspect]?.trustedUntil == nil {
            expectations[aspect]?.trustedUntil = now + Self.grace
            if !succeeded { expectations[aspect] = nil }
        }
    }

    /// What controllers are told. For an appliance that does not tell, the last order holds.
    mutating func values(told: [Aspect: Int], at now: Instant) -> [Aspect: Int] {
        for (aspect, expectation) in expectations {
            guard let end = expectation.trustedUntil, let actual = told[aspect] else { continue }
            if now >= end || actual == expectation.value { expectations[aspect] = nil }
        }
        return told.merging(expectations.mapValues(\.value)) { $1 }
    }

    private func index(of aspect: Aspect) -> Int? { waiting.firstIndex { $0.order.aspect == aspect } }
}
