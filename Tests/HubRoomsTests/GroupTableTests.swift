import HearthBase
import HubCore
import MediaModel
import Testing

@testable import HubRooms

struct GroupTableTests {
    private let text =
        #"[{"id":"g","rooms":[{"id":"a","name":"Shelf","side":"left"},{"id":"b","name":"Window","side":"right"},{"id":"c","name":"Hall","side":"both"}]}]"#

    @Test func aSavedGroupKeepsItsTextAndARoomAloneIsNotSaved() throws {
        var table = GroupTable(try JSON.decode(from: text.utf8))
        #expect(table.mates(of: "c").map(\.side) == [.left, .right, .both])
        table.add(Member(id: "d", name: "Den"), to: "alone")
        #expect(try JSON.text(table.saved) == text)
    }

    @Test func halfOfAPairPlaysBothSidesOnceTheOtherHasGone() throws {
        var table = GroupTable(try JSON.decode(from: text.utf8))
        table.makeLeader("c")
        #expect(table.mates(of: "a").map(\.id) == ["c", "a", "b"])
        table.add(Member(id: "b", name: "Window"), to: "other")
        #expect(table.mates(of: "a").map(\.side) == [.both, .both])
        #expect(table.mates(of: "b").map(\.side) == [.both])
    }

    @Test func aPlayersBeginningIsFoundAtTheTickOfItsPosition() {
        var watch = PositionWatch()
        #expect(watch.note(PlayerReport(state: .playing, position: 40), at: 100_000) == nil)
        // That was the former track's.
        #expect(watch.note(PlayerReport(state: .playing, position: 0), at: 200_000) == nil)
        #expect(watch.note(PlayerReport(state: .playing, position: 0), at: 1_140_000) == nil)
        #expect(watch.note(PlayerReport(state: .playing, position: 1), at: 1_160_000) == 150_000)
        #expect(watch.note(PlayerReport(state: .buffering, position: 2), at: 2_160_000) == nil)
    }
}
