import HearthNet
import MediaEngine
import Synchronization

/// A shared screen as the API gives it.
package struct ScreenSummary: Codable, Equatable, Sendable {
    /// The device's id.
    package let id: String
    package let name: String
    package let address: String
    /// A Hearthcast host's own page, which is encrypted and has sound. A browser should go there if it can.
    package let page: String?
    /// Whether the hub can relay it, which it can for any host that speaks BeamRoom.
    package let canRelay: Bool
}

/// Screens that are shared in the home.
package final class ScreenArea: Sendable {
    /// A relay's answer to a browser's offer.
    package struct Relayed: Codable, Sendable {
        package let answer: String
        /// What the host shows to its owner, who may have to accept it before a picture comes.
        package let code: String
    }

    /// Sent as the event `screen` when a relay fails, such as when the owner says no.
    private struct Trouble: Encodable {
        let id: String
        let error: Failure
    }

    private let core: Core
    private let relays = Mutex<[String: ScreenRelay]>([:])

    init(_ core: Core) throws {
        self.core = core
        core.devices.discovery.register(ScreenAdapter(network: core.network))
    }

    package var all: [ScreenSummary] {
        core.devices.all.compactMap { device in
            device.capability(ScreenFacet.self).map { facet in
                ScreenSummary(
                    id: device.id, name: device.name, address: device.summary.address, page: facet.host.page,
                    canRelay: facet.host.beamPort != nil)
            }
        }
    }

    /// Answers a browser's offer with a BeamRoom host's picture, until the browser leaves or `revoked` returns.
    package func relay(
        _ name: String?, offer: String, to request: HTTPRequest, until revoked: @escaping @Sendable () async -> Void
    ) async throws -> Relayed {
        let device = try await core.devices.resolve(name, as: .screen)
        guard let host = device.capability(ScreenFacet.self)?.host, let port = host.beamPort else {
            throw Failure(.unsupported, "\(device.name) does not offer BeamRoom.", hint: "Open its own page.")
        }
        let (relay, sender) = try relays.withLock { relays in
            guard relays[device.id]?.browserCount ?? 0 < GuestList.mostViewers else { throw GuestList.full }
            let sender = try WebRTCSender(
                offer: offer, address: core.network.mediaAddress(for: request), video: true, audio: false,
                profile: .main)
            if let relay = relays[device.id], relay.add(sender) { return (relay, sender) }
            let relay = ScreenRelay(host: Endpoint(host.address, port: port), name: core.options.name)
            _ = relay.add(sender)
            relays[device.id] = relay
            core.tasks.spawn { await self.run(relay, of: device) }
            return (relay, sender)
        }
        core.tasks.spawn { try await race({ await relay.serve(sender) }, revoked) }
        return Relayed(answer: sender.answer, code: relay.code)
    }

    /// Has a player show the live stream at `url` until cancelled, and then stops it unless it has moved on.
    package func show(_ url: String, titled title: String, on name: String?, started: @Sendable () async throws -> Void)
        async throws
    {
        var track = Track(url: url, kind: .video, title: title, mimeType: LiveScreen.mimeType)
        track.dlnaFeatures = LiveScreen.features
        let player = try await core.devices.using(name, as: .player) { [track] device in
            let player = try device.require((any Player).self, to: "show a screen")
            let accepted = await player.formats().accepted.map(\.mimeType)
            guard accepted.isEmpty || accepted.contains(where: { $0.hasPrefix("video/") || $0.hasPrefix("*") }) else {
                throw Failure(.unsupported, "\(device.name) plays no video.", hint: "Choose a TV with -d.")
            }
            try await player.play(track)
            return player
        }
        try? await started()
        await untilCancelled()
        // A task of its own, since this one is cancelled.
        await Task { if (try? await player.report())?.track?.url == url { try? await player.stop() } }.value
    }

    private func run(_ relay: ScreenRelay, of device: Device) async {
        do { try await relay.run() } catch {
            core.events.send("screen", Trouble(id: device.id, error: Failure(error).concerning(device.name)))
        }
        relays.withLock { if $0[device.id] === relay { $0[device.id] = nil } }
    }
}
