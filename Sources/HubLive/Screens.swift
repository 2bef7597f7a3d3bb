import HearthBase
import HearthNet
import HubCore
import MediaModel
import Realtime
import Synchronization

/// A shared screen as the API gives it.
package struct ScreenSummary: Codable, Equatable, Sendable {
    /// The device's id.
    package let id: String
    package let name: String
    package let address: String
    /// A Hearthcast host's own page, which is encrypted and has sound. A browser should go there if it can.
    package let page: String?
    /// Whether the hub can relay it.
    package let canRelay: Bool
}

/// Screens that are shared in the home.
package final class Screens: Sendable {
    /// A relay's answer to a browser's offer.
    package struct Relayed: Codable, Sendable {
        package let answer: String
        /// What the host shows to its owner, who may have to accept it before a picture comes.
        package let code: String
    }

    private let core: Core
    private let playback: any LivePlayback
    private let relays: ScreenRelays

    package init(_ core: Core, playback: any LivePlayback) {
        self.core = core
        self.playback = playback
        relays = ScreenRelays(core)
    }

    package var all: [ScreenSummary] {
        core.devices.all.filter { $0.isOnline && $0.summary.roles.contains(.screen) }.map { device in
            ScreenSummary(
                id: device.id, name: device.name, address: device.summary.address,
                page: device.offering(.screenPage)?.url, canRelay: device.offering(.watch) != nil)
        }
    }

    /// Answers a browser's offer with a screen's picture, until the browser leaves or `revoked` returns.
    package func relay(
        _ name: String?, offer: String, to request: HTTPRequest, until revoked: @escaping @Sendable () async -> Void
    ) async throws -> Relayed {
        let device = try await core.devices.resolve(name, as: .screen)
        try device.check(.watch)
        let sender = try WebRTCSender(
            offer: offer, address: core.network.mediaAddress(for: request), video: true, audio: false, profile: .main)
        do {
            return Relayed(answer: sender.answer, code: try relays.add(sender, to: device, until: revoked))
        } catch {
            sender.close()
            throw error
        }
    }

    /// The player that the user means, if it can show a screen.
    package func target(_ name: String?) async throws -> Device {
        let device = try await core.devices.resolve(name, as: .player)
        try device.check(.video)
        try device.check(.live)
        return device
    }

    /// Has a player show the live stream at `url` until cancelled, and then stops it unless it has moved on.
    package func show(_ url: String, titled title: String, on name: String?, started: @Sendable () async throws -> Void)
        async throws
    {
        var form = MediaItem.Form(url: url, mimeType: ScreenShare.tvType)
        form.describe(.live)
        let item = MediaItem(
            MediaRef(.live(id: url), namedBy: .commandLine), info: MediaInfo(kind: .video, title: title), form: form)
        let track = try await playback.interrupt(target(name), with: item)
        await attempt("Telling the sharer", started)
        await untilCancelled()
        await despiteCancellation(within: .seconds(5), track.stop)
    }
}
