import HearthNet
import Testing

@testable import RokuKit

@Suite struct WireTests {
    @Test(arguments: [
        ("home", "Home"), ("HOME", "Home"), ("ok", "Select"), ("volume-up", "VolumeUp"), ("Volume_Up", "VolumeUp"),
        ("rev", "Rev"), ("rewind", "Rev"), ("hdmi2", "InputHDMI2"), ("InputHDMI2", "InputHDMI2"), ("5", "Lit_5"),
        ("lit_É", "Lit_É"), ("space", "Lit_ "), ("-", "Lit_-"), ("hom", nil), ("", nil), ("Lit_ab", nil),
    ])
    func namesKeys(name: String, wire: String?) {
        #expect(RokuKey(name: name)?.wireName == wire)
    }

    @Test(
        arguments: [
            (" ", "%20"), ("+", "%2B"), ("é", "%C3%A9"), ("€", "%E2%82%AC"), ("/", "%2F"), ("\u{301}", "%CC%81"),
        ] as [(Unicode.Scalar, String)])
    func escapesTextOnlyOverHTTP(character: Unicode.Scalar, escaped: String) throws {
        let request = ECPRequest.key(.press, RokuKey(typing: character))
        #expect(request.http?.target == "/keypress/Lit_" + escaped)
        #expect(try request.message(id: "1")["param-key"] == "Lit_" + String(character))
    }

    @Test func aPlainLaunchSendsNoContentID() throws {
        let request = ECPRequest.launch(app: "12", parameters: [:])
        #expect(request.http?.target == "/launch/12")
        #expect(
            try request.message(id: "7").encoded() == #"{"param-channel-id":"12","request":"launch","request-id":"7"}"#)
    }

    @Test func tuningSendsAllThreeNames() throws {
        let request = TVChannel.request(tuningTo: "5.1")
        #expect(request.http?.target == "/launch/tvinput.dtv?ch=5.1&chan=5.1&lcn=5.1")
        #expect(try request.message(id: "1")["param-params"] == #"{"ch":"5.1","chan":"5.1","lcn":"5.1"}"#)
    }

    @Test(arguments: [
        ("AAECAwQFBgcICQoLDA0ODw==", "lx0JiTmS7eI5xdqwzIOgYl9hrMI="),
        ("q+/9Zk3xT0mB7uWc1sHdLg==", "ZSe+HegkEIk8z44N8F4ueTDqggk="),
    ])
    func answersTheChallenge(challenge: String, response: String) {
        #expect(ECP2Session.response(to: challenge) == response)
    }

    @Test(
        arguments: [
            (#"{"notify":"power-mode-changed","param-power-mode":"power-on"}"#, .power(.on)),
            (#"{"notify":"power-mode-changed","param-power-mode":"ready"}"#, .power(.standby)),
            (#"{"notify":"volume-changed","param-volume":"9","param-mute":"true"}"#, .volume(level: 9, muted: true)),
            (#"{"notify":"volume-changed","param-volume":9,"param-mute":false}"#, .volume(level: 9, muted: false)),
            (#"{"notify":"volume-changed","param-volume":"900"}"#, .volume(level: nil, muted: nil)),
            (#"{"notify":"plugin-ui-run","param-channel-id":"12"}"#, .stale),
            (#"{"notify":"textedit-closed","param-textedit-id":"4"}"#, .textField(nil)),
            (#"{"notify":"authenticate","param-methods":["jwt"]}"#, nil),
        ] as [(String, RokuEvent?)])
    func readsNotifications(text: String, event: RokuEvent?) throws {
        #expect(RokuEvent(try ECP2Message(parsing: text)) == event)
    }

    @Test func aChangeKeepsWhatTheFieldsOpeningTold() throws {
        var state = RokuState()
        for text in [
            #"{"notify":"textedit-opened","param-textedit-id":"4","param-max-length":"75","param-masked":"true"}"#,
            #"{"notify":"textedit-changed","param-textedit-id":"4","param-text":"a"}"#,
        ] {
            _ = state.apply(try #require(RokuEvent(try ECP2Message(parsing: text))))
        }
        let field = try #require(state.textField)
        #expect(field.text == "a" && field.maximumLength == 75 && field.isMasked == true)
    }

    @Test func spellsTheWakePacket() throws {
        let packet = try #require(MACAddress("02-00-0A-00-01-FF")).wakePacket
        #expect(packet.hex == "ffffffffffff" + String(repeating: "02000a0001ff", count: 16))
    }

    @Test(arguments: ["00:00:00:00:00:00", "02:00:00:00:01", "02:00:00:00:01:+1", "02:00:00:00:01:01:", ""])
    func refusesAddressesThatNameNoCard(text: String) {
        #expect(MACAddress(text) == nil)
    }

    @Test(arguments: [
        ("https://www.youtube.com/watch?t=3&v=aqz-KE-bpKQ", "aqz-KE-bpKQ"),
        ("https://youtu.be/aqz-KE-bpKQ?si=x", "aqz-KE-bpKQ"),
        ("https://m.youtube.com/shorts/aqz-KE-bpKQ", "aqz-KE-bpKQ"),
        ("http://www.youtube-nocookie.com/embed/aqz-KE-bpKQ", "aqz-KE-bpKQ"),
        ("https://notyoutube.com/watch?v=aqz-KE-bpKQ", nil), ("https://youtube.com/playlist?list=PL1", nil),
        ("https://youtube.com/embed/videoseries?list=PL1", nil), ("https://youtu.be/short", nil),
    ])
    func recognisesYouTubeLinks(link: String, id: String?) {
        #expect(YouTubeLink(link)?.videoID == id)
    }

    @Test func describesMediaToEachReceiver() {
        var song = RokuMedia(url: "http://h/a b.flac?x=1&y=2", mimeType: "audio/flac", title: "Tom & Jérry")
        song.artwork = "c"
        #expect(
            song.request(for: .mediaAssistant(app: "782875")).http?.target
                == "/launch/782875?albumArt=c&albumArtUrl=c&songFormat=flac&songName=Tom%20%26%20J%C3%A9rry&t=a"
                + "&u=http%3A%2F%2Fh%2Fa%20b.flac%3Fx%3D1%26y%3D2")
        #expect(
            RokuMedia(url: "u", mimeType: "video/x-matroska").request(for: .builtIn).http?.target
                == "/input/15985?t=v&u=u&videoFormat=mkv")
    }
}
