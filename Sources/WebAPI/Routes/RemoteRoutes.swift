import HearthBase
import Hub
import HubControl
import HubCore
import HubRemotes

extension API {
    static let remote: [any AnyOperation] =
        [pressKeys, holdKey, renewHold, endHold, typeText, setPower, findRemote, remoteState, watchRemote] + apps
        + listening

    /// The most keys or characters in one request, which has the remote to itself until they are all sent.
    private static let keyLimit = 20_000
    package static let holdSeconds = 0.0...60.0

    package struct Keys: Message {
        package var device: String?
        package var keys: [String]
        /// For how many seconds to hold each key down.
        package var hold: Double?

        package init(_ keys: [String], hold: Double? = nil, on device: String?) {
            self.device = device
            self.keys = keys
            self.hold = hold
        }
    }

    struct HeldKey: Message {
        var device: String?
        var key: String
    }

    struct Hold: Message {
        var id: String
    }

    package struct Typing: Message {
        package var device: String?
        package var text: String
        /// Replace the contents of the TV's open text field, in place of adding to them.
        package var replace: Bool?

        package init(_ text: String, replace: Bool = false, on device: String?) {
            self.device = device
            self.text = text
            self.replace = replace
        }
    }

    package struct PowerChange: Message {
        package var device: String?
        package var on: Bool

        package init(on: Bool, device: String?) {
            self.device = device
            self.on = on
        }
    }

    package static let pressKeys = Operation<Keys, Nothing>("POST /devices/{device}/keys", "Press keys in order") {
        input, call in
        try checkKeyCount(input.keys.count)
        guard holdSeconds.contains(input.hold ?? 0) else {
            throw Failure(.invalid, "A key can be held for 0 to \(Int(holdSeconds.upperBound)) seconds.")
        }
        try await call.hub.remotes.using(.keys, of: input.device) { remote in
            guard let seconds = input.hold else { return try await remote.press(input.keys) }
            for key in input.keys { try await remote.hold(key) { try await Task.sleep(for: .seconds(seconds)) } }
        }
        return Nothing()
    }

    static let holdKey = Operation<HeldKey, Hold>(
        "POST /devices/{device}/holds",
        "Hold a key down; it comes up after \(KeyHolds.lease.inSeconds) s unless renewed"
    ) { input, call in
        Hold(id: try await call.hub.remotes.hold(input.key, on: input.device))
    }

    static let renewHold = Operation<Hold, Nothing>("PUT /holds/{id}", "Keep a held key down") { input, call in
        try call.hub.remotes.holds.renew(input.id)
        return Nothing()
    }

    static let endHold = Operation<Hold, Nothing>("DELETE /holds/{id}", "Release a held key") { input, call in
        await call.hub.remotes.holds.end(input.id)
        return Nothing()
    }

    package static let typeText = Operation<Typing, Nothing>("POST /devices/{device}/text", "Type text") {
        input, call in
        try checkKeyCount(input.text.unicodeScalars.count)
        try await call.hub.remotes.using(.text, of: input.device) { remote in
            try await input.replace == true ? remote.setText(input.text) : remote.type(input.text)
        }
        return Nothing()
    }

    package static let setPower = Operation<PowerChange, Nothing>(
        "POST /devices/{device}/power", "Switch on, even from deep sleep, or off"
    ) { input, call in
        try await call.hub.remotes.setPower(on: input.on, of: input.device)
        return Nothing()
    }

    package static let findRemote = Operation<OnDevice, DeviceSummary>(
        "GET /remotes/{device}", "Tell which remote a name stands for, even if it is asleep", access: .commandLine
    ) { input, call in
        try await call.hub.devices.known(input.device, as: .remote).summary
    }

    package static let remoteState = Operation<OnDevice, RemoteState>(
        "GET /devices/{device}/remote", "Tell a TV's power, app, playback, volume and text field"
    ) { input, call in
        try await call.hub.remotes.using(.state, of: input.device) { try await $0.state() }
    }

    package static let watchRemote = Feed<OnDevice, RemoteState>(
        "GET /devices/{device}/remote/changes", "Follow a TV's state"
    ) { input, call, emit in
        try await call.hub.remotes.watch(input.device) { state in
            // A reader that has gone cancels the feed.
            try? await emit(state)
        }
    }

    private static func checkKeyCount(_ count: Int) throws {
        guard count <= keyLimit else { throw Failure(.limit, "At most \(keyLimit) keys can be sent at once.") }
    }
}
