import HearthBase
import HearthNet
import HubCore
import MediaEngine
import MediaModel

/// This machine's screen, offered by WebRTC, by other transports and to a TV, and only ever to whom its owner lets in.
package final class ScreenShare: Sendable {
    package struct Options: Sendable {
        package var name = Core.hostName
        package var target = CaptureTarget()
        package var encoder: String?
        package var frameRate = 60
        package var wantsSound = true
        package var approvesAll = false
        /// Those offered besides WebRTC.
        package var transports: [any ScreenTransport] = []

        package init() {}
    }

    /// Where the page and WHEP are served.
    package static let usualPort: UInt16 = 8722
    /// The Bonjour type of that port.
    static let serviceType = "_hearthcast._tcp"

    package let audience: Audience
    package let encoderName: String
    package let hasSound: Bool

    let options: Options
    let network: Network
    let sessions = TaskPool()
    private let stream: LiveStream
    private let captureFailure = Promise<Void>()

    /// Checks that the screen can be captured and encoded. Nothing is captured until someone watches.
    package init(_ options: Options, network: Network) async throws {
        let screen = try await SharedScreen.choose(options.target)
        let encoder = try await EncoderChoice.find(named: options.encoder)
        self.options = options
        self.network = network
        encoderName = encoder.name
        audience = Audience(approvesAll: options.approvesAll)
        let capture = try await callLibrary("The desktop") {
            ScreenCapture(
                screen: screen, encoder: encoder, frameRate: options.frameRate, wantsSound: options.wantsSound)
        }
        hasSound = capture.hasSound
        stream = LiveStream(capture, tasks: sessions) { [captureFailure] in captureFailure.fail($0) }
    }

    /// Announces the screen and serves its other transports until cancelled, or until capture fails.
    ///
    /// - Parameter pagePort: Where the caller serves the page and WHEP.
    package func run(pagePort: UInt16) async throws {
        let servers = try options.transports.map { (transport: $0, server: try $0.server(of: self, on: network)) }
        let supervisor = Supervisor(tasks: sessions)
        // The machine's own name may be Avahi's to defend, and to say goodbye for.
        let mdns = MulticastDNS(network: network, host: "screen-" + [UInt8].random(count: 4).hex)
        _ = mdns.announce(MDNSService(name: options.name, type: Self.serviceType, port: pagePort))
        for (transport, server) in servers {
            _ = mdns.announce(MDNSService(name: options.name, type: transport.serviceType, port: server.port))
            supervisor.start(transport.title, server.run)
        }
        supervisor.start("mDNS", mdns.run)
        supervisor.start("Watching the network", network.run)
        sessions.spawn { [audience] in
            while await nap(for: .seconds(5)) { audience.update { $0.expire(now: .now) } }
        }
        do { try await captureFailure.value } catch {
            await sessions.cancelAndWait()
            throw error
        }
    }

    /// Feeds a seated viewer until `work` returns or the owner removes it.
    func feed(
        _ sink: some LiveSink, of key: GuestList.Key, in seat: Promise<Void>,
        while work: @escaping @Sendable (LiveStream.Subscription) async throws -> Void
    ) async throws {
        try await stream.feed(sink) { [audience] subscription in
            try await race(
                { try await seat.value }, { try await work(subscription) },
                {
                    for await tier in subscription.tiers {
                        audience.update { $0.noteWatching(key, in: seat, isLight: tier == .light) }
                    }
                })
        }
    }

    func takeSeat(for key: GuestList.Key) throws -> Promise<Void> {
        try audience.update { try $0.seat(key, now: .now) }
    }
    func release(_ seat: Promise<Void>, of key: GuestList.Key) {
        audience.update { $0.release(seat, of: key, now: .now) }
    }
}
