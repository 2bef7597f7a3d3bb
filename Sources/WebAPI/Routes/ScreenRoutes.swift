import HearthBase
import HearthNet
import Hub
import HubCore
import HubLive

extension API {
    static let screens: [any AnyOperation] = [
        listScreens, relayScreen, listViewers, decideOnViewer, addScreenPlayer, removeScreenPlayer, watchAsPlayer,
        chooseTV, showScreen,
    ]

    struct ScreenOffer: Message {
        var device: String
        /// A WebRTC offer that receives H.264 or VP8, and Opus if sound is wanted.
        var offer: String
        /// Whether to show the picture at once even while sound plays, in place of keeping the two together.
        var lowDelay: Bool?
    }

    struct OnScreen: Message {
        var device: String
    }

    struct ViewerDecision: Message {
        var device: String
        /// Its number or code.
        var viewer: String
        var allowed: Bool
    }

    struct ScreenPlayer: Message {
        var device: String
        var player: String
    }

    struct PlayerOffer: Message {
        var device: String
        var offer: String
    }

    struct PlayerAnswer: Message {
        var answer: String
    }

    package struct LiveScreen: Message {
        var device: String
        var forms: [ScreenForm]
        var title: String

        package init(device: String, forms: [ScreenForm], title: String) {
            self.device = device
            self.forms = forms
            self.title = title
        }
    }

    package struct ScreenDelay: Message {
        /// Completes "Expect a delay of…".
        package let words: String
    }

    static let listScreens = Operation<Nothing, [ScreenSummary]>("GET /screens", "List the screens that are shared") {
        _, call in
        call.hub.screens.all
    }

    static let relayScreen = Operation<ScreenOffer, Screens.Relayed>(
        "POST /screens/{device}/watch", "Relay a shared screen to a browser by WebRTC"
    ) { input, call in
        guard call.request != nil else { throw Failure(.unsupported, "Use `hearthcast watch`.") }
        let offer = ViewingOffer(input.offer, wantsLowDelay: input.lowDelay == true)
        return try await call.hub.screens.relay(input.device, offer: offer, to: call.browser())
    }

    static let listViewers = Operation<OnScreen, [ScreenViewer]>(
        "GET /screens/{device}/viewers", "List who asks to watch a screen that this token shares, and who watches"
    ) { input, call in
        try call.hub.screens.received.audience(of: input.device, for: call.token ?? "").viewers
    }

    static let decideOnViewer = Operation<ViewerDecision, [ScreenViewer]>(
        "PUT /screens/{device}/viewers/{viewer}", "Let a waiting viewer in, or turn any viewer out"
    ) { input, call in
        let audience = try call.hub.screens.received.audience(of: input.device, for: call.token ?? "")
        do {
            try input.allowed ? audience.answer(input.viewer, allows: true) : audience.remove(input.viewer)
        } catch let failure as Failure where failure.kind == .notFound {
            throw Failure(.notFound, "That viewer has left, or has been decided on.")
        }
        return audience.viewers
    }

    static let addScreenPlayer = Operation<ScreenPlayer, ReceivedScreen.Showing>(
        "POST /screens/{device}/players", "Have a player show a screen that is sent to the hub, once its sharer agrees"
    ) { input, call in
        try await call.hub.screens.received.show(input.device, on: input.player, for: call.token)
    }

    static let removeScreenPlayer = Operation<ScreenPlayer, Nothing>(
        "DELETE /screens/{device}/players/{player}", "Stop showing a screen on a player"
    ) { input, call in
        try await call.hub.screens.received.stopShowing(input.device, on: input.player)
        return Nothing()
    }

    static let watchAsPlayer = Operation<PlayerOffer, PlayerAnswer>(
        "POST /devices/{device}/screen/watch", "Connect a tab by WebRTC to the screen that it has been told to play"
    ) { input, call in
        let address = call.request?.remote.address ?? .loopback
        return PlayerAnswer(
            answer: try await call.hub.screens.showings.answer(input.offer, ofPlayer: input.device, at: address))
    }

    package static let chooseTV = Operation<OnDevice, DeviceSummary>(
        "POST /screen-target", "Find the player that is to show this screen", access: .commandLine
    ) { input, call in
        try await call.hub.screens.showings.target(input.device).summary
    }

    package static let showScreen = Feed<LiveScreen, ScreenDelay>(
        "POST /devices/{device}/screen", "Have a player show a live screen until the caller leaves",
        access: .commandLine
    ) { input, call, emit in
        try await call.hub.screens.showings.keep(input.forms, titled: input.title, on: input.device) { delay in
            try await emit(ScreenDelay(words: delay))
        }
    }
}
