import HearthBase
import TestSupport
import Testing

@testable import MediaLibrary
@testable import MediaReading

struct TagTests {
    private func details(_ properties: KeyValuePairs<String, String>, in folder: String = "/music") -> MediaDetails {
        var sheet = TagSheet()
        for (name, value) in properties { sheet.add(name, value) }
        var details = MediaDetails()
        sheet.describe(&details, in: MusicFolder(folder))
        return details
    }

    @Test(arguments: [
        ("Ana Vale; Bo Reed", ["Ana Vale", "Bo Reed"]), ("Ana Vale/Bo Reed", ["Ana Vale", "Bo Reed"]),
        ("Ana / Bo", ["Ana", "Bo"]), ("AC/DC", ["AC/DC"]), ("Jay-Z/U2", ["Jay-Z", "U2"]),
        ("AC/DC/Ann", ["AC/DC", "Ann"]), ("Bo w/ Cy", ["Bo w/ Cy"]), ("Love/Hate", ["Love/Hate"]),
        ("AC/DC; Bo Reed", ["AC/DC", "Bo Reed"]), ("Vale, Reed & Moor", ["Vale, Reed & Moor"]),
        ("Ana;ana", ["Ana;ana"]),
    ])
    func artistsInOneValue(text: String, names: [String]) {
        let read = details(["TPE1": text])
        #expect(read.names(as: .artist) == names)
        #expect(read.artist == text)
    }

    @Test(arguments: [
        ("Jazz/Soul", ["Jazz", "Soul"]), ("Jazz;Soul", ["Jazz", "Soul"]), ("Hip-Hop/Rap", ["Hip-Hop/Rap"]),
        ("17", ["Rock"]), ("(8)", ["Jazz"]), ("80s", ["80s"]),
    ])
    func genresInOneValue(text: String, names: [String]) {
        #expect(details(["GENRE": text]).names(as: .genre) == names)
    }

    @Test func aListOfArtistsStandsBesideTheCredit() {
        let read = details(["ARTIST": "Ana feat. Bo", "ARTISTS": "Ana", "ARTISTS": "Bo", "ARTISTSORT": "Vale; Reed"])
        #expect(read.artist == "Ana feat. Bo")
        #expect(read.names(as: .artist) == ["Ana", "Bo"])
        #expect(read.sortNames == ["Ana": ["Vale"], "Bo": ["Reed"]])
        // Otherwise all of Ana's tracks would be Bo's too.
        #expect(details(["ARTIST": "Ana", "ARTISTS": "Ana", "ARTISTS": "Bo"]).artist == "Ana, Bo")
    }

    @Test(
        arguments: [
            ("03/12", nil, 3, nil), ("A1", nil, 1, 1), ("b2", nil, 2, 2), ("D3", "2", 3, 4), ("A1", "2", 1, 3),
            ("AA", nil, 1, 2),
            ("2-05", nil, 5, 2), ("3 of 12", "1/2", 3, 1), ("Track 7", nil, 7, nil), ("0", nil, nil, nil),
            ("99999999999999999999", nil, nil, nil),
        ] as [(String, String?, Int?, Int?)])
    func trackNumbers(text: String, taggedDisc: String?, track: Int?, disc: Int?) {
        let read = details(["TRACKNUMBER": text, "DISCNUMBER": taggedDisc ?? ""])
        #expect([read.track, read.disc] == [track, disc])
    }

    @Test func aFrameOutranksAFieldOfTheSameName() {
        #expect(details(["ARTIST": "Stale", "TPE1": "Ana"]).artist == "Ana")
    }

    @Test func yearsAndOriginalYears() {
        let reissue = details(["YEAR": "1990", "DATE": "2008-03-04", "ORIGINALYEAR": "1971"])
        #expect([reissue.date, reissue.originalDate] == ["2008-03-04", "1971-01-01"])
        #expect(details(["TORY": "1971"]).date == "1971-01-01")
        #expect(details(["DATE": "17/05/1999"]).date == "1999-01-01")
    }

    @Test(arguments: [
        ("CD1 - Live", 1), ("Disc Two", 2), ("disque 3", 3), ("Side B", 2), ("Disk II", 2), ("LP5", nil),
        ("Set (CD 2)", 2),
        ("Disco 2000", nil), ("Discovery", nil), ("Sidewalk", nil), ("CDs", nil),
    ])
    func discsByTheirFolders(name: String, disc: Int?) { #expect(MusicFolder("/music/" + name).disc == disc) }

    /// The second tag has an option that only TagLib reads.
    @Test(arguments: [0x00, 0x20]) func bothReadersOfID3Agree(flags: UInt8) throws {
        var bytes = mp3([
            "TIT2": "Été", "TPE1": "Ana\0Bo", "TCON": "8", "TDRC": "1999", "TRCK": "B2", "TSOP": "Vale\0Reed",
            "TXXX": "MusicBrainz Album Id\0ABC-1", "TALB": "Set", "TSOA": "Set, The",
        ])
        bytes[5] = flags
        let folder = try TemporaryFolder()
        var parser = MediaParser()
        let read = try parser.read(ReadingRequest(folder.write("a.mp3", bytes))).get()
        #expect(
            [read.title, read.artist, read.genre, read.date, read.albumSort] == [
                "Été", "Ana, Bo", "Jazz", "1999-01-01", "Set, The",
            ])
        #expect([read.disc, read.track, read.sampleRate, read.milliseconds] == [2, 2, 44_100, 261])
        #expect(read.sortNames == ["Ana": ["Vale"], "Bo": ["Reed"]])
        #expect(read.musicBrainz == ["album": ["abc-1"]])
    }

    @Test func aReadingSurvivesTheWayFromTheChild() throws {
        var sent = details([
            "TITLE": "T", "ARTIST": "Ana Vale; Bo", "ARTISTSORT": "V; R", "MUSICBRAINZ_ARTISTID": "a/b",
        ])
        sent.parts = [Part(number: 1, start: 0), Part(number: 2, start: 1.0 / 75, title: "Two", artist: "Cy")]
        sent.picture = .other
        sent.frames = 9
        var bytes: [UInt8] = []
        ReadingCodec.append(.success(sent), to: &bytes)
        #expect(bytes.count { $0 == 0 } == ReadingCodec.fieldsPerReading)
        #expect(try ReadingCodec.readings(count: 1, from: bytes).first?.get() == sent)
    }

    @Test func aFolderNamesTheEncodingOfItsOldTags() async throws {
        func old(_ title: [UInt8]) -> [UInt8] {
            mp3() + Array("TAG".utf8) + (title + repeatElement(0, count: 125)).prefix(125)
        }
        let shelf = try Shelf(["west/a.mp3": old([0x93, 0xE9, 0x94]), "east/deep/a.mp3": old([0xC4, 0xE0])])
        try await shelf.open { library throws in
            #expect(try await Set(library.list(.tracks).titles) == ["“é”", "Äà"])
            for name in ["klingon", "utf-16", "utf-8//TRANSLIT", ""] {
                #expect(throws: Failure.self) { try library.share([shelf.media + "/east"], tagEncoding: name) }
            }
            #expect(throws: Failure.self) { try library.setTagEncoding("gbk", of: shelf.media + "/east") }
            #expect(try library.settings.folders() == [shelf.media])
            try library.share([shelf.media + "/east"], tagEncoding: "CP1251")
            try await eventually("it was read again") { try await Set(library.list(.tracks).titles) == ["“é”", "Да"] }
        }
        try await shelf.open { library throws in
            #expect(try library.settings.tagEncodings().byFolder == [shelf.media + "/east": "cp1251"])
        }
    }
}
