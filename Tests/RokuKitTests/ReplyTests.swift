import HearthBase
import TestSupport
import Testing

@testable import RokuKit
@testable import RokuSimulator

@Suite struct ReplyTests {
    private func info(_ content: String) throws -> RokuDeviceInfo {
        try RokuDeviceInfo(parsing: Array("<device-info>\(content)</device-info>".utf8))
    }

    @Test(arguments: ["PowerOn", "Ready", "DisplayOff", "Headless", "Suspend", "Novel"])
    func onlyPowerOnIsOn(mode: String) throws {
        #expect((try info("<power-mode>\(mode)</power-mode>").power == .on) == (mode == "PowerOn"))
    }

    @Test(arguments: [
        ("9.4.0", true), ("11.0.1", true), ("11.5.0", false), ("11.10", false), ("15", false), ("", false),
    ])
    func theBuiltInPlayerEndsWith115(version: String, hasPlayer: Bool) throws {
        let system = try info(
            "<software-version>\(version)</software-version><has-play-on-roku>true</has-play-on-roku>")
        #expect(RokuMedia.Receiver(apps: [], system: system) == (hasPlayer ? .builtIn : nil))
        let sideloaded = [RokuApp(id: "dev", name: "Media Assistant")]
        #expect(RokuMedia.Receiver(apps: sideloaded, system: system) == .mediaAssistant(app: "dev"))
    }

    @Test(arguments: [
        ("<app>Roku</app>", nil), (#"<app id="562859" type="appl">Home</app>"#, nil),
        (#"<app id="tvinput.hdmi2" type="tvin">Roku</app>"#, "tvinput.hdmi2"),
    ])
    func theHomeScreenIsNoApp(element: String, id: String?) throws {
        #expect(try ActiveApp(parsing: Array("<active-app>\(element)</active-app>".utf8)).app?.id == id)
    }

    @Test(arguments: [("n/a", nil), ("-52", -52)])
    func signalStrengthMayBeMissing(text: String, strength: Int?) throws {
        let xml =
            "<tv-channel><channel><number>14.3</number><signal-strength>\(text)</signal-strength></channel></tv-channel>"
        let channel = try #require(try TVChannel.active(parsing: Array(xml.utf8)))
        #expect(channel.number == "14.3" && channel.signalStrength == strength)
    }

    @Test(arguments: ["", "<duration>0 ms</duration>", "<duration>99999999999999999999 ms</duration>"])
    func aPositionNeedsNoDuration(duration: String) throws {
        let player = try MediaPlayer(
            parsing: Array(#"<player state="play"><position>31820 ms</position>\#(duration)</player>"#.utf8))
        #expect(player.state == .playing && player.position == .milliseconds(31820) && player.duration == nil)
    }

    @Test func aPageIsNeitherAReplyNorAnIcon() {
        #expect(throws: Failure.self) { try RokuDeviceInfo(parsing: Array("<html></html>".utf8)) }
        #expect(throws: Failure.self) { try RokuIcon(Array("<svg onload='x'/>".utf8)) }
    }

    @Test(.samples) func readsRealDevices() throws {
        func sample(_ name: String) throws -> [UInt8] { try Samples.bytes("roku/\(name).xml") }
        let standby = try RokuDeviceInfo(parsing: sample("device-info-tv-os15-standby"))
        #expect(standby.name == "Sample TV" && standby.power == .standby && standby.supportsListening && standby.isTV)
        let unnamed = try RokuDeviceInfo(parsing: sample("device-info-tv-os11-unnamed"))
        #expect(unnamed.name == "TCL•Roku TV - SAMPLE000002" && unnamed.macAddresses.count == 2)
        #expect(RokuMedia.Receiver(apps: [], system: unnamed) == nil)
        let stick = try RokuDeviceInfo(parsing: sample("device-info-stick-os10"))
        #expect(stick.serialNumber == "SAMPLE000003" && !stick.isTV && !stick.supportsListening)

        let apps = try RokuApp.list(parsing: sample("apps-tv-os15"))
        #expect(apps.filter(\.isInput).map(\.name) == ["HDMI 1", "Roku", "HDMI 3 (ARC)", "AV", "Live TV"])
        #expect(apps.first { $0.id == "606242" }?.name == "Kids & Family on The Roku Channel")
        #expect(try ActiveApp(parsing: sample("active-app-home-os15")).app == nil)
        #expect(try ActiveApp(parsing: sample("active-app-screensaver-os15")).screensaver?.hasPrefix("Roku") == true)

        let idle = try AudioDevice(parsing: sample("audio-device-tv-os15-idle"))
        #expect(idle.volume == 9 && idle.isMuted == false && idle.canStream && idle.controlPort == 5150)
        #expect(try AudioDevice(parsing: sample("audio-device-stick-os15-listening")).canStream)
        let live = try MediaPlayer(parsing: sample("media-player-live-hls"))
        #expect(live.isLive && live.position == .milliseconds(73313) && live.duration == .seconds(95))
        #expect(try MediaPlayer(parsing: sample("media-player-no-duration")).duration == nil)
        #expect(try TVChannel.active(parsing: sample("tv-active-channel-os15-untuned")) == nil)
    }

    @Test func damagedRepliesNeverTrap() throws {
        var model = RokuModel()
        _ = model.launch("837", ECP2Message(["contentId": "x"]))
        model.tune(to: "2.1")
        model.openField()
        let readers: [ECPRequest.Query: ([UInt8]) throws -> Any?] = [
            .deviceInfo: RokuDeviceInfo.init(parsing:), .apps: RokuApp.list, .activeApp: ActiveApp.init,
            .mediaPlayer: MediaPlayer.init(parsing:), .audioDevice: AudioDevice.init, .channels: TVChannel.list,
            .activeChannel: TVChannel.active, .textField: TextField.parse,
        ]
        for (query, read) in readers {
            let whole = model.answer(query).body
            #expect(try read(whole) != nil)
            for damaged in mutations(of: whole, count: 150) { _ = try? read(damaged) }
        }
        for message in model.outbox {
            #expect(try ECP2Message(parsing: message.encoded()) == message)
            for damaged in mutations(of: Array(try message.encoded().utf8), count: 100) {
                _ = (try? ECP2Message(parsing: String(decoding: damaged, as: UTF8.self))).map(RokuEvent.init)
            }
        }
    }
}
