import SimulatorSupport

/// How a Sonos judges the stream behind an `x-rincon-mp3radio:` address.
struct SonosTuner {
    enum Verdict: Equatable {
        case filling
        /// It can play for as many seconds, or for as long as the stream goes on.
        case playable(seconds: Double?)
        /// The `TransportStatus` with which it stops.
        case failed(status: String)
    }

    private static let types = ["audio/mpeg", "audio/mp3", "audio/aac", "audio/aacp", "audio/x-aac"]
    /// How the containers begin that a server might pass off as one of those.
    private static let foreignMarks = ["RIFF", "fLaC", "OggS"]
    /// It decodes nothing, so it takes every stream for one of 128 kbit/s.
    private static let bytesPerSecond = 16_000.0

    /// How many bytes it wants before it makes a sound.
    var bufferSize = 16_000

    func judge(_ reading: MediaReader.Reading) -> Verdict {
        guard reading.count > 0 else { return reading.isOver ? .failed(status: "ERROR_CANT_REACH_SERVER") : .filling }
        // A server that names no type is judged by its bytes alone.
        let isListed = reading.mimeType.map(Self.types.contains) ?? true
        let isForeign = Self.foreignMarks.contains { reading.head.starts(with: $0.utf8) }
        guard isListed, !isForeign else { return .failed(status: "ERROR_UNSUPPORTED_FORMAT") }
        if reading.isOver { return .playable(seconds: Double(reading.count) / Self.bytesPerSecond) }
        return reading.count < bufferSize ? .filling : .playable(seconds: nil)
    }
}
