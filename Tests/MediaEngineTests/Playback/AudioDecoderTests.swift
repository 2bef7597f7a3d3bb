import Glibc
import HearthBase
import HearthNet
import TestSupport
import Testing

@testable import MediaEngine

/// Decodes files that ffmpeg made from a known signal.
@Suite(.sealedNetwork, .serialized) struct AudioDecoderTests {
    static let frames = 2 * 48_000 + 37

    /// A rising tone, so that a shift by any number of frames shows.
    static func signal(_ frame: Int) -> Double { 0.5 * sin(Double(frame) * (0.02 + Double(frame) * 2e-7)) }

    static func encode(_ name: String, _ options: String, in folder: TemporaryFolder) async throws -> String {
        let samples = (0..<frames).flatMap { repeatElement(Int16(signal($0) * 32768), count: 2) }
        let raw = try folder.write("raw", samples.withUnsafeBytes { Array($0) })
        let command = "ffmpeg -v error -f s16le -ar 48000 -ac 2 -i \(raw) \(options) \(folder.path)/\(name)"
        _ = try await ChildProcess.run(command.split(separator: " ").map(String.init), timeout: .seconds(60))
        return "\(folder.path)/\(name)"
    }

    /// The left channel, from -1 to 1, and how the decoder ended.
    static func decode(_ url: String, from start: Double = 0, local: Bool = true) async throws -> (
        [Double], PlaybackOutcome?
    ) {
        try await offload {
            var item = PlayerItem(ticket: 1, url: url)
            item.namedBy = local ? .thisMachine : .network
            let decoder = AudioDecoder(
                item, from: start, context: PlaybackContext(options: .init(), showsPictures: false) {})
            var left: [Double] = []
            let deadline = ContinuousClock.now + .seconds(30)
            while decoder.outcome == nil, ContinuousClock.now < deadline {
                decoder.poll()
                guard let sound = decoder.peek() else {
                    usleep(1000)
                    continue
                }
                let isFloat = sound.shape.caps.firstRange(of: "F32LE") != nil
                left += sound.bytes.withUnsafeBytes { bytes in
                    stride(from: 0, to: bytes.count, by: sound.shape.frameBytes).map { offset in
                        if isFloat { return Double(bytes.load(fromByteOffset: offset, as: Float.self)) }
                        if sound.shape.frameBytes == 4 {
                            return Double(bytes.load(fromByteOffset: offset, as: Int16.self)) / 0x1p15
                        }
                        return Double(bytes.load(fromByteOffset: offset, as: Int32.self)) / 0x1p31
                    }
                }
                decoder.advance()
            }
            return (left, decoder.outcome)
        }
    }

    static func decode(file: String, from start: Double = 0) async throws -> ([Double], PlaybackOutcome?) {
        try await serving({ HTTPResponse(file: try OpenFile(path: file), type: "application/octet-stream", for: $0) }) {
            try await decode($0 + "/track", from: start)
        }
    }

    static func error(of decoded: [Double], from first: Int = 0) -> Double {
        let squares = decoded.enumerated().reduce(0) { $0 + pow($1.element - signal(first + $1.offset), 2) }
        return (squares / Double(decoded.count)).squareRoot()
    }

    @Test(arguments: [
        ("a.flac", ""), ("24.flac", "-sample_fmt s32"), ("a.wav", ""), ("a.aiff", ""), ("alac.m4a", "-c:a alac"),
        ("cbr.mp3", "-b:a 192k"), ("vbr.mp3", "-q:a 2"), ("bare.mp3", "-id3v2_version 0"),
        ("aac.m4a", "-b:a 192k"), ("fast.m4a", "-b:a 192k -movflags +faststart"), ("a.ogg", ""), ("a.opus", ""),
    ])
    func givesExactlyTheMusic(name: String, options: String) async throws {
        let folder = try TemporaryFolder()
        let (left, outcome) = try await Self.decode(file: Self.encode(name, options, in: folder))
        #expect(outcome == .ended)
        #expect(left.count == Self.frames)
        // A shift by one frame would give 0.014.
        #expect(Self.error(of: left) < (name.hasSuffix("mp3") && name != "vbr.mp3" ? 0.02 : 0.01))
    }

    @Test(arguments: [("a.flac", ""), ("vbr.mp3", "-q:a 2"), ("aac.m4a", ""), ("a.ogg", ""), ("a.wav", "")])
    func startsWhereAsked(name: String, options: String) async throws {
        let folder = try TemporaryFolder()
        let (left, outcome) = try await Self.decode(file: Self.encode(name, options, in: folder), from: 1)
        #expect(outcome == .ended)
        // faad is a packet late after a seek.
        #expect(abs(left.count - (Self.frames - 48_000)) <= (name == "aac.m4a" ? 1024 : 1))
    }

    @Test func saysWhatIsWrong() async throws {
        let handler: HTTPServer.Handler = { request in
            switch request.path {
            case "/list": HTTPResponse(200, text: "[playlist]\nFile1=http://radio.example/\n")
            case "/noise": HTTPResponse(type: "audio/mpeg", bytes: (0..<9000).map { UInt8($0 % 7) })
            default: .notFound
            }
        }
        try await serving(handler) { url throws in
            #expect(try await Self.decode(url + "/list").1 == .isText)
            #expect("\(try await Self.decode(url + "/noise"))".firstRange(of: "no format") != nil)
            #expect("\(try await Self.decode(url + "/gone"))".firstRange(of: "HTTP status 404") != nil)
            #expect("\(try await Self.decode(url + "/list", local: false))".firstRange(of: "no loopback") != nil)
        }
    }
}
