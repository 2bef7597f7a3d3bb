import Glibc
import HearthBase
import HearthNet
import Hub
import HubCore
import HubLive
import MediaModel
import WebAPI

extension Command {
    static let share = Command(
        "share", summary: "Show this screen, with its sound, to others in the home or on a TV",
        options: [
            Option("approve", "ask|all", help: "Ask before each viewer is let in (the default), or let everyone in"),
            Option("monitor", "NAME", help: "Share one monitor, by name or by number from 1"),
            Option("window", "ID", help: "Share one window, by its X11 id (on Wayland, any value: the desktop asks)"),
            Option("region", "WxH+X+Y", help: "Share only this part"),
            Option("no-pointer", help: "Leave the pointer out"),
            Option("no-sound", help: "Send the picture alone"),
            Option("no-beamroom", help: "Do not offer the unencrypted BeamRoom transport"),
            Option("fps", "N", help: "The most frames a second (60)"),
            Option("encoder", "NAME", help: "x264, or a GStreamer element such as vah264enc"),
            Option("name", "NAME", help: "What viewers call this screen"),
            Option("port", "N", help: "The page's port (\(ScreenShare.usualPort))"),
        ],
        examples: ["share", "share --monitor 2 --no-sound", "share --region 1280x720+0+0 --approve all", "share -d TV"]
    ) { invocation in
        let capture = try captureOptions(invocation)
        let options = shareOptions(invocation)
        let network = Network(only: invocation.values(of: "interface"))
        let server = try openSharePort(invocation, network: network)
        let tv = invocation.device == nil ? nil : try await invocation.call(API.chooseTV, OnDevice(invocation.device))
        let (share, encoder) = try await ScreenShare.capturing(capture, options: options, network: network)
        let otherServers = try share.openServers()
        let console = ShareConsole(audience: share.audience, invocation: invocation)
        try console.introduce(
            share, options: options, encoder: encoder, wantsSound: capture.wantsSound,
            link: "http://\(network.lan.first?.address ?? .loopback):\(server.port)/")
        if network.lan.isEmpty {
            Log.note("No home network was found, so only this machine can watch. --interface chooses another.")
        }
        do {
            try await race(
                { try await share.run(otherServers, pagePort: server.port) },
                { try await ShareServer(share, network: network).run(on: server) },
                console.run,
                {
                    if let tv { try await show(share, named: options.name, on: tv, port: server.port, invocation) }
                    await untilCancelled()
                })
        } catch  where Task.isCancelled {}
    }

    private static func show(
        _ share: ScreenShare, named name: String, on player: DeviceSummary, port: UInt16, _ invocation: Invocation
    ) async throws {
        try await share.invite(player, pagePort: port) { forms in
            try await invocation.follow(API.showScreen, .init(device: player.id, forms: forms, title: name)) { delay in
                Log.note("\(player.name) is starting to play. Expect a delay of \(delay.words).")
            }
        }
        if !Task.isCancelled { Log.note("\(player.name) no longer shows the screen.") }
    }

    private static func captureOptions(_ invocation: Invocation) throws -> ScreenShare.CaptureOptions {
        var options = ScreenShare.CaptureOptions()
        guard !(invocation.has("monitor") && invocation.has("window")) else {
            throw Failure(.invalid, "Give --monitor or --window, not both.")
        }
        options.target.monitor = invocation.value(of: "monitor")
        options.target.window = invocation.value(of: "window")
        options.target.region = try invocation.value(of: "region").map(CaptureTarget.Region.init)
        options.target.showsPointer = !invocation.has("no-pointer")
        options.encoder = invocation.value(of: "encoder")
        options.frameRate = try invocation.number(of: "fps", in: 1...120) ?? options.frameRate
        options.wantsSound = !invocation.has("no-sound")
        return options
    }

    private static func shareOptions(_ invocation: Invocation) -> ScreenShare.Options {
        var options = ScreenShare.Options()
        options.name = invocation.value(of: "name")?.printable.trimmed.nonEmpty ?? options.name
        options.approvesAll = invocation.value(of: "approve") == "all"
        options.transports = Hub.screenTransports.filter { !invocation.has("no-\($0.name)") }
        return options
    }

    private static func openSharePort(_ invocation: Invocation, network: Network) throws -> HTTPServer {
        let port = try invocation.number(of: "port", in: 1...65535) ?? ScreenShare.usualPort
        do { return try HTTPServer(port: port, network: network) } catch let failure as Failure {
            throw Failure(
                failure.kind, failure.message,
                hint: "Is this screen shared already? If not, choose another port with --port.")
        }
    }
}
