import HearthBase
import Testing

@Suite struct DeadlineTests {
    @Test func aDeadlineCancelsTheWorkAndNamesWhoWasLate() async {
        await #expect(throws: Failure(.timeout, "The TV did not answer within 5 ms.")) {
            try await withDeadline(.milliseconds(5), waitingFor: "The TV") {
                await untilCancelled()
                try Task.checkCancellation()
            }
        }
    }

    @Test(arguments: [(2.6, 3), (.nan, 0), (.infinity, .max), (-1e300, .min)] as [(Double, Int)])
    func outsideNumbersDoNotTrap(number: Double, expected: Int) {
        #expect(Int(clamping: number) == expected)
    }
}
