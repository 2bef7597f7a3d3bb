import HearthBase
import MediaModel

@testable import BeamKit
@testable import HearthNet
@testable import HubCore
@testable import HubLocal
@testable import MediaConversion
@testable import MediaEngine
@testable import MediaLibrary
@testable import MediaReading
@testable import Realtime
@testable import RokuKit
@testable import UPnPHosting
@testable import UPnPKit

extension FuzzTarget {
    static let all = [
        ssdp, mdns, xml, didl, search, headers, rtp, sdp, ecp2, beamroom, playlists, subtitles, fileHeaders,
        httpReplies, icy, jsonBodies, saved, childOutput, tags, cueSheets, namesAndNotes, radioDirectory,
        sendspinMessages, sendspinFrames, airPlayMetadata, homeKitPairing, homeKitFrames, homeKitRequests,
        castMessages, castStatuses, airPlayReplies, airPlayQuestions, announcements,
    ]

    private static let ssdp = FuzzTarget(
        "ssdp",
        texts:
            "NOTIFY * HTTP/1.1\r\nNTS: ssdp:alive\r\nUSN: uuid:a::upnp:rootdevice\r\nLOCATION: http://127.0.0.1:80/d\r\nCACHE-CONTROL: max-age = 1800\r\nBOOTID.UPNP.ORG: 7\r\n\r\n"
    ) { bytes, _ in
        var presence = SSDPPresence()
        guard let sighting = SSDPMessage(bytes).flatMap({ presence.heard($0, from: .loopback, on: 1, at: .zero) })
        else { return }
        precondition([nil, "127.0.0.1"].contains(WebAddress(sighting.location)?.host), "it points at another host")
    }

    private static let mdns = FuzzTarget(
        "mdns",
        seeds: [
            [UInt8](
                hex:
                    "0000 8400 0001 0002 0000 0000 0161 056c6f63616c 00 00ff 0001 c00c 0001 8001 00000078 0004 0a000001 c00c 0021 8001 00000078 0008 0000 0000 2210 c00c"
            )
        ]
    ) { _ = try DNSMessage.parse($0).bytes }

    private static let xml = FuzzTarget(
        "xml",
        texts:
            "<?xml version='1.0' encoding='ISO-8859-1'?><root><device><friendlyName>R&N &#233;</friendlyName><x:y a=\"&lt;\"/><![CDATA[<]]><!-- c --></device></root>junk",
        "<e:propertyset><e:property><LastChange>&lt;Event&gt;&lt;InstanceID val=\"0\"&gt;&lt;CurrentTrackDuration val=\"0:01:02\"/&gt;&lt;/InstanceID&gt;&lt;/Event&gt;</LastChange></e:property></e:propertyset>",
        "<s:Envelope><s:Body><s:Fault><detail><UPnPError><errorCode>701</errorCode></UPnPError></detail></s:Fault></s:Body></s:Envelope>",
        "<TrackList><Entry><Id>7</Id><Uri>http://h/a</Uri><Metadata>&lt;DIDL-Lite/&gt;</Metadata></Entry></TrackList>",
        "<SourceList><Source><Name>A</Name><Type>Playlist</Type><Visible>true</Visible></Source></SourceList>",
        "<root><URLBase>http://h:1</URLBase><device><swGen>2</swGen><serviceList><service><serviceType>urn:a:service:B:1</serviceType><controlURL>c</controlURL></service></serviceList></device></root>"
    ) { bytes, text in
        var state = RendererState(location: "http://10.0.0.1/")
        state.merge(event: PropertySet.changes(in: bytes))
        _ = (try? SOAP.parseResponse(bytes), try? ServiceDescription(parsing: bytes), try? SonosTopology(parsing: text))
        _ = (state.duration, state.track, try? SOAP.parseRequest(bytes))
        _ = (try? OpenHome.Entry.list(parsing: text), try? OpenHome.Source.list(parsing: text))
        _ = WebAddress("http://10.0.0.1/").map { try? DeviceDescription(parsing: bytes, location: $0) }
        _ = try XMLElement.parse(bytes)
    }

