import HearthNet
import Hub
import HubControl
import HubCore
import HubRemotes

extension API {
    static let apps: [any AnyOperation] = [listApps, appIcon, launchApp, listChannels, tuneChannel]

    package struct Launch: Message {
        package var device: String?
        /// An id, a name or a unique part of one.
        package var app: String
        /// With `mediaType`, a deep link to something inside the app.
        package var contentId: String?
        package var mediaType: String?

        package init(_ app: String, contentId: String? = nil, mediaType: String? = nil, on device: String?) {
            self.device = device
            self.app = app
            self.contentId = contentId
            self.mediaType = mediaType
        }
    }

    struct OnApp: Message {
        var device: String?
        var app: String
    }

    package struct Tuning: Message {
        package var device: String?
        package var number: String

        package init(_ number: String, on device: String?) {
            self.device = device
            self.number = number
        }
    }

    package static let listApps = Operation<OnDevice, [RemoteApp]>(
        "GET /devices/{device}/apps", "List apps and inputs, the most recently used first"
    ) { input, call in
        try await call.hub.remotes.apps(on: input.device)
    }

    static let appIcon = RawOperation<OnApp>(
        "GET /devices/{device}/apps/{app}/icon", "Get an app's icon", gives: "image/*"
    ) { input, call in
        let icon = try await call.hub.remotes.icon(of: input.app, on: input.device)
        var response = HTTPResponse(type: icon.mimeType, bytes: icon.bytes)
        response.headers["Cache-Control"] = "private, max-age=86400"
        return response
    }

    package static let launchApp = Operation<Launch, RemoteApp>(
        "POST /devices/{device}/launch", "Open an app or switch to an input"
    ) { input, call in
        try await call.hub.remotes.launch(
            input.app, contentID: input.contentId, mediaType: input.mediaType, on: input.device)
    }

    package static let listChannels = Operation<OnDevice, [RemoteChannel]>(
        "GET /devices/{device}/channels", "List the tuner's channels"
    ) { input, call in
        try await call.hub.remotes.channels(on: input.device)
    }

    package static let tuneChannel = Operation<Tuning, Nothing>("POST /devices/{device}/tune", "Tune to a channel") {
        input, call in
        try await call.hub.remotes.using(.channels, of: input.device) { try await $0.tune(to: input.number) }
        return Nothing()
    }
}
