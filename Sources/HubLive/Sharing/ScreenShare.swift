import HearthBase
import HearthNet
import HubCore
import MediaModel
import Realtime
import Synchronization

/// A screen, offered by WebRTC, by other transports and to players, and only ever to whom its owner lets in.
package final class ScreenShare: Sendable {
    package struct Options: Sendable {
        package var name = Core.hostName
        package var approvesAll = false
        /// Those offered besides WebRTC.
        package var transports: [any ScreenTransport] = []

        package init() {}
    }

    package typealias Servers = [(transport: any ScreenTransport, server: any ScreenServer)]

    /// Where the page and WHEP are served.
    package static let usualPort: UInt16 = 8722
    /// The Bonjour type of that port.
    static let serviceType = "_hearthcast._tcp"
    /// In a hub's announcements, so that it does not find its own screens a second time.
    static let announcer = (key: "by", value: [UInt8].random(count: 8).hex)

    package let audience: Audience
    package let hasSound: Bool

    let options: Options
    let network: Network
    let stream: LiveStream
    let sessions = TaskPool()
    /// The newest of each viewer that came by WHEP.
    let senders = Mutex<[GuestList.Key: WebRTCSender]>([:])
    /// Keeps the keys of paired browsers apart from any that a viewer could invent.
    let browserSalt = [UInt8].random(count: 16).hex
    let players = Mutex<[InvitedPlayer]>([])
    private let sourceFailure = Promise<Void>()

    init(_ source: any LiveSource, hasSound: Bool, options: Options, network: Network) {
        self.options = options
        self.network = network
        self.hasSound = hasSound
        audience = Audience(approvesAll: options.approvesAll)
        stream = LiveStream(source, tasks: sessions) { [sourceFailure] in sourceFailure.fail($0) }
    }

    /// Takes the ports of its other transports. It comes before anyone is told of the screen, so that a viewer who calls
    /// at once is kept waiting rather than refused.
    package func openServers() throws -> Servers {
        try options.transports.map { ($0, try $0.server(of: self, on: network)) }
    }

    /// Announces the screen and serves its other transports until cancelled, or until its source fails.
    ///
    /// - Parameters:
    ///   - servers: What `openServers` gave.
    ///   - pagePort: Where the caller serves the page and WHEP.
    ///   - hubDNS: A hub's. Without one, it runs its own.
    package func run(_ servers: Servers, pagePort: UInt16, announcingBy hubDNS: MulticastDNS? = nil) async throws {
        let supervisor = Supervisor(tasks: sessions)
        // The machine's own name may be Avahi's to defend, and to say goodbye for.
        let mdns = hubDNS ?? MulticastDNS(network: network, host: "screen-" + [UInt8].random(count: 4).hex)
        let ports = [(Self.serviceType, pagePort)] + servers.map { ($0.transport.serviceType, $0.server.port) }
        let text = hubDNS == nil ? [:] : [Self.announcer.key: Self.announcer.value]
        let announcements = ports.map { mdns.announce(MDNSService(name: options.name, type: $0, port: $1, text: text)) }
        for (transport, server) in servers { supervisor.start(transport.title, server.run) }
        if hubDNS == nil {
            supervisor.start("mDNS", mdns.run)
            supervisor.start("Watching the network", network.run)
        }
        sessions.spawn { [audience] in
            while await nap(for: .seconds(5)) { audience.update { $0.expire(now: .now) } }
        }
        do { try await sourceFailure.value } catch {
            for announcement in announcements { announcement.withdraw() }
            await sessions.cancelAndWait()
            throw error
        }
    }

    /// Returns once the owner has let a viewer in.
    func untilApproved(_ key: GuestList.Key) async throws {
        while true {
            let decisions = audience.changes()
            switch try audience.update({ try $0.check(key, now: .now) }).state {
            case .approved, .watching: return
            case .refused, .gone: throw GuestList.refusal
            case .waiting:
                // Each check also shows that the viewer is still there.
                await decisions.waitForNext(atMost: .seconds(5))
                try Task.checkCancellation()
            }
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

    func takeSeat(for key: GuestList.Key, hasTabs: Bool = false) throws -> Promise<Void> {
        try audience.update { try $0.seat(key, hasTabs: hasTabs, now: .now) }
    }
    func release(_ seat: Promise<Void>, of key: GuestList.Key) {
        audience.update { $0.release(seat, of: key, now: .now) }
    }
}
