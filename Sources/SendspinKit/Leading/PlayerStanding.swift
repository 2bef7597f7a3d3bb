import HearthBase
import MediaModel

/// What a player has told its leader about itself, in any dialect.
package struct PlayerStanding: Sendable {
    /// For a player that does not say, in milliseconds.
    private static let usualLeadTime = 250
    private static let longestLeadTime = 5000

    /// Nil until it has said.
    package private(set) var isAvailable: Bool?
    package private(set) var volume: Int?
    package private(set) var isMuted: Bool?
    private let formats: [SoundFormat]
    private let lastingCommands: [String]
    private var commands: [String] = []
    private var preferredFormat: SoundFormat?
    private var times = (delay: 0, lead: usualLeadTime, buffer: usualLeadTime)

    package init(_ hello: ClientHello) {
        formats = hello.player?.supportedFormats.compactMap(\.format) ?? []
        lastingCommands = hello.player?.supportedCommands ?? []
    }

    /// The one that it likes best of those that the hub can make.
    package var format: SoundFormat? { preferredFormat ?? formats.first }

    /// How long before it is heard a sound must be sent.
    package var leadTime: Microseconds { Microseconds(milliseconds: max(times.lead, times.buffer)) + outputDelay }

    /// How much earlier than it is told it plays, to make up for what follows it.
    package var outputDelay: Microseconds { Microseconds(milliseconds: times.delay) }

    package var takesVolume: Bool { (lastingCommands + commands).contains("volume") }
    package var takesMute: Bool { (lastingCommands + commands).contains("mute") }

    /// Takes note of a message, if it is one about the player.
    package mutating func note(_ message: Message) throws {
        if message.type == ClientState.type { try note(message.payload(as: ClientState.self)) }
        guard message.type == FormatRequest.type, let wish = try message.payload(as: FormatRequest.self).player else {
            return
        }
        let fitting = ([format].compactMap(\.self) + formats).first { format in
            format.codec.rawValue == wish.codec ?? format.codec.rawValue
                && format.rate == wish.sampleRate ?? format.rate
                && format.channels == wish.channels ?? format.channels && format.bits == wish.bitDepth ?? format.bits
        }
        preferredFormat = fitting ?? preferredFormat
    }

    private mutating func note(_ state: ClientState) throws {
        let older = (state.state ?? state.player?.state).map { $0 != "external_source" }
        isAvailable = state.available ?? older ?? isAvailable ?? true
        guard let player = state.player else { return }
        guard (0...100).contains(player.volume ?? 0) else { throw Failure.malformed("a volume outside 0 to 100") }
        func time(_ milliseconds: Int?) -> Int? { milliseconds.map { min(max($0, 0), Self.longestLeadTime) } }
        volume = player.volume ?? volume
        isMuted = player.muted ?? isMuted
        commands = player.supportedCommands ?? commands
        times.delay = time(player.outputDelayMs ?? player.staticDelayMs) ?? times.delay
        times.lead = time(player.requiredLeadTimeMs) ?? times.lead
        times.buffer = time(player.minBufferMs) ?? times.buffer
        // A state of the current dialect is whole, so one that names no format prefers none.
        if state.available != nil, player.outputDelayMs != nil {
            preferredFormat = player.format?.format.flatMap { formats.contains($0) ? $0 : nil }
        }
    }
}
