import CLZ4
import HearthBase
import MediaModel

/// The bytes of objects as pages have shown them, so that a later page only joins them.
///
/// A track's DIDL is 1.2 KB, most of it markup that all share. So each entry is compressed by itself against a few
/// samples in its style, to a sixth of that, and a whole library stays ready.
struct ReadyEntries {
    /// Room for 200,000 tracks. When it is full, it starts again.
    static let capacity = 48 << 20

    /// Comes before each entry's compressed bytes.
    private struct Head {
        let size: UInt16
        let compressedSize: UInt16
        /// How much of its style's samples there was.
        let sampleSize: UInt16
    }

    private static let slabSize = 1 << 18
    private static let mostSampleBytes = 16 << 10
    /// A guess at what a place in `places` takes.
    private static let bytesPerPlace = 24

    /// Each is filled up to `slabSize` and never moved.
    private var slabs: [[UInt8]] = []
    /// Offsets into all of the slabs, by `key`.
    private var places: [Int: UInt32] = [:]
    /// By the style's name. They only grow.
    private var samples: [String: [UInt8]] = [:]

    private var size: Int {
        slabs.count * Self.slabSize + places.count * Self.bytesPerPlace + samples.count * Self.mostSampleBytes
    }

    /// The entries of all of `ids` with the style's separator between them, or nil if one is not ready.
    func joined(_ ids: ArraySlice<ObjectID>, in style: PageStyle) -> [UInt8]? {
        let seed = style.seed
        var found: [Int] = []
        found.reserveCapacity(ids.count)
        for id in ids {
            guard let place = places[Self.key(of: id, seed: seed)] else { return nil }
            found.append(Int(place))
        }
        let gaps = style.separator == nil ? 0 : max(found.count - 1, 0)
        let total = found.reduce(gaps) { $0 + Int(withEntry(at: $1) { head, _ in head.size }) }
        var isWhole = true
        let bytes = (samples[style.name] ?? []).withUnsafeBytes { sample in
            [UInt8](unsafeUninitializedCapacity: reusableCapacity(for: total)) { output, count in
                for place in found {
                    if let separator = style.separator, count > 0 {
                        output[count] = separator
                        count += 1
                    }
                    let room = UnsafeMutableRawBufferPointer(
                        UnsafeMutableBufferPointer(rebasing: output[count..<total]))
                    let written = expand(at: place, against: sample, into: room)
                    isWhole = isWhole && written >= 0
                    count += max(written, 0)
                }
            }
        }
        return isWhole ? bytes : nil
    }

    mutating func keep(_ entry: [UInt8], of id: ObjectID, in style: PageStyle) {
        guard (1..<Int(Int16.max)).contains(entry.count) else { return }
        if size > Self.capacity { self = ReadyEntries() }
        var sample = samples[style.name] ?? []
        var compressed = Self.compress(entry, against: sample)
        if compressed.count * 5 > entry.count, sample.count + entry.count <= Self.mostSampleBytes {
            sample += entry
            samples[style.name] = sample
            compressed = Self.compress(entry, against: sample)
        }
        guard !compressed.isEmpty else { return }
        if slabs.last.map({ $0.count + MemoryLayout<Head>.size + compressed.count > Self.slabSize }) != false {
            slabs.append([])
            slabs[slabs.count - 1].reserveCapacity(Self.slabSize)
        }
        let last = slabs.count - 1
        places[Self.key(of: id, seed: style.seed)] = UInt32(last * Self.slabSize + slabs[last].count)
        let head = Head(
            size: UInt16(entry.count), compressedSize: UInt16(compressed.count), sampleSize: UInt16(sample.count))
        withUnsafeBytes(of: head) { slabs[last] += $0 }
        slabs[last] += compressed
    }

    /// Ids are hashes of 63 bits already, so two keys are as unlikely to meet as two ids are.
    private static func key(of id: ObjectID, seed: Int) -> Int {
        if case .file(let number) = id { number ^ seed } else { FileID.hash(id.description, seed: seed) }
    }

    private func withEntry<Value>(at place: Int, _ body: (Head, UnsafeRawBufferPointer) -> Value) -> Value {
        let (slab, offset) = place.quotientAndRemainder(dividingBy: Self.slabSize)
        return slabs[slab].withUnsafeBytes { bytes in
            let head = bytes.loadUnaligned(fromByteOffset: offset, as: Head.self)
            return body(head, UnsafeRawBufferPointer(rebasing: bytes[(offset + MemoryLayout<Head>.size)...]))
        }
    }

    /// Returns the entry's size, or a negative number if it is damaged.
    private func expand(at place: Int, against sample: UnsafeRawBufferPointer, into room: UnsafeMutableRawBufferPointer)
        -> Int
    {
        withEntry(at: place) { head, bytes in
            Int(
                LZ4_decompress_safe_usingDict(
                    bytes.characters, room.baseAddress?.assumingMemoryBound(to: CChar.self), Int32(head.compressedSize),
                    Int32(clamping: room.count), sample.characters, Int32(head.sampleSize)))
        }
    }

    private static func compress(_ entry: [UInt8], against sample: [UInt8]) -> [UInt8] {
        guard let stream = LZ4_createStream() else { return [] }
        defer { LZ4_freeStream(stream) }
        let most = LZ4_compressBound(Int32(entry.count))
        return sample.withUnsafeBytes { sample in
            LZ4_loadDict(stream, sample.characters, Int32(sample.count))
            return entry.withUnsafeBytes { entry in
                [UInt8](unsafeUninitializedCapacity: Int(most)) { output, count in
                    let target = UnsafeMutableRawPointer(output.baseAddress)?.assumingMemoryBound(to: CChar.self)
                    count = Int(
                        max(
                            0, LZ4_compress_fast_continue(stream, entry.characters, target, Int32(entry.count), most, 1)
                        ))
                }
            }
        }
    }
}

extension UnsafeRawBufferPointer {
    fileprivate var characters: UnsafePointer<CChar>? { baseAddress?.assumingMemoryBound(to: CChar.self) }
}
