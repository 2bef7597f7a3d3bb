import HearthBase
import Testing

@testable import HubHome

/// The text that format 5 wrote.
@Suite struct SavedRecordTests {
    private static let pickText = #"""
        {"artist":"Joni","artwork":"http://nas/1.jpg","category":"book","entry":"7","isShuffled":true,"kind":"album",\#
        "library":"uuid:nas","path":"/a","station":3,"title":"Blue","url":"http://fm/"}
        """#
    private static let pick = SavedPick(
        title: "Blue", artist: "Joni", kind: "album", category: "book", artwork: "http://nas/1.jpg",
        library: "uuid:nas", entry: "7", station: 3, url: "http://fm/", path: "/a", isShuffled: true)

    private func expect<Record: Codable & Equatable>(_ record: Record, isSavedAs text: String) throws {
        #expect(try JSON.decode(Record.self, from: text.utf8) == record)
        #expect(try JSON.text(record) == text)
    }

    @Test func aPick() throws {
        try expect(Self.pick, isSavedAs: Self.pickText)
        try expect(SavedPick(title: "FM", kind: "radio"), isSavedAs: #"{"kind":"radio","title":"FM"}"#)
    }

    @Test func theKeysOfPicks() {
        let picks = [
            Self.pick, SavedPick(title: "", kind: "", station: 3), SavedPick(title: "", kind: "", url: "http://fm/"),
            SavedPick(title: "", kind: "", path: "/a"),
        ]
        #expect(picks.map(\.key) == ["entry uuid:nas 7", "station 3", "address http://fm/", "path /a"])
    }

    @Test func anAlarm() throws {
        let alarm = SavedAlarm(
            minutes: 450, days: ["mon", "sun"], device: "a", volume: 25, pick: Self.pick, isEnabled: true,
            since: 1_800_000_000, problem: "Late.")
        let text = #"""
            {"days":["mon","sun"],"device":"a","isEnabled":true,"minutes":450,"pick":\#(Self.pickText),\#
            "problem":"Late.","since":1800000000,"volume":25}
            """#
        try expect(alarm, isSavedAs: text)
        #expect(alarm.time == AlarmTime(minutes: 450, days: [.mon, .sun]))
    }

    @Test func aSleepTimer() throws {
        let fading = SavedSleepTimer(setAt: 1.5, deadline: 61.5, volumes: ["a": 30])
        try expect(fading, isSavedAs: #"{"deadline":61.5,"setAt":1.5,"volumes":{"a":30}}"#)
        try expect(SavedSleepTimer(setAt: 2, deadline: nil), isSavedAs: #"{"setAt":2}"#)
    }
}
