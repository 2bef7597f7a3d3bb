import HearthBase
import HearthNet
import HubCore
import MediaConversion
import MediaModel
import Testing

@testable import HubControl

@Suite struct SavedRecordTests {
    private static let itemOfFormatTwo = #"""
        {"alternatives":[{"dlnaFeatures":"*","mimeType":"video/mp4","sampleRate":44100,"size":5,\#
        "url":"http://nas/2"}],"ref":{"kind":"libraryEntry","library":"uuid:nas#server","namedBy":"network",\#
        "value":"/1"},"streams":[{"bitsPerSample":10,"channels":6,"codec":"hevc","colourPrimaries":"bt2020",\#
        "colourTransfer":"smpte2084","height":2160,"index":0,"isDefault":true,"isForced":false,"kind":"video",\#
        "language":"eng","level":153,"pixelFormat":"yuv420p10le","profile":"Main 10","rotation":90,\#
        "sampleRate":48000,"title":"Main","width":3840}],"track":{"kind":"video","title":"Film",\#
        "url":"http://nas/1"}}
        """#

    private static let itemOfFormatThree = #"""
        {"alternatives":[],"audioChoice":"2","headers":{"Referer":"http://site/"},\#
        "ref":{"kind":"address","namedBy":"network"},\#
        "subtitleFiles":[{"isForced":true,"language":"de","url":"http://site/1.srt"}],"subtitlesChoice":"de",\#
        "track":{"kind":"video","subtitles":"http://site/1.srt","url":"http://site/1"}}
        """#
    private static let orderOfFormatThree = #"""
        {"conversion":{"audio":{"index":1,"isDefault":false,"isForced":false,"kind":"audio"},"burntSubtitles":2,\#
        "channels":2,"copiesAudio":true,"copiesVideo":false,"format":"hls","hasFramedAAC":true,"height":576,\#
        "isStill":true,"mimeType":"x","readsFromStart":true,"sampleRate":48000,"video":{"frameRate":25,\#
        "isDefault":false,"isForced":false,"isInterlaced":true,"kind":"video","pixelAspect":1.5},"width":1024},\#
        "headers":{"Referer":"http://site/"},"rendition":{"isShown":true,"language":"de"},"source":"http://site/1",\#
        "start":5,"stationName":"FM","subtitleStream":3}
        """#

    private func item(_ text: String) throws -> MediaItem {
        var libraries = LibraryOrigins { $0.authority == "192.168.77.1:8721" }
        libraries.add("uuid:nas#server", at: try #require(WebAddress("http://192.168.77.4:8200/")), isOwn: false)
        return try JSON.decode(SavedItem.self, from: text.utf8).item(among: libraries)
    }

    @Test(arguments: [
        (FormatOne.song, MediaRef(.file(path: "/run/media/music/Café.flac"), namedBy: .commandLine)),
        (FormatOne.address, MediaRef(.address("http://192.168.77.1:34917/song.mp3"), namedBy: .network)),
        (FormatOne.loopback, MediaRef(.address("http://127.0.0.1:55627/song.mp3"), namedBy: .commandLine)),
        (
            FormatOne.photo,
            MediaRef(.libraryEntry(library: "uuid:nas#server", resource: "/MediaItems/22.jpg"), namedBy: .network)
        ),
        (FormatOne.own, MediaRef(.sharedFile(id: 0x58b2_6fe2_cc39_aac3), namedBy: .network)),
    ])
    func anEntryOfFormatOneGetsItsReference(text: String, expected: MediaRef) throws {
        #expect(try item(text).ref == expected)
    }

    @Test(arguments: [FormatOne.song, FormatOne.film, FormatOne.address, FormatOne.photo])
    func anEntryOfFormatOneLosesNothing(text: String) throws {
        let written: JSON = try JSON.decode(from: JSON.encode(SavedItem(item(text))))
        let original: JSON = try JSON.decode(from: text.utf8)
        for member in ["track", "alternatives", "path"] { #expect(written[member] == original[member]) }
    }

    @Test func theFilesThatADeviceWasHanded() throws {
        let saved = try JSON.decode([SavedItem].self, from: FormatOne.handed.utf8)
        let items = saved.map { $0.item(among: LibraryOrigins { _ in false }) }
        #expect(items.map(\.form.url) == ["/cast/0f76f0927d9a9546fb234ec89178c6ea.flac"])
        #expect(items.map(\.ref.path) == ["/run/media/music/Café.flac"])
    }

    @Test func anEntryOfFormatTwo() throws {
        let film = try item(Self.itemOfFormatTwo)
        #expect(film.ref == MediaRef(.libraryEntry(library: "uuid:nas#server", resource: "/1"), namedBy: .network))
        #expect(film.info.video?.colourTransfer == "smpte2084" && film.info.video?.rotation == 90)
        #expect(try JSON.text(SavedItem(film)) == Self.itemOfFormatTwo)
    }

    @Test func theRecordsOfFormatFive() throws {
        let entry = #"""
            {"alternatives":[],"entryID":"64$1","isPartOfBook":true,"ref":{"kind":"address","namedBy":"network"},\#
            "track":{"kind":"audio","url":"http://site/1"}}
            """#
        let part = try item(entry)
        #expect(part.entryID == "64$1" && part.isPartOfBook)
        #expect(try JSON.text(SavedItem(part)) == entry)
        let text = #"""
            {"current":1,"endsWithStation":true,"files":{"/cast/a.jpg":"/a.jpg"},"places":[2,5],"position":7.5,\#
            "repeats":"all","shuffle":true,"state":"paused"}
            """#
        let undo = SavedUndo(
            places: [2, 5], current: 1, position: 7.5, state: PlaybackState.paused.rawValue, shuffle: true,
            repeats: RepeatMode.all.rawValue, files: ["/cast/a.jpg": "/a.jpg"], endsWithStation: true)
        #expect(try JSON.decode(SavedUndo.self, from: text.utf8) == undo)
        #expect(try JSON.text(undo) == text)
    }

    @Test func theRecordsOfFormatFour() throws {
        let edit = #"{"lastID":9,"repeats":"all","splices":[{"inShuffle":false,"inserted":[9],"place":1,"removed":1}]}"#
        let order = SavedPlayOrder(ids: [1, 2, 3], shuffled: nil, lastID: 3, repeats: "off")
        let queue = PlayQueue(order, edits: [try JSON.decode(from: edit.utf8)])
        #expect(queue.ids == [1, 9, 3] && queue.repeats == .all && queue.upcomingIDs(1) == 10..<11)
        #expect(try JSON.text(JSON.decode(SavedOrderEdit.self, from: edit.utf8)) == edit)
        #expect(try JSON.text(Playback.SavedVisitor(name: "Phone", day: 20_000)) == #"{"day":20000,"name":"Phone"}"#)
    }

    @Test func theRecordsOfFormatThree() throws {
        let film = try item(Self.itemOfFormatThree)
        #expect(try film.choices == TrackChoices(parsingAudio: "2", subtitles: "German"))
        #expect(try JSON.text(SavedItem(film)) == Self.itemOfFormatThree)
        let order = try JSON.decode(SavedOrder.self, from: Self.orderOfFormatThree.utf8).order()
        #expect(try JSON.text(SavedOrder(order)) == Self.orderOfFormatThree)
        let lesson = Lessons.SavedLesson(level: Caution.Level.convertingSound.rawValue, avoidedTypes: ["a"], day: 9)
        #expect(try JSON.text(lesson) == #"{"avoidedTypes":["a"],"day":9,"level":2}"#)
    }

    @Test(arguments: [
        (MediaRef(.file(path: "/a"), namedBy: .commandLine), #"{"kind":"file","namedBy":"commandLine","value":"/a"}"#),
        (
            MediaRef(.sharedFile(id: 42), namedBy: .thisMachine),
            #"{"kind":"sharedFile","namedBy":"thisMachine","value":"42"}"#
        ),
        (MediaRef(.station(id: 3), namedBy: .network), #"{"kind":"station","namedBy":"network","value":"3"}"#),
        (
            MediaRef(.address("http://a/"), namedBy: .network),
            #"{"kind":"address","namedBy":"network","value":"http://a/"}"#
        ),
        (MediaRef(.address("/x"), namedBy: .network), #"{"kind":"address","namedBy":"network"}"#),
        (MediaRef(.live(id: "ab"), namedBy: .network), #"{"kind":"live","namedBy":"network","value":"ab"}"#),
    ])
    func eachKindOfReference(ref: MediaRef, expected: String) throws {
        let text = try JSON.text(SavedItem(MediaItem(ref, track: Track(url: "/x"))))
        #expect(text.contains(#""ref":"# + expected))
        #expect(try item(text).ref == ref)
    }

    @Test func progress() throws {
        let playing = try JSON.decode(SavedProgress.self, from: FormatOne.playing.utf8).progress
        #expect(playing.current == 2 && playing.watch?.next?.track.title == "three")
        #expect(playing.watch?.estimate(at: 1_798_278_303.6532815) == 20)
        #expect(try JSON.text(SavedProgress(playing)) == FormatOne.playing)
        let converting = try JSON.decode(SavedProgress.self, from: FormatOne.converting.utf8).progress
        #expect(converting.watch?.current.offset == 100)
        #expect(try JSON.text(SavedProgress(converting)) == FormatOne.converting)
    }

    @Test(arguments: [(FormatOne.shuffled, 6), (FormatOne.inOrder, 3)])
    func theOrderOfAQueue(text: String, afterSecond: Int) throws {
        let queue = PlayQueue(try JSON.decode(SavedPlayOrder.self, from: text.utf8))
        #expect(queue.entry(after: 2, isSkip: true) == afterSecond)
        #expect(try JSON.text(queue.saved) == text)
    }

    @Test(arguments: [(FormatOne.relay, nil), (FormatOne.conversion, StreamFormat.ts), (FormatOne.subtitles, nil)])
    func aStreamKeepsTheTextThatIsItsKey(text: String, format: StreamFormat?) throws {
        let order = try JSON.decode(SavedOrder.self, from: text.utf8).order()
        #expect(order.conversion?.format == format)
        #expect(try JSON.text(SavedOrder(order)) == text)
    }
}
