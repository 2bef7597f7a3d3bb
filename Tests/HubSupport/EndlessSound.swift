import HearthNet
import MediaModel
import SimulatorSupport

/// Silence without an end, as a live stream is.
package enum EndlessSound: String, CaseIterable, Sendable {
    case wav, mp3

    /// A frame of 128 kbit/s at 44.1 kHz.
    private static let mp3Frame: [UInt8] = [0xFF, 0xFB, 0x90, 0x00] + [UInt8](repeating: 0, count: 413)

    package var mimeType: String { self == .wav ? "audio/wav" : "audio/mpeg" }

    /// What a simulated player keeps of it when it fetches it.
    package var head: [UInt8] { Array((header + piece).prefix(MediaReader.headSize)) }

    /// About a second of it as MP3, and a tenth as WAV.
    package var piece: [UInt8] {
        self == .wav ? [UInt8](repeating: 0, count: 17_640) : Array([_](repeating: Self.mp3Frame, count: 40).joined())
    }

    /// It comes faster than it plays, so that no test waits for a buffer to fill.
    package var response: HTTPResponse {
        let body = HTTPResponse.Body.stream { [header, piece] write in
            try await write(header + piece)
            while true {
                try await Task.sleep(for: .milliseconds(10))
                try await write(piece)
            }
        }
        return HTTPResponse(headers: ["Content-Type": mimeType], body: body)
    }

    private var header: [UInt8] { self == .wav ? WaveHeader.bytes(sampleRate: 44_100, channels: 2, length: nil) : [] }
}
