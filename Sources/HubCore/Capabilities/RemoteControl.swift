import HearthNet

/// An app or an input that a remote can bring to the front.
package struct RemoteApp: Codable, Equatable, Sendable {
    package var id: String
    package var name: String
    package var isInput: Bool
}

/// A channel of a TV's tuner.
package struct RemoteChannel: Codable, Equatable, Sendable {
    package var number: String
    package var name: String?
    /// What is on air; told only for the tuned channel.
    package var program: String?
    /// In dBm.
    package var signalStrength: Int?
}

/// What a remote shows. Whatever the device does not tell is left out.
package struct RemoteState: Codable, Equatable, Sendable {
    package enum Power: String, Codable, CaseIterable, Sendable { case on, standby, unknown }

    package struct Playback: Codable, Equatable, Sendable {
        package var state: PlaybackState
        /// In seconds.
        package var position: Double?
        package var duration: Double?
    }

    package struct TextField: Codable, Equatable, Sendable {
        /// Empty for a password.
        package var text: String
        package var maximumLength: Int?
        package var masked: Bool
    }

    package var power: Power
    /// Left out on the home screen.
    package var app: RemoteApp?
    package var screensaver: String?
    package var channel: RemoteChannel?
    package var playback: Playback?
    package var volume: Int?
    package var muted: Bool?
    /// Present while a field on the TV can be edited.
    package var textField: TextField?
    package var isTV = false
    package var canFindRemote = false
    package var canListen = false
    /// Why nothing is known, and what to do about it.
    package var problem: String?
}

extension RemoteState {
    package init(unknownBecause failure: Failure?) { self.init(power: .unknown, problem: failure?.description) }
}

/// The capability to be driven as by a TV's remote.
package protocol RemoteControl: Sendable {
    /// Presses nothing if one of the names is unknown.
    func press(_ keys: [String]) async throws
    /// Keeps a key down while `body` runs, and releases it however that ends.
    func hold(_ key: String, while body: () async throws -> Void) async throws
    func type(_ text: String) async throws
    /// Replaces the contents of the text field that is open.
    func setText(_ text: String) async throws
    /// Returns once the device is known to be on, or has been told to switch off.
    func setPower(on: Bool) async throws

    func apps() async throws -> [RemoteApp]
    func icon(of app: String) async throws -> AppIcon
    func launch(_ app: String, contentID: String?, mediaType: String?) async throws
    func channels() async throws -> [RemoteChannel]
    func tune(to number: String) async throws

    func state() async throws -> RemoteState
    /// Reports the state and then each change, until cancelled.
    func watch(_ report: @escaping @Sendable (Result<RemoteState, Failure>) async -> Void) async
}

/// The capability to hand over the device's sound, in place of playing it.
package protocol SoundSource: Sendable {
    /// Streams Opus until cancelled, and then gives the sound back.
    ///
    /// - Parameter videoDelay: Asked again and again for how long the picture should be held back.
    func streamSound(
        videoDelay: @escaping @Sendable () -> Duration, to receiver: @escaping @Sendable (SoundPacket) -> Void
    ) async throws
}

package struct SoundPacket: Sendable {
    package let opus: [UInt8]
    /// Its place in the stream. Packets can come out of order, and some never.
    package let number: Int
}
