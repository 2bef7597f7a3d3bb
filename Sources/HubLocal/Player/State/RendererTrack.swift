import Glibc
import HearthBase
import MediaEngine
import MediaModel

/// An address and its description, exactly as a controller gave them.
package struct RendererTrack: Equatable, Sendable {
    package var uri: String
    /// In the form that a `MetadataFormat` reads, though it may be empty or ill-formed.
    package var metadata: String
    package var namedBy: Provenance

    package init(uri: String, metadata: String = "", namedBy: Provenance = .network) {
        self.uri = uri
        self.metadata = metadata
        self.namedBy = namedBy
    }

    package var byteCount: Int { uri.utf8.count + metadata.utf8.count }
}

/// How controllers describe a track. The player keeps their text as it is, and reads only what it needs.
package protocol MetadataFormat: Sendable {
    func track(in metadata: String) -> Track?
    func metadata(of track: Track) -> String
}

/// Why the player will not do something. Each service has its own error code for it.
package enum RendererRefusal: Error, Equatable, CustomStringConvertible {
    case unknownID, badIndex, nothingToPlay, noSuchTrack, cannotSeek, pastTheEnd
    /// Names the limit.
    case full(String)

    package var description: String {
        switch self {
        case .unknownID: "Id not found"
        case .badIndex: "Index not found"
        case .nothingToPlay: "There is nothing to play"
        case .noSuchTrack: "There is no track to skip to"
        case .cannotSeek: "This stream cannot seek"
        case .pastTheEnd: "That is past the end of the track"
        case .full(let limit): limit
        }
    }
}

/// Volume, mute and balance, within the owner's limit.
package struct VolumeSettings: Equatable, Sendable {
    package static let maximum = 100
    package static let decibelsPerStep = 0.5
    package static let widestBalance = 10

    package private(set) var volume = maximum
    package var isMuted = false
    package var balance = 0
    package var limit = maximum {
        didSet { set(volume: volume) }
    }

    package mutating func set(volume wanted: Int) { volume = max(0, min(wanted, limit)) }

    /// The volume as a factor on the samples.
    var gain: Double { volume == 0 ? 0 : pow(10, Double(volume - Self.maximum) * Self.decibelsPerStep / 20) }

    var levels: SoundLevels {
        SoundLevels(gain: isMuted ? 0 : gain, balance: Double(balance) / Double(Self.widestBalance))
    }

    /// Takes the nearest step, and is silent only for 0.
    mutating func set(gain: Double) {
        set(volume: gain > 0 ? max(1, Self.maximum + Int(clamping: 20 * log10(gain) / Self.decibelsPerStep)) : 0)
    }
}
