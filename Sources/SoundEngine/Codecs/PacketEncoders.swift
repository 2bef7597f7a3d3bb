import COpus
import CSound
import MediaModel

/// Cuts samples into the packets of one format.
protocol PacketEncoder: AnyObject {
    var header: [UInt8] { get }
    var packetFrames: Int { get }
    /// How many frames late a decoder gives the sound back.
    var delay: Int { get }

    /// Returns the packets that these samples complete.
    func encode(_ samples: [Float]) -> [[UInt8]]
}

extension SoundFormat {
    func makeEncoder() throws -> any PacketEncoder {
        switch codec {
        case .pcm: PCMEncoder(self)
        case .flac: try FLACEncoder(self)
        case .opus: try OpusEncoder(self)
        }
    }

    /// 40 ms, or less where that would not fit in 64 KB.
    fileprivate var losslessPacketFrames: Int { min(rate / 25, 7680) }
}

extension Array {
    /// Takes from the front as many pieces of `size` as there are.
    fileprivate mutating func takePieces(of size: Int) -> [[Element]] {
        let pieces = (0..<count / size).map { Array(self[$0 * size..<($0 + 1) * size]) }
        removeFirst(pieces.count * size)
        return pieces
    }
}

private final class PCMEncoder: PacketEncoder {
    let header: [UInt8] = []
    let delay = 0
    private let format: SoundFormat
    private var waiting: [UInt8] = []

    init(_ format: SoundFormat) { self.format = format }

    var packetFrames: Int { format.losslessPacketFrames }

    func encode(_ samples: [Float]) -> [[UInt8]] {
        waiting += samples.pcm(bits: format.bits)
        return waiting.takePieces(of: packetFrames * format.frameBytes)
    }
}

private final class FLACEncoder: PacketEncoder {
    /// `fLaC`, and STREAMINFO with its own header.
    private static let headerSize = 42
    private static let lastBlockFlag: UInt8 = 0x80

    let delay = 0
    private(set) var header: [UInt8] = []
    private let format: SoundFormat
    private var handle: OpaquePointer?
    private var finished: [[UInt8]] = []

    init(_ format: SoundFormat) throws {
        self.format = format
        let output: hc_flac_output = { owner, bytes, count, frames in
            guard let encoder = owner.map({ Unmanaged<FLACEncoder>.fromOpaque($0).takeUnretainedValue() }) else {
                return
            }
            let piece = Array(UnsafeBufferPointer(start: bytes, count: count))
            if frames == 0 { encoder.header += piece } else { encoder.finished.append(piece) }
        }
        handle = hc_flac_encoder_new(
            Int32(format.rate), Int32(format.channels), Int32(format.bits), Int32(packetFrames), output,
            Unmanaged.passUnretained(self).toOpaque())
        guard handle != nil, header.count >= Self.headerSize else { throw SoundLibraries.failure(of: "Encoding FLAC") }
        header = Array(header.prefix(Self.headerSize))
        header[4] |= Self.lastBlockFlag
    }

    deinit { handle.map(hc_flac_encoder_free) }

    var packetFrames: Int { format.losslessPacketFrames }

    func encode(_ samples: [Float]) -> [[UInt8]] {
        hc_flac_encode(handle, samples, samples.count / format.channels)
        defer { finished = [] }
        return finished
    }
}

private final class OpusEncoder: PacketEncoder {
    private static let bitsPerChannel: Int32 = 96_000
    private static let largestPacket = 1500

    let header: [UInt8] = []
    let delay: Int
    private let format: SoundFormat
    private let handle: OpaquePointer
    private var waiting: [Float] = []

    init(_ format: SoundFormat) throws {
        let channels = Int32(format.channels)
        guard let created = opus_encoder_create(Int32(format.rate), channels, OPUS_APPLICATION_AUDIO, nil) else {
            throw SoundLibraries.failure(of: "Encoding Opus")
        }
        self.format = format
        handle = created
        hc_opus_set_bit_rate(created, Self.bitsPerChannel * channels)
        delay = Int(hc_opus_lookahead(created))
    }

    deinit { opus_encoder_destroy(handle) }

    /// 20 ms.
    var packetFrames: Int { format.rate / 50 }

    func encode(_ samples: [Float]) -> [[UInt8]] {
        waiting += samples
        return waiting.takePieces(of: packetFrames * format.channels).map { piece in
            var packet = [UInt8](repeating: 0, count: Self.largestPacket)
            let size = opus_encode_float(handle, piece, Int32(packetFrames), &packet, Int32(packet.count))
            return Array(packet.prefix(max(0, Int(size))))
        }
    }
}
