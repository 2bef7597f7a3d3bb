import COpus

/// Decodes Opus to interleaved stereo at 48 kHz, and invents what was lost.
struct OpusDecoder: ~Copyable {
    struct Unavailable: Error {}

    static let sampleRate = 48000
    static let channels = 2
    /// The longest packet that Opus allows is 120 ms.
    private static let longestPacket = 5760

    private let handle: OpaquePointer
    /// The length of the last packet, in samples per channel. A lost one is taken to be as long.
    private(set) var packetLength = 480

    init() throws(Unavailable) {
        guard let created = opus_decoder_create(Int32(Self.sampleRate), Int32(Self.channels), nil) else {
            throw Unavailable()
        }
        handle = created
    }

    deinit { opus_decoder_destroy(handle) }

    /// A packet that cannot be decoded counts as lost.
    mutating func decode(_ packet: [UInt8]) -> [Float] {
        guard let length = Self.length(of: packet), let samples = run(packet, length: length) else { return conceal() }
        packetLength = length
        return samples
    }

    func conceal() -> [Float] { run(nil, length: packetLength) ?? silence() }

    func silence() -> [Float] { [Float](repeating: 0, count: packetLength * Self.channels) }

    /// How many samples per channel a packet holds, read from its first bytes.
    static func length(of packet: [UInt8]) -> Int? {
        let length = Int(opus_packet_get_nb_samples(packet, Int32(clamping: packet.count), Int32(sampleRate)))
        return (1...longestPacket).contains(length) ? length : nil
    }

    private func run(_ packet: [UInt8]?, length: Int) -> [Float]? {
        var samples = [Float](repeating: 0, count: length * Self.channels)
        let decoded = opus_decode_float(handle, packet, Int32(clamping: packet?.count ?? 0), &samples, Int32(length), 0)
        return decoded == length ? samples : nil
    }
}
