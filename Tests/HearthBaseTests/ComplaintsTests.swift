import Testing

@testable import HearthBase

@Suite struct ComplaintsTests {
    @Test func aFloodIsSaidAFewTimesThenCountedEverMoreSeldomAndThenForgotten() {
        var complaints = Complaints()
        let verdicts = (1...100).map { complaints.add("Entry \($0) is bad.", about: "list") }
        #expect(verdicts.prefix(2) == [.write(opening: .seconds(10)), .write(opening: nil)])
        #expect(verdicts.count { $0 == .count } == 90)
        #expect(complaints.add("The disk is full.", about: "disk") == .write(opening: .seconds(10)))
        #expect(complaints.endPeriod(of: "list") == ("90 more like this: Entry 100 is bad.", .seconds(40)))

        #expect(complaints.add("Entry 101 is bad.", about: "list") == .count)
        #expect(complaints.endPeriod(of: "list") == ("1 more like this: Entry 101 is bad.", .seconds(160)))
        #expect(complaints.endPeriod(of: "list") == (nil, nil))
        #expect(complaints.add("Entry 102 is bad.", about: "list") == .write(opening: .seconds(10)))
    }
}
