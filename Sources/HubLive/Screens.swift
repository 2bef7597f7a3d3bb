import HearthBase
import HearthNet
import HubCore
import MediaModel
import Realtime

/// A shared screen as the API gives it.
package struct ScreenSummary: Codable, Equatable, Sendable {
    /// The device's id.
    package let id: String
    package let name: String
    package let address: String
    /// A Hearthcast host's own page, which is encrypted and has sound. A browser should go there, unless the screen
    /// is `isReceived`.
    package let page: String?
    /// Whether the hub can relay it.
    package let canRelay: Bool
    /// Whether it is sent to this hub, which relays it with its sound and can have players show it.
    package let isReceived: Bool
    package let players: [ReceivedScreen.Showing]
}

/// Screens that are shared in the home.
package final class Screens: Sendable {
    /// A relay's answer to a browser's offer.
    package struct Relayed: Codable, Sendable {
        package let answer: String
        /// What the host shows to its owner, who may have to accept it before a picture comes.
        package let code: String
    }

    package let showings: ScreenShowings
    package let received: ReceivedScreens
    private let core: Core
    private let relays: ScreenRelays

    /// - Parameter transports: Those on which a received screen is offered, besides WebRTC.
    package init(_ core: Core, playback: any LivePlayback, transports: [any ScreenTransport]) {
        self.core = core
        showings = ScreenShowings(devices: core.devices, playback: playback)
        received = ReceivedScreens(core, showings: showings, transports: transports)
        relays = ScreenRelays(core)
    }

    package var all: [ScreenSummary] {
        core.devices.all.filter { $0.isOnline && $0.summary.roles.contains(.screen) }.map { device in
            let own = received[device.id]
            return ScreenSummary(
                id: device.id, name: device.name, address: device.summary.address,
                page: own?.record.location ?? device.offering(.screenPage)?.url,
                canRelay: own != nil || device.offering(.watch) != nil, isReceived: own != nil,
                players: own?.players ?? [])
        }
    }

    /// Answers a browser's offer with a screen's picture, until the browser leaves or its token is revoked.
    package func relay(_ name: String?, offer: ViewingOffer, to browser: PairedBrowser) async throws -> Relayed {
        let device = try await core.devices.resolve(name, as: .screen)
        if let screen = received[device.id] {
            let (answer, code) = try screen.share.answerAndAsk(offer, of: browser) {
                [core] code, failure in core.events.send(.screenFailed(device: device.id, code: code, failure))
            }
            return Relayed(answer: answer, code: code)
        }
        try device.check(.watch)
        let sender = try WebRTCSender(
            offer: offer.text, address: core.network.mediaAddress(for: browser.request), video: .h264, audio: false,
            profile: .main)
        do {
            return Relayed(answer: sender.answer, code: try relays.add(sender, to: device, until: browser.untilRevoked))
        } catch {
            sender.close()
            throw error
        }
    }
}
