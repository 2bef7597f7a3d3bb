import HearthBase
import Hub
import HubCore
import HubLive

extension API {
    static let screens: [any AnyOperation] = [listScreens, relayScreen, chooseTV, showScreen]

    struct ScreenOffer: Message {
        var device: String
        /// A WebRTC offer that receives H.264.
        var offer: String
    }

    package struct LiveScreen: Message {
        var device: String
        var url: String
        var title: String

        package init(device: String, url: String, title: String) {
            self.device = device
            self.url = url
            self.title = title
        }
    }

    static let listScreens = Operation<Nothing, [ScreenSummary]>("GET /screens", "List the screens that are shared") {
        _, call in
        call.hub.screens.all
    }

    static let relayScreen = Operation<ScreenOffer, Screens.Relayed>(
        "POST /screens/{device}/watch", "Relay a shared screen to a browser by WebRTC"
    ) { input, call in
        guard case .web(let request, let token?) = call.caller else {
            throw Failure(.unsupported, "Use `hearthcast watch`.")
        }
        let revocations = call.pairing.revocations.subscribe()
        return try await call.hub.screens.relay(input.device, offer: input.offer, to: request) {
            _ = await revocations.contains(token)
        }
    }

    package static let chooseTV = Operation<OnDevice, DeviceSummary>(
        "POST /screen-target", "Find the player that is to show this screen", access: .commandLine
    ) { input, call in
        try await call.hub.screens.target(input.device).summary
    }

    package static let showScreen = Feed<LiveScreen, Nothing>(
        "POST /devices/{device}/screen", "Have a player show a live screen until the caller leaves",
        access: .commandLine
    ) { input, call, emit in
        try await call.hub.screens.show(input.url, titled: input.title, on: input.device) { try await emit(Nothing()) }
    }
}
