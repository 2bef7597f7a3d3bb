/// An address and its description, exactly as a controller gave them.
struct RendererTrack: Equatable, Codable, Sendable {
    var uri: String
    /// DIDL-Lite, though it may be empty or ill-formed.
    var metadata = ""
    /// Whether it came over loopback, and so may name a loopback address.
    var isFromThisMachine = false

    var byteCount: Int { uri.utf8.count + metadata.utf8.count }
}

/// Why the player will not do something. Each face has its own error code for it.
enum RendererRefusal: Error, Equatable, CustomStringConvertible {
    case unknownID, badIndex, nothingToPlay, noSuchTrack, cannotSeek, pastTheEnd
    /// Names the limit.
    case full(String)

    var description: String {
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
struct VolumeSettings: Equatable, Codable, Sendable {
    static let maximum = 100
    static let decibelsPerStep = 0.5
    static let widestBalance = 10

    private(set) var volume = maximum
    var isMuted = false
    var balance = 0
    var limit = maximum {
        didSet { set(volume: volume) }
    }

    mutating func set(volume wanted: Int) { volume = max(0, min(wanted, limit)) }
}
