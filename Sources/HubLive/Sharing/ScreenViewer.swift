/// Someone who has asked to see this screen, as its owner sees them.
package struct ScreenViewer: Codable, Equatable, Sendable {
    package struct Transport: RawRepresentable, Codable, Hashable, Sendable, CustomStringConvertible {
        package static let webrtc = Transport(rawValue: "webrtc")
        /// A player that fetches the screen from an address. It counts as this until it has fetched another form.
        package static let tv = Transport(rawValue: "dlna")
        package static let hls = Transport(rawValue: "hls")

        package let rawValue: String

        package init(rawValue: String) { self.rawValue = rawValue }

        package var description: String { rawValue }
    }

    package enum State: String, Codable, CaseIterable, Sendable {
        case waiting
        /// May watch, but is not connected.
        case approved
        case watching
        /// Turned away or removed.
        case refused
        /// Gave up before the owner decided, or has left for good.
        case gone
    }

    /// The short number by which the owner names it.
    package let id: Int
    /// What it calls itself, which proves nothing.
    package let name: String
    package let address: String
    /// Shown on both sides.
    package let code: String
    package internal(set) var transport: Transport
    package var state: State
    /// Whether its link is too slow for the full encoding.
    package var isLight = false
}

/// What a WebRTC viewer is told about its request.
package struct ScreenAdmission: Codable, Equatable, Sendable {
    /// Proves the request in later calls, from the same address.
    package let token: String
    package let code: String
    package let state: ScreenViewer.State
    /// The screen's name.
    package let screen: String
}
