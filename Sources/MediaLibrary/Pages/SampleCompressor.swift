import CLZ4

/// Compresses short texts that are much alike, each by itself, by LZ4 with a few of them as its dictionary.
///
/// It is used by one thread at a time.
final class SampleCompressor: @unchecked Sendable {
    static let mostSampleBytes = 32 << 10
    /// What it holds, with LZ4's two tables.
    static let size = mostSampleBytes + 2 * Int(LZ4_sizeofState())

    /// They only grow, so what was compressed against the first few can always be read.
    private let samples = UnsafeMutablePointer<CChar>.allocate(capacity: mostSampleBytes)
    private var sampleSize = 0
    /// The state with the samples loaded. Copying it is far quicker than loading them again.
    private let loaded = LZ4_createStream()
    private let working = LZ4_createStream()

    deinit {
        samples.deallocate()
        LZ4_freeStream(loaded)
        LZ4_freeStream(working)
    }

    /// A text that does not shrink to a sixth becomes a sample, while there is room. The bytes are empty on failure.
    func compress(_ text: [UInt8]) -> (bytes: [UInt8], sampleSize: Int) {
        let bytes = compressed(text)
        guard bytes.count * 6 > text.count, sampleSize + text.count <= Self.mostSampleBytes else {
            return (bytes, sampleSize)
        }
        UnsafeMutableRawPointer(samples + sampleSize).copyMemory(from: text, byteCount: text.count)
        sampleSize += text.count
        LZ4_loadDict(loaded, samples, Int32(sampleSize))
        return (compressed(text), sampleSize)
    }

    /// Returns the text's size, or a negative number if the bytes are damaged.
    func expand(_ bytes: UnsafeRawBufferPointer, sampleSize: Int, into room: UnsafeMutableRawBufferPointer) -> Int {
        let size = LZ4_decompress_safe_usingDict(
            bytes.baseAddress?.assumingMemoryBound(to: CChar.self),
            room.baseAddress?.assumingMemoryBound(to: CChar.self),
            Int32(clamping: bytes.count), Int32(clamping: room.count), samples, Int32(clamping: sampleSize))
        return Int(size)
    }

    private func compressed(_ text: [UInt8]) -> [UInt8] {
        guard let loaded, let working else { return [] }
        UnsafeMutableRawPointer(working).copyMemory(from: loaded, byteCount: Int(LZ4_sizeofState()))
        let size = Int32(clamping: text.count)
        let most = LZ4_compressBound(size)
        return text.withUnsafeBytes { text in
            [UInt8](unsafeUninitializedCapacity: Int(most)) { output, count in
                let source = text.baseAddress?.assumingMemoryBound(to: CChar.self)
                let target = UnsafeMutableRawPointer(output.baseAddress)?.assumingMemoryBound(to: CChar.self)
                count = Int(max(0, LZ4_compress_fast_continue(working, source, target, size, most, 1)))
            }
        }
    }
}
