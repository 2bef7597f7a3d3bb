import HearthBase
import MediaModel

/// One thing that a device can do. A facet declares its features when it is probed, and the API shows them.
package enum Feature: String, Codable, CaseIterable, Sendable {
    // A player's
    case play, audio, video, photos, live, seek, gapless, queue, links
    case volume, group, groupVolume, sources, sync, password
    // A remote's
    case keys, text, power, apps, channels, state, listen
    // A library's, a shared screen's, and any device's
    case browse, watch, screenPage, inspect

    /// Completes "It cannot…".
    var deed: String {
        switch self {
        case .play: "play"
        case .audio: "play sound"
        case .video: "show video"
        case .photos: "show photos"
        case .live: "play a live stream"
        case .seek: "be told to seek"
        case .gapless: "be told its next track beforehand"
        case .queue: "keep a queue of its own"
        case .links: "open links in its apps"
        case .volume: "set its volume"
        case .group: "be grouped"
        case .groupVolume: "set the volume of a whole group"
        case .sources: "switch sources or stand by"
        case .sync: "be told when to play each sample"
        case .password: "be given a password"
        case .keys: "act as a remote"
        case .text: "take typed text"
        case .power: "be switched on or off"
        case .apps: "open apps"
        case .channels: "tune to a channel"
        case .state: "tell what it shows"
        case .listen: "hand over its sound"
        case .browse: "be browsed"
        case .watch: "be watched through the hub"
        case .screenPage: "be watched on a page of its own"
        case .inspect: "show its services"
        }
    }

    /// What a player needs in order to play media of a kind as it is meant.
    package init(playing kind: MediaKind) {
        switch kind {
        case .audio, .radio: self = .audio
        case .video: self = .video
        case .image: self = .photos
        }
    }

    /// The features that follow from the formats that a player lists.
    package static func implied(by profile: PlayerProfile) -> Set<Feature> {
        Set([MediaKind.audio, .video, .image].filter(profile.takes).map(Feature.init(playing:)))
    }
}

/// A feature together with the Swift protocol through which it is used, as in `device.require(.keys)`.
package struct Capability<Interface>: Sendable {
    package let feature: Feature

    package init(_ feature: Feature) { self.feature = feature }
}

extension Facet {
    /// This facet as a capability, if it declares the feature.
    package func offering<Interface>(_ capability: Capability<Interface>) -> Interface? {
        record.features.contains(capability.feature) ? self as? Interface : nil
    }
}

extension Failure {
    /// The one way to say that a device lacks a feature.
    package static func cannot(_ feature: Feature, device name: String, advice: String? = nil) -> Failure {
        Failure(
            .unsupported, "\(name) cannot \(feature.deed).",
            hint: advice ?? "`hearthcast devices --json` lists each device's features.")
    }
}