    private static let didl = FuzzTarget(
        "didl",
        texts:
            "<DIDL-Lite><item id=\"1\" parentID=\"0\"><dc:title>A &amp; B</dc:title><upnp:class>object.item.audioItem</upnp:class><upnp:originalTrackNumber>2</upnp:originalTrackNumber><res size=\"9\" duration=\"0:03:01.5\" bitrate=\"40000\" protocolInfo=\"http-get:*:audio/mpeg:DLNA.ORG_OP=01;DLNA.ORG_FLAGS=01700000\">http://h/a?x=1&y=2</res></item><container id=\"2\" childCount=\"3\"/></DIDL-Lite>"
    ) { _, text in
        let written = DIDL.document(try DIDL.parse(text))
        precondition((try? XMLElement.parse(written, repairing: false)) != nil, "what we write is ill-formed")
    }

    private static let search = FuzzTarget(
        "search",
        texts:
            #"upnp:class derivedfrom "object.item" and (upnp:artist[@role="Composer"] contains "a\"b" or res@duration > "0:01:00" or @refID exists false)"#
    ) { _ = try SearchCriteria.parse($1) }

    private static let headers = FuzzTarget(
        "headers", texts: "bytes=0-10,-5,20-", "1:02:03.5", "npt=90.5-0:02:00", "1m30s",
        "http://10.0.0.1:8060/a%20b?c=d", "AAAAAQAAAAI=", "x-rincon-mp3radio://h/a",
        "DLNA.ORG_OP=01;DLNA.ORG_FLAGS=01700000",
        "pt-BR", "Album (Disc 2)", "urn:schemas-upnp-org:service:AVTransport:1", "02:77:00:00:00:01",
        "https://youtu.be/aqz-KE-bpKQ?t=1m30s"
    ) { _, text in
        if case .parts(let parts) = ByteRanges(header: text, size: 25) {
            precondition(parts.allSatisfy { !$0.isEmpty && $0.lowerBound >= 0 && $0.upperBound <= 25 })
        }
        _ = (ClockTime.parse(text) ?? Converter.startOfTimeRange(text)).map { ClockTime.format($0, milliseconds: true) }
        _ = (
            DeviceAddress(text), AppLink(text), TrackFragment(of: text), HTTPRequest("GET", text).query, ObjectID(text),
            ProtocolInfo.list(text), DIDLFilter(text)
        )
        _ = (OpenHome.IdArray(upnpText: text), SonosURI.plain(text), SonosURI.radio(text), ServiceType(text))
        _ = (DLNAFeatures(parsing: text).description, Language(text), Language(known: text), DiscLabel(ending: text))
        _ = (try? TrackChoice(parsing: text), ClockTime.parse(text).map { ClockTime.format($0) }, ObjectPath(text))
        _ = (MACAddress(text), YouTubeLink(text), RokuKey(name: text))
    }

