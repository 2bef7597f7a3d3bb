import BeamKit
import HearthNet
import MediaEngine

/// This machine's screen, offered by WebRTC, by BeamRoom and to a TV, and only ever to whom its owner lets in.
package final class ScreenShare: Sendable {
    package struct Options: Sendable {
        package var name = Core.hostName
        package var target = CaptureTarget()
        package var encoder: String?
        package var frameRate = 60
        package var wantsSound = true
        package var approvesAll = false
        package var offersBeamRoom = true

        package init() {}
    }

    /// Where the page and WHEP are served.
    package static let usualPort: UInt16 = 8722
    /// The Bonjour type of that port. A host that also speaks BeamRoom has the same name under both.
    static let serviceType = "_hearthcast._tcp"

    package let audience: Audience
    package let encoderName: String
    package var hasSound: Bool { broadcast.hasSound }

    let options: Options
    let network: Network
    let broadcast: ScreenBroadcast
    let sessions = TaskPool()

    /// Checks that the screen can be captured and encoded. Nothing is captured until someone watches.
    package init(_ options: Options, network: Network) async throws {
        let screen = try await SharedScreen.choose(options.target)
        let encoder = try await EncoderChoice.find(named: options.encoder)
        (self.options, self.network, encoderName) = (options, network, encoder.name)
        audience = Audience(approvesAll: options.approvesAll)
        broadcast = try await offload {
            ScreenBroadcast(
                screen: screen, encoder: encoder, frameRate: options.frameRate, wantsSound: options.wantsSound)
        }
    }

    /// Announces the screen and serves BeamRoom until cancelled, or until capture fails.
    ///
    /// - Parameter pagePort: Where the caller serves the page and WHEP.
    package func run(pagePort: UInt16) async throws {
        let beamHost = options.offersBeamRoom ? try BeamHost(network: network) : nil
        var services = [MDNSService(name: options.name, type: Self.serviceType, port: pagePort)]
        if let beamHost {
            services.append(MDNSService(name: options.name, type: BeamRoom.serviceType, port: beamHost.controlPort))
        }
        // The machine's own name may be Avahi's to defend, and to say goodbye for.
        let responder = MulticastDNS(network: network, host: "screen-" + [UInt8].random(count: 4).hex)
        for service in services { _ = responder.announce(service) }
        sessions.spawn { try await responder.run() }
        sessions.spawn { [network] in try await network.run() }
        if let beamHost { sessions.spawn { try await beamHost.run(delegate: self) } }
        sessions.spawn { [audience] in
            while true {
                try await Task.sleep(for: .seconds(5))
                audience.update { $0.expire(now: .now) }
            }
        }
        do { try await broadcast.run() } catch {
            await sessions.cancelAndWait()
            throw error
        }
    }

    /// Feeds a seated viewer until `work` returns or the owner removes it.
    func feed(
        _ sink: some ScreenSink, of key: GuestList.Key, in seat: Promise<Void>,
        while work: @escaping @Sendable (ScreenBroadcast.Subscription) async throws -> Void
    ) async throws {
        let subscription = broadcast.subscribe(sink)
        defer { subscription.leave() }
        try await race(
            { try await seat.value }, { try await work(subscription) },
            { [audience] in
                while true {
                    audience.update { $0.noteWatching(key, in: seat, isLight: subscription.tier == .light) }
                    try await Task.sleep(for: .seconds(1))
                }
            })
    }

    func takeSeat(for key: GuestList.Key) throws -> Promise<Void> {
        try audience.update { try $0.seat(key, now: .now) }
    }
    func release(_ seat: Promise<Void>, of key: GuestList.Key) {
        audience.update { $0.release(seat, of: key, now: .now) }
    }
}
