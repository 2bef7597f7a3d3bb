import HearthNet
import MediaModel
import TestSupport
import Testing

@testable import UPnPKit

struct ValueTests {
    private static let film: DIDLObject = {
        var film = DIDLObject(id: "1$2", parentID: "1", title: "Tom & <Jérry>", upnpClass: DIDLClass.video)
        film.artists = [.init("A"), .init("B", role: "Composer")]
        film.artwork = [.init("http://h/art?a=1&amp;b=%26", profile: "JPEG_TN")]
        film.subtitleURL = "http://h/a.srt"
        film.subtitles = [SubtitleFile(url: "http://h/a.srt", language: "de")]
        let info = ProtocolInfo(mimeType: "video/mp4", features: .file(mimeType: "video/mp4"))
        film.resources = [DIDLResource(url: "http://h/a?x=1&y=2", protocolInfo: info, size: 5 << 32, duration: 3725.5)]
        return film
    }()

    @Test(
        arguments: [
            ("0:03:22", 202), ("+100:00:00", 360_000), ("00:00:01.5", 1.5), ("0:00:01.1/4", 1.25), ("3:22", 202),
            ("90.5", 90.5),
            ("NOT_IMPLEMENTED", nil), ("", nil), ("2147483647", nil), ("596:31:23", nil), ("-0:00:01", nil),
            ("1.1e9", nil),
        ] as [(String, Double?)])
    func times(text: String, seconds: Double?) {
        #expect(ClockTime.parse(text) == seconds)
    }

    @Test func writesAnyTime() {
        #expect([3725.9, -1, .nan].map { ClockTime.format($0) } == ["1:02:05", "0:00:00", "0:00:00"])
        #expect(ClockTime.format(59.9996, milliseconds: true) == "0:01:00.000")
    }

    @Test(arguments: [
        ("audio/flac", "audio/x-flac"), ("AUDIO/MPEG", "audio/mpeg"), ("video/x-matroska", "video/x-mkv"),
        ("image/png", "image/png"), ("audio/ogg", nil), ("video/mp4", nil),
    ])
    func anEmptySinkEntryIsNoWildcard(type: String, spelling: String?) {
        let sink = ",http-get:*:audio/x-flac:*,, http-get:*:audio/mpeg:DLNA.ORG_PN=MP3,rtsp-rtp-udp:*:video/mp4:*,"
        #expect(
            ProtocolInfo.list(sink + "http-get:*:video/x-mkv:*,http-get:*:image/*:*,").spelling(of: type) == spelling)
    }

    @Test func featuresKeepTheirOrder() {
        let text =
            "DLNA.ORG_PN=MP3;DLNA.ORG_OP=01;DLNA.ORG_CI=0;DLNA.ORG_FLAGS=01700000" + String(repeating: "0", count: 24)
        #expect(DLNAFeatures.file(mimeType: "audio/mpeg", profile: "MP3").description == text)
        #expect(DLNAFeatures(parsing: text).description == text)
    }

    @Test func aReplyIsUnescapedOncePerLayer() throws {
        let body = SOAP.response("Browse", serviceType: "urn:x", arguments: ["Result": DIDL.document([Self.film])])
        #expect(try DIDL.parse(SOAP.parseResponse(body)["Result"] ?? "") == [Self.film])
    }

    @Test func metadataEscapedTooOftenOrTooSeldomIsRead() throws {
        var escaped = XMLWriter(declaration: false)
        escaped.text(DIDL.document([Self.film]))
        #expect(DIDL.first(in: escaped.string) == Self.film)
        let raw = "<Envelope><Body><R><Result>\(DIDL.document([Self.film]))</Result></R></Body></Envelope>"
        #expect(try DIDL.parse(SOAP.parseResponse(Array(raw.utf8))["Result"] ?? "") == [Self.film])
    }

    @Test func damagedRepliesNeverTrap() {
        let body = SOAP.response(
            "Browse", serviceType: "urn:x", arguments: ["Result": DIDL.document([Self.film]), "TotalMatches": "1"])
        let pages = mutations(of: body, count: 400).compactMap {
            try? DirectoryClient.Page(reply: SOAP.parseResponse($0), location: nil)
        }
        #expect(pages.count { $0.objects.count == 1 } > 200)
    }

    @Test func aDescriptionCannotPointAtAnotherHost() throws {
        let text = """
            <root><URLBase>http://127.0.0.1:81/base/</URLBase><device><serviceList>
            <service><serviceType>urn:av-openhome-org:service:Product:1</serviceType><controlURL>c?a=1</controlURL>
            <eventSubURL>http://10.9.9.9:82/e</eventSubURL><SCPDURL>file:///scpd</SCPDURL></service>
            <service><serviceType>broken</serviceType></service></serviceList></device></root>
            """
        let device = try DeviceDescription(
            parsing: Array(text.utf8), location: #require(WebAddress("http://10.0.0.2/d.xml")))
        #expect(
            device.services.map { [$0.controlURL, $0.eventURL, $0.scpdURL] } == [
                ["http://10.0.0.2:81/base/c?a=1", "http://10.0.0.2:82/e", nil]
            ])
        #expect(OpenHomeClient(device) != nil, "a Product:1 player must be recognised")
    }

    @Test func eventNumbersWrapToOne() {
        var sequence = EventSequence()
        let numbers: [UInt32?] = [0, 1, 1, 3, nil, 0, .max, 1]
        #expect(numbers.map { sequence.place($0) } == [.next, .next, .repeated, .gap, .next, .next, .gap, .next])
    }

    @Test func searchesOnlyOfferedFieldsAndQuotesTheText() {
        #expect(
            DirectoryClient.criteria(for: #"a" b\"#, capabilities: "dc:title, upnp:album,upnp:class")
                == #"(dc:title contains "a\"" or upnp:album contains "a\"") and (dc:title contains "b\\" or upnp:album contains "b\\")"#
        )
        #expect(DirectoryClient.criteria(for: "a", capabilities: "") == nil)
    }

    @Test func aVolumeStepAlwaysMoves() {
        let coarse = VolumeScale(maximum: 30)
        #expect(
            [coarse.level(50), coarse.percent(30), coarse.level(10, changedBy: 1), coarse.level(10, changedBy: .min)]
                == [15, 100, 11, 0])
        #expect(VolumeScale(maximum: 65_535).level(40) == 40)
    }
}