    private static let rtp = FuzzTarget(
        "rtp",
        seeds: [
            "90e00001 00000002 00000003 bede0001 52001028 18 0002 6701 0002 6501",
            "80cc0003 00000000 58444c59 00124f80", "81cd0004 00000001 00000007 ffff8001 00100000",
            "afcd0007 00000001 00000007 00000006 00000100 20039800 01020304 05000003",
            "90600001 00000002 00000003 bede0001 31000100 18 0008 6742c028da01e008 0002 6801 aa 80e00002 00000002 00000003 7cc5 8801",
            "80e00001 00000002 00000003 90e08001 0203 504200 9d012a 80026801",
        ].map { [UInt8](hex: $0) }
    ) { bytes in
        _ = (
            RTPPacket(bytes), RTCPPacket(bytes), ControlPacket.parse(bytes), STUNMessage.parse(bytes, signedWith: "key")
        )
        let credentials = SessionDescription.Credentials(fingerprint: [])
        var ice = ICEAgent(ours: credentials, theirs: credentials, calling: nil)
        _ = ice.accept(bytes, from: Endpoint(.loopback, port: 1))
        var probe = LinkProbe(now: .now)
        for case .arrivals(_, let report) in ControlPacket.parse(bytes) { probe.add(report) }
        _ = (probe.isOver(now: .now), probe.rate)
        for codec in VideoCodec.allCases {
            _ = VideoFrame(units: [bytes], codec: codec).size
            var section = MediaSection()
            section.attributes = [("rtcp-fb", "* transport-cc"), ("extmap", "3 " + MediaSection.transportSequence)]
            var inflow = Inflow(
                video: AgreedTrack(payloadType: 96, codec: codec, in: section),
                audio: AgreedTrack(payloadType: 97, codec: nil, in: section), now: .now)
            for packet in bytes.split(separator: 0xAA).compactMap({ try? MediaPacket.parse(Array($0)) }) {
                inflow.accept(.media(packet), now: .now)
                _ = inflow.takeDelivery()
                if let (report, others) = inflow.feedback(now: .now) {
                    _ = ControlPacket.bytes(of: [report] + others, from: 1)
                }
            }
        }
    }

    private static let sdp = FuzzTarget(
        "sdp",
        texts:
            "v=0\r\na=ice-ufrag:abcd\r\na=ice-pwd:abcdefghijklmnopqrstuv\r\na=fingerprint:sha-256 \(Array(repeating: "AB", count: 32).joined(separator: ":"))\r\nm=video 9 UDP/TLS/RTP/SAVPF 96\r\na=mid:0\r\na=rtpmap:96 H264/90000\r\na=fmtp:96 packetization-mode=1;profile-level-id=42e01f\r\nm=audio 9 UDP/TLS/RTP/SAVPF 111\r\na=mid:1\r\na=rtpmap:111 opus/48000/2\r\n"
    ) { _, text in
        _ = try? ICEFragment(text)
        for direction in [SessionAnswer.Direction.sending, .receiving] {
            _ = try SessionAnswer(
                to: SessionDescription(text), credentials: .init(fingerprint: .random(count: 32)),
                candidate: Endpoint(.loopback, port: 4000),
                terms: .init(direction: direction, codecs: VideoCodec.allCases)
            ).text
        }
    }

    private static let ecp2 = FuzzTarget(
        "ecp2",
        texts:
            #"{"notify":"media-player-state-changed","param-media-player-state":"play","param-media-player-position":"123 ms","param-volume":"7"}"#,
        #"{"notify":"textedit-opened","param-textedit-id":"3","param-text":"é","param-selection-end":"1","param-max-length":"75"}"#,
        "<player state=\"play\"><position>31820 ms</position><duration>9 ms</duration></player>",
        #"{"response":"query-apps","response-id":"1","status":"200","content-data":"PGFwcHMvPg=="}"#,
        "<apps><app id=\"12\" type=\"appl\" version=\"1.2\">Netflix</app></apps>",
        "<device-info><serial-number>A</serial-number><software-version>14.1.4</software-version><power-mode>PowerOn</power-mode></device-info>",
        "<tv-channels><channel><number>2.1</number><name>A</name></channel></tv-channels>"
    ) { bytes, text in
        _ = (try? ECP2Message(parsing: text)).flatMap(RokuEvent.init)
        _ = (try? MediaPlayer(parsing: bytes), try? AudioDevice(parsing: bytes), try? TextField.parse(bytes))
        _ = (try? ECPReply(ECP2Message(parsing: text)), try? RokuDeviceInfo(parsing: bytes).isOlder(than: [14, 1]))
        _ = (try? RokuApp.list(parsing: bytes), try? ActiveApp(parsing: bytes), try? RokuIcon(bytes))
        _ = (try? TVChannel.list(parsing: bytes), try? TVChannel.active(parsing: bytes))
    }

