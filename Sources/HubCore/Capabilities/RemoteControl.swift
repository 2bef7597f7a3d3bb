import HearthBase
import MediaModel

// A remote is several capabilities, and a device has any of them.

package protocol KeyPad: Facet {
    /// Presses nothing if one of the names is unknown.
    func press(_ keys: [String]) async throws
    /// Keeps a key down while `body` runs, and releases it however that ends.
    func hold(_ key: String, while body: () async throws -> Void) async throws
}

package protocol TextEntry: Facet {
    func type(_ text: String) async throws
    /// Replaces the contents of the text field that is open.
    func setText(_ text: String) async throws
}

package protocol PowerSwitch: Facet {
    /// Returns once the device is known to be on, or has been told to switch off.
    func setPower(on: Bool) async throws
}

package protocol AppLauncher: Facet {
    func apps() async throws -> [RemoteApp]
    /// The app that `text` stands for if it has the form of an id, which can be launched even if it is not listed.
    func app(withID text: String) -> RemoteApp?
    func icon(of app: String) async throws -> AppIcon
    func launch(_ app: String, contentID: String?, mediaType: String?) async throws
}

package protocol Tuner: Facet {
    func channels() async throws -> [RemoteChannel]
    func tune(to number: String) async throws
}

package protocol StateReporter: Facet {
    func state() async throws -> RemoteState
    /// Reports the state and then each change, until cancelled.
    func watch(_ report: @escaping @Sendable (Result<RemoteState, Failure>) async -> Void) async
}

/// The capability to hand over the device's sound, in place of playing it.
package protocol SoundSource: Facet {
    /// - Parameter videoDelay: Asked again and again for how long the picture should be held back.
    func sound(videoDelay: @escaping @Sendable () -> Duration) -> any LiveSource
}

extension Capability<any KeyPad> {
    package static var keys: Self { Self(.keys) }
}

extension Capability<any TextEntry> {
    package static var text: Self { Self(.text) }
}

extension Capability<any PowerSwitch> {
    package static var power: Self { Self(.power) }
}

extension Capability<any AppLauncher> {
    package static var apps: Self { Self(.apps) }
}

extension Capability<any Tuner> {
    package static var channels: Self { Self(.channels) }
}

extension Capability<any StateReporter> {
    package static var state: Self { Self(.state) }
}

extension Capability<any SoundSource> {
    package static var listen: Self { Self(.listen) }
}
