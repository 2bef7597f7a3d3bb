import MediaModel
import Testing

@testable import HubControl
@testable import HubHome
@testable import MediaLibrary

@Suite struct SerialTests {
    /// Its files are numbered from 0, and each lasts 100 s.
    private func serial(numbers: [Int] = [1, 2, 3, 4], isBook: Bool = false) -> Serial {
        let instalments = numbers.enumerated().map { Serial.Instalment(file: $0, duration: 100, season: 1, number: $1) }
        return Serial(id: .collection(9), isBook: isBook, instalments: instalments)
    }

    /// Without a position it has been watched to its end.
    private func viewing(seen: Double, at position: Double? = nil, choices: TrackChoices = TrackChoices()) -> Viewing {
        Viewing(
            file: nil, listed: nil, position: position, duration: 100, isWatched: position == nil, seen: seen,
            player: nil, choices: choices)
    }

    @Test func itGoesOnInWhatWasPlayedLast() {
        let viewings = [0: viewing(seen: 2, at: 40), 2: viewing(seen: 1, at: 70)]
        #expect(serial().place(in: viewings) == Serial.Place(index: 0, position: 40))
    }

    @Test func afterAnEpisodeComesTheNextThatIsUnwatched() {
        #expect(serial().place(in: [0: viewing(seen: 2), 1: viewing(seen: 1)]) == .init(index: 2, position: nil))
        #expect(
            serial().place(in: [0: viewing(seen: 2), 1: viewing(seen: 1, at: 30)]) == .init(index: 1, position: 30))
    }

    @Test func ofEpisodesMarkedTogetherTheLastCounts() {
        #expect(serial().place(in: [2: viewing(seen: 5), 0: viewing(seen: 5)])?.index == 3)
    }

    @Test func aSecondCopyOfAnEpisodeIsPassedOver() {
        #expect(serial(numbers: [1, 1, 2]).place(in: [0: viewing(seen: 1)])?.index == 2)
    }

    @Test func thereIsNoPlaceBeforeTheFirstOrAfterTheLast() {
        #expect(serial().place(in: [:]) == nil)
        #expect(serial().place(in: [3: viewing(seen: 1)]) == nil)
    }

    @Test func aBookThatIsHeardAgainKeepsItsPlace() throws {
        let book = serial(isBook: true)
        let viewings = [0: viewing(seen: 8), 1: viewing(seen: 9), 2: viewing(seen: 1), 3: viewing(seen: 2)]
        #expect(book.place(in: viewings) == .init(index: 2, position: nil))
        #expect(book.progress(at: .init(index: 2, position: 30)) == (230, 400))
    }

    @Test func aMarkDoesNotLoseTheChosenTracks() throws {
        let german = try TrackChoices(parsingAudio: nil, subtitles: "de")
        #expect(serial().choices(in: [0: viewing(seen: 1, choices: german), 1: viewing(seen: 2)]) == german)
    }
}