    private static let beamroom = FuzzTarget(
        "beamroom",
        seeds: [
            [UInt8](
                hex:
                    "424d5256 00000000 0000 0001 0003 0010 0010 000a 01 01 0002 6742 0002 68cb 00000002 6588 aa 424d5256 00000001 0000 0001 0000 0010 0010 0000 00000002 419a"
            ),
            Array(#"{"ok":true,"sessionID":"00000000-0000-0000-0000-000000000000","udpPort":52346}"#.utf8),
        ]
    ) { bytes in
        _ = BeamMessage(line: bytes)
        var assembler = BeamAssembler()
        for datagram in bytes.split(separator: 0xAA) { _ = assembler.add(Array(datagram), now: .now) }
    }

    private static let playlists = FuzzTarget(
        "playlists", texts: "\u{FEFF}#EXTM3U\r\n#EXTINF:12,A - B\r\n..\\a b.mp3\r\nfile:///c%20d.mp3\n",
        "[playlist]\nFile1=http://h/a\nTitle1=T\nLength1=-1\n",
        "<ASX><Entry><Title>T</Title><Ref href='mms://h/a'/></Entry></ASX>",
        "<playlist xmlns='xspf'><trackList><track><location>a</location><duration>9</duration></track></trackList></playlist>"
    ) { bytes, _ in
        let entries = try PlaylistFile.parse(bytes)
        precondition(entries.allSatisfy { !$0.location.isEmpty })
    }

    private static let subtitles = FuzzTarget("subtitles", texts: "1\r\n00:00:01,000 --> 00:00:02,500\r\nCafé\r\n\r\n")
    { bytes, text in
        precondition(String(validating: TextFile(bytes).utf8, as: UTF8.self) != nil)
        let cues = SubtitleCue.all(in: text)
        _ = (SubtitleCue.srt(cues, from: 1.5), cues.map(\.webVTT), SubtitleFile(url: "", name: text))
    }

    private static let fileHeaders = FuzzTarget(
        "file-headers",
        seeds: [
            "ffd8 ffe1 0022 457869660000 49492a00 08000000 0100 6987 0400 01000000 08000000 00000000 ffc0 0011 08 0010 0010",
            "52494646 00000000 57454250 56503858 0a000000 00000000 0f0000 0f0000",
            "00000010 66747970 4d344120 00000000 00000020 6d6f6f76 6954756e534d5042",
            "00000010 66747970 68656963 00000000 0000008f 6d657461 00000000 0000000e 7069746d 00000000 0001 0000001e 696c6f63 00000000 4400 0001 0002 0000 0001 00000004 00000010 00000023 69696e66 00000000 0001 00000015 696e6665 02000000 0002 0000 45786966 00 00000038 69707270 0000001c 6970636f 00000014 69737065 00000000 00000010 00000008 00000014 69706d61 00000000 00000001 0001 01 81",
            "49492a00 08000000 0200 1201 0300 01000000 06000000 3201 0200 04000000 32303031 00000000",
            "6d766864 00000000 00000000 00000000 000003e8 00001388 00000024 65647473 0000001c 656c7374 00000000 00000001 00001388 00000400 00010000 6d646864 00000000 00000000 00000000 0000ac44",
        ].map { [UInt8](hex: $0) }
    ) { bytes in
        _ = EncoderPadding(head: bytes)
        if bytes.starts(with: "II".utf8) || bytes.starts(with: "MM".utf8) {
            let exif = Exif(bytes[...])
            _ = (exif.orientation, exif.times)
        }
        var movie = bytes
        _ = movie.withUnsafeMutableBytes { EditList(takingFrom: $0) }?.padding(atRate: 48_000)
        _ = try ImageHeader.read { Array(bytes.dropFirst($0).prefix($1)) }
    }
}
