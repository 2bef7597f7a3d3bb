import Dispatch
import HearthBase
import MediaModel
import Synchronization

/// Fetches and decodes one track to stereo floats, on a thread of its own and only as fast as it is read. It ends when
/// it is dropped.
package final class TrackDecoder: Sendable {
    package struct Piece: Sendable {
        package let samples: [Float]
        package let rate: Int
        /// Where it begins in the track, in seconds.
        package let position: Double
        package let details: StreamDetails
    }

    private final class Desk: Sendable {
        let alarm = DispatchSemaphore(value: 0)
        let state = Mutex<(request: Promise<Piece?>?, isOver: Bool)>((nil, false))
    }

    /// A server that trickles is never silent for long enough to time out, so waiting has a limit of its own.
    private static let patience = Duration.seconds(30)
    /// The most that a piece gathers, in seconds.
    private static let pieceLength = 0.25
    /// Below this, one of the decoder's buffers could hold minutes.
    private static let lowestRate = 4000
    private static let caps = "audio/x-raw,format=F32LE,layout=interleaved,channels=2"

    private let desk = Desk()

    package init(url: String, namedBy: Provenance, from start: Double, options: PlayerOptions) throws {
        try LibraryThreads.checkRoom(for: "GStreamer")
        var item = PlayerItem(ticket: 0, url: url)
        item.namedBy = namedBy
        LibraryThreads.start(in: "GStreamer") { [desk, item] in
            let context = PlaybackContext(options: options, showsPictures: false) { desk.alarm.signal() }
            context.soundCaps = Self.caps
            Self.serve(AudioDecoder(item, from: start, context: context), at: desk)
        }
    }

    deinit {
        desk.state.withLock { $0.isOver = true }
        desk.alarm.signal()
    }

    /// The types of sound that it can decode here. Asking also starts GStreamer, and loads what most tracks need.
    package static func mimeTypes() async throws -> [String] {
        try await GStreamer.call {
            _ = try? MediaElement.bin("flacparse ! flacdec ! audioconvert ! appsink")  // Playing reports what it lacks.
            return InstalledElements.mimeTypes(withPictures: false)
        }
    }

    /// The next sound, or nil at the end. One caller at a time.
    package func next() async throws -> Piece? {
        let request = Promise<Piece?>()
        desk.state.withLock { $0.request = request }
        desk.alarm.signal()
        return try await withDeadline(Self.patience, waitingFor: "Its server") { [try await request.value] }[0]
    }

    private static func serve(_ decoder: AudioDecoder, at desk: Desk) {
        while case let (request, isOver) = desk.state.withLock({ $0 }), !isOver {
            decoder.poll()
            if let request, let answer = answer(from: decoder) {
                desk.state.withLock { $0.request = nil }
                request.resolve(answer.mapError { $0 })
            }
            // The end of a stream may be told before its last sound can be pulled, and then nothing wakes it.
            _ = desk.alarm.wait(timeout: request == nil ? .distantFuture : .now() + .milliseconds(100))
        }
    }

    /// Nil while there is none yet.
    private static func answer(from decoder: AudioDecoder) -> Result<Piece?, Failure>? {
        if let first = decoder.peek() {
            guard first.shape.rate >= lowestRate else {
                return .failure(
                    Failure(.unsupported, "Its sample rate of \(first.shape.rate) Hz is too low for a group."))
            }
            var samples: [Float] = []
            while let sound = decoder.peek(), sound.shape.rate == first.shape.rate,
                sound.time - first.time < pieceLength
            {
                sound.bytes.withUnsafeBytes { samples += $0.assumingMemoryBound(to: Float.self) }
                decoder.advance()
            }
            return .success(
                Piece(samples: samples, rate: first.shape.rate, position: first.time, details: decoder.details))
        }
        switch decoder.outcome {
        case nil: return nil
        case .ended, .dismissed: return .success(nil)
        case .failed(let failure): return .failure(failure)
        case .hasPicture, .isText: return .failure(Failure(.unsupported, "It holds no sound that can be played."))
        }
    }
}
