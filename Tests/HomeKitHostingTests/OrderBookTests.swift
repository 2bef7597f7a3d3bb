import Testing

@testable import HomeKitHosting

@Suite final class OrderBookTests {
    private var book = OrderBook()
    private var now = ContinuousClock.now

    private func carryOutAll(inputSwitchesOn: Bool = false, succeeding: Bool = true) -> [Order] {
        var done: [Order] = []
        while let order = book.next(inputSwitchesOn: inputSwitchesOn, at: now) {
            book.finish(order, succeeded: succeeding, at: now)
            done.append(order)
        }
        return done
    }

    private func shown(_ aspect: Aspect, told: Int?) -> Int? {
        book.values(told: told.map { [aspect: $0] } ?? [:], at: now)[aspect]
    }

    @Test(
        arguments: [
            ([.input(key: "a"), .power(on: true)], false, [.power(on: true), .input(key: "a")]),
            ([.power(on: true), .input(key: "a"), .volume(9)], true, [.volume(9), .input(key: "a")]),
            ([.power(on: false), .input(key: "a")], true, [.power(on: false)]),
            ([.volume(1), .press(.up), .press(.up), .volume(2)], false, [.press(.up), .press(.up), .volume(2)]),
        ] as [([Order], Bool, [Order])])
    func aSceneIsCarriedOutAsItIsMeant(given: [Order], inputSwitchesOn: Bool, done: [Order]) throws {
        for order in given { try book.add(order, expecting: 1, at: now) }
        #expect(carryOutAll(inputSwitchesOn: inputSwitchesOn) == done)
        now += OrderBook.grace
        #expect(shown(.power, told: 0) == 0 && shown(.input, told: 5) == 5)
    }

    @Test func anOrderIsShownUntilTheApplianceHasHadTimeToTell() throws {
        try book.add(.power(on: true), expecting: 1, at: now)
        now += .seconds(30)
        #expect(shown(.power, told: 0) == 1)
        _ = carryOutAll()
        #expect(shown(.power, told: 0) == 1)
        now += OrderBook.grace
        #expect(shown(.power, told: nil) == 1)
        #expect(shown(.power, told: 0) == 0)
    }

    @Test func oneThatFailsIsTakenBackAtOnce() throws {
        try book.add(.power(on: true), expecting: 1, at: now)
        _ = carryOutAll(succeeding: false)
        #expect(shown(.power, told: 0) == 0)
    }

    @Test func keysDoNotPileUpForATVThatIsAway() throws {
        for _ in 0..<OrderBook.mostKeys { try book.add(.press(.up), expecting: 0, at: now) }
        #expect(throws: Outcome.busy) { try self.book.add(.press(.up), expecting: 0, at: self.now) }
        try book.add(.mute(true), expecting: 1, at: now)
        now += OrderBook.keyLifetime + .seconds(1)
        #expect(carryOutAll() == [.mute(true)])
    }
}
