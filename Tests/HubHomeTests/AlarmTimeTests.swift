import FoundationEssentials
import Glibc
import HearthBase
import Testing

@testable import HubHome

/// The zones are spelled as POSIX rules, so that the tests need no zone files.
@Suite(.serialized) struct AlarmTimeTests {
    private static let berlin = "CET-1CEST,M3.5.0,M10.5.0/3"
    private static let newYork = "EST5EDT,M3.2.0,M11.1.0"
    /// Its clocks move by half an hour.
    private static let lordHowe = "<+1030>-10:30<+11>-11,M10.1.0,M4.1.0"
    /// Its clocks move at midnight.
    private static let havana = "CST5CDT,M3.2.0/0,M11.1.0/1"

    private func inZone(_ zone: String, _ body: () throws -> Void) throws {
        let former = ProcessInfo.processInfo.environment["TZ"]
        setenv("TZ", zone, 1)
        defer { _ = former.map { setenv("TZ", $0, 1) } ?? unsetenv("TZ") }
        try body()
    }

    /// - Parameter text: Such as `2027-03-28T01:30`, in UTC.
    private func moment(_ text: String) throws -> Int {
        Int(try Date(text + ":00Z", strategy: .iso8601).timeIntervalSince1970)
    }

    private func alarm(days: [Weekday], since: Int) -> SavedAlarm {
        SavedAlarm(minutes: 7 * 60, days: days.map(\.rawValue), device: "a", isEnabled: true, since: since)
    }

    @Test(arguments: [
        (berlin, "7:00", "2027-03-27T06:00", "2027-03-28T05:00"),
        (berlin, "7:00", "2027-10-30T05:00", "2027-10-31T06:00"),
        (newYork, "7:00", "2027-03-13T12:00", "2027-03-14T11:00"),
        (newYork, "23:30", "2027-11-07T03:30", "2027-11-08T04:30"),
        (lordHowe, "7:00", "2027-10-01T20:30", "2027-10-02T20:00"),
        ("<+0545>-5:45", "0:10", "2027-01-01T18:00", "2027-01-01T18:25"),
        // A time that the clocks skip.
        (berlin, "2:30", "2027-03-27T12:00", "2027-03-28T01:30"),
        (havana, "0:30", "2027-03-13T12:00", "2027-03-14T05:30"),
        // One that they pass twice rings the first time, and then not until the next day.
        (berlin, "2:30", "2027-10-30T12:00", "2027-10-31T00:30"),
        (berlin, "2:30", "2027-10-31T00:30", "2027-11-01T01:30"),
    ])
    func itKeepsToTheWallClock(zone: String, time: String, after: String, expected: String) throws {
        let alarm = AlarmTime(minutes: try AlarmTime.minutes(in: time), days: [])
        try inZone(zone) { () throws in #expect(try alarm.next(after: moment(after)) == moment(expected)) }
    }

    @Test(arguments: [berlin, newYork, lordHowe, havana], [0, 30, 90, 135, 420, 1439])
    func aDailyAlarmRingsOnceOnEachDayOfAYear(zone: String, minutes: Int) throws {
        let time = AlarmTime(minutes: minutes, days: Weekday.allCases)
        try inZone(zone) { () throws in
            var due = try moment("2027-01-01T00:00")
            let days = try (0..<365).map { _ in
                due = try #require(time.next(after: due))
                return (due + LocalZone.offset(at: due)) / 86_400
            }
            #expect(days == Array(days[0]..<days[0] + 365))
        }
    }

    /// 4 January 2027 is a Monday.
    @Test(arguments: [("<+14>-14", "2027-01-03T17:00"), ("<-11>11", "2027-01-04T18:00"), ("UTC0", "2027-01-04T07:00")])
    func theDayOfTheWeekIsTheZones(zone: String, expected: String) throws {
        let time = AlarmTime(minutes: 7 * 60, days: [.mon])
        try inZone(zone) { () throws in
            #expect(try time.next(after: moment("2027-01-01T00:00")) == moment(expected))
            #expect(try time.next(after: moment(expected)) == moment(expected) + 7 * 86_400)
        }
    }

    @Test func aZoneIsNamedAsItWillBe() throws {
        try inZone(Self.berlin) { () throws in
            #expect(
                try [moment("2027-01-01T00:00"), moment("2027-07-01T00:00")].map(LocalZone.name) == ["CET", "CEST"])
        }
    }

    /// Times are seconds from 7:00.
    @Test(
        arguments: [
            (-60, -1, .wait(until: 0)), (-60, 0, .ring), (-60, 599, .ring), (-60, 601, .missed),
            // It has rung, and the clock is then put back a little.
            (0, 0, .wait(until: 86_400)), (0, -120, .wait(until: 86_400)),
            // The hub was off for days, and is back just after the time.
            (-3 * 86_400 - 60, 30, .ring),
            // The clock was years ahead, and is put right.
            (99_000_000, -60, .wait(until: 0)), (99_000_000, 5, .ring),
        ] as [(Int, Int, SavedAlarm.Turn)])
    func aDailyAlarmRingsOnlyNearItsTime(since: Int, now: Int, expected: SavedAlarm.Turn) throws {
        let seven = try moment("2027-01-04T07:00")
        let turn = alarm(days: Weekday.allCases, since: seven + since).turn(at: seven + now) { _ in 0 }
        let wanted =
            if case .wait(let until) = expected { SavedAlarm.Turn.wait(until: seven + until) } else { expected }
        #expect(turn == wanted)
    }

    @Test func anAlarmForOnceDoesNotRingOnALaterDayNorWhileOff() throws {
        let seven = try moment("2027-01-04T07:00")
        var once = alarm(days: [], since: seven - 60)
        #expect([seven, seven + 86_400].map { once.turn(at: $0) { _ in 0 } } == [.ring, .missed])
        once.isEnabled = false
        #expect(once.turn(at: seven) { _ in 0 } == nil)
    }

    @Test(arguments: [
        ("7:30", "07:30"), ("07.05", "07:05"), ("7", "07:00"), (" 7:30 PM", "19:30"), ("12am", "00:00"),
        ("12:15pm", "12:15"), ("24:00", nil), ("7:60", nil), ("13pm", nil), ("7:3", nil), ("", nil), ("٧:٣٠", nil),
    ])
    func readsATimeOfDay(text: String, expected: String?) {
        #expect((try? AlarmTime.minutes(in: text)).map { AlarmTime(minutes: $0, days: []).text } == expected)
    }

    @Test(
        arguments: [
            ("weekdays", [.mon, .tue, .wed, .thu, .fri]), ("Weekends", [.sat, .sun]), ("daily", Weekday.allCases),
            ("once", []), ("sat, mon-wed", [.mon, .tue, .wed, .sat]), ("fri-mon", [.mon, .fri, .sat, .sun]),
            ("Thursday,thurs", [.thu]), ("", nil), ("mon,", nil), ("mon-", nil), ("mon-tue-wed", nil), ("s", nil),
            ("monsoon", nil),
        ] as [(String, [Weekday]?)])
    func readsDays(text: String, expected: [Weekday]?) {
        #expect((try? Weekday.days(in: text)) == expected)
    }
}
