import MediaModel

/// Plays sound from one track into the next.
///
/// Each track has a decoder of its own, and their samples are written one after another to a single output. So tracks
/// join exactly, a bad next track cannot disturb the current one, and the next can be changed until the last moment.
final class AudioPlayback: Playback {
    /// Seconds of sound to keep ready.
    private static let reserve = 2.0
    /// With less than this in hand the output is ended, because a device that runs dry skips what comes late.
    private static let lowWater = 0.3
    /// The next track is opened this long before it is due.
    private static let lead = 20.0

    /// Where a track's sound begins in the output.
    private struct Mark {
        let outputTime: Double
        let trackTime: Double
        let decoder: AudioDecoder
    }

    private let context: PlaybackContext
    /// The track being heard, and the one being read. They differ for the moment after two tracks have been joined.
    private var heard: AudioDecoder
    private var reading: AudioDecoder
    private var nextDecoder: AudioDecoder?
    private var output: AudioOutput?
    private var marks: [Mark] = []
    /// Seconds to gather before starting: little at first, more once the network has fallen behind.
    private var startLevel = 0.5

    var next: PlayerItem? {
        didSet { nextDecoder = nil }
    }

    var isPaused: Bool {
        didSet { if output?.isStarted == true { output?.setPlaying(!isPaused) } }
    }

    init(_ item: PlayerItem, from start: Double, paused: Bool, context: PlaybackContext) {
        self.context = context
        isPaused = paused
        heard = AudioDecoder(item, from: start, context: context)
        reading = heard
        Speaker.loadLibraries()
        // Connects to the device while the first bytes are on their way. `fill` tries again and reports a failure.
        output = try? context.audioOutput()
    }

    var status: PlaybackStatus {
        let position = marks.first.map { $0.trackTime + max(0, (output?.played ?? 0) - $0.outputTime) }
        return PlaybackStatus(
            item: heard.item, isFlowing: output?.isStarted == true, position: position ?? heard.time,
            details: heard.details.sampleRate > 0 ? heard.details : nil, streamTitle: heard.streamTitle)
    }

    func set(_ levels: SoundLevels) { output?.speaker.set(levels) }

    func step() throws -> PlaybackOutcome? {
        reading.poll()
        prepareNext()
        try output?.poll()
        while marks.count > 1, marks[1].outputTime <= (output?.played ?? 0) { marks.removeFirst() }
        heard = marks.first?.decoder ?? heard
        if output?.isFinished == true {
            output = nil
            marks = []
            if reading.peek() == nil, reading.outcome == nil { startLevel = Self.reserve }
        }

        try fill()
        heard = marks.first?.decoder ?? heard
        guard let output, output.written > 0 else { return reading.outcome }
        guard !isPaused else { return nil }
        if !output.isStarted {
            let hasEnoughToStart = output.queued >= startLevel || output.isEnding || reading.outcome != nil
            if hasEnoughToStart { output.setPlaying(true) }
        }
        if output.isStarted, output.queued < Self.lowWater { output.end() }
        return nil
    }

    private func prepareNext() {
        let remaining = reading.details.duration.map { $0 - reading.time } ?? .infinity
        if nextDecoder == nil, let next, !next.expectsPicture {
            let isNearEnd = (output?.played ?? 0) > 0 && remaining < Self.lead
            if isNearEnd || reading.outcome == .ended { nextDecoder = AudioDecoder(next, from: 0, context: context) }
        }
        nextDecoder?.poll()
    }

    private func fill() throws {
        while (output?.queued ?? 0) < Self.reserve, output?.isEnding != true {
            guard let sound = reading.peek() else {
                let isReadToEnd = reading.outcome == .ended && reading === heard
                // A next track that fails is left alone here. It is loaded in the usual way later, and reports why.
                guard isReadToEnd, let following = nextDecoder, following.peek() != nil
                else { return }
                reading = following
                next = nil
                continue
            }
            let output = try output ?? context.audioOutput()
            self.output = output
            guard output.accepts(sound) else { return output.end() }
            let start = output.write(sound)
            if marks.last?.decoder !== reading {
                marks.append(Mark(outputTime: start, trackTime: sound.time, decoder: reading))
            }
            reading.advance()
        }
    }
}
