import HearthBase
import MediaModel

/// The bytes of objects as pages have shown them, so that a later page only joins them.
///
/// A track's DIDL is 1.2 KB, most of it markup that all share. So each entry is compressed by itself against a few
/// samples of its style and kind, to a sixth of that, and a whole library stays ready.
struct ReadyEntries {
    /// Comes before each entry's compressed bytes.
    private struct Head {
        let size: UInt16
        let compressedSize: UInt16
        /// Which compressor it was, and how much of its samples there was then.
        let compressor: UInt16
        let sampleSize: UInt16
    }

    private static let slabSize = 1 << 18
    /// A guess at what a place in `places` takes.
    private static let bytesPerPlace = 24

    private let capacity: Int
    /// Each is filled up to `slabSize` and never moved.
    private var slabs: [[UInt8]] = []
    /// Offsets into all of the slabs, by `key`.
    private var places: [Int: UInt32] = [:]
    private var compressors: [SampleCompressor] = []
    /// Their places, by the name of a style and the kind of object.
    private var compressorPlaces: [String: [ObjectKind?: Int]] = [:]

    /// - Parameter capacity: In bytes; the usual one holds 200,000 tracks. When it is full, it starts again.
    init(capacity: Int = 48 << 20) { self.capacity = capacity }

    private var size: Int {
        slabs.count * Self.slabSize + places.count * Self.bytesPerPlace + compressors.count * SampleCompressor.size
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
        let bytes = [UInt8](unsafeUninitializedCapacity: reusableCapacity(for: total)) { output, count in
            for place in found {
                if let separator = style.separator, count > 0 {
                    output[count] = separator
                    count += 1
                }
                let room = UnsafeMutableRawBufferPointer(UnsafeMutableBufferPointer(rebasing: output[count..<total]))
                let written = withEntry(at: place) { head, bytes in
                    compressors[Int(head.compressor)].expand(bytes, sampleSize: Int(head.sampleSize), into: room)
                }
                count += max(0, written)
            }
        }
        return bytes.count == total ? bytes : nil
    }

    mutating func keep(_ entry: [UInt8], of id: ObjectID, kind: ObjectKind?, in style: PageStyle) {
        guard (1..<Int(Int16.max)).contains(entry.count) else { return }
        if size > capacity { self = ReadyEntries(capacity: capacity) }
        let compressor = compressorPlaces[style.name]?[kind] ?? compressors.count
        if compressor == compressors.count {
            compressors.append(SampleCompressor())
            compressorPlaces[style.name, default: [:]][kind] = compressor
        }
        let (compressed, sampleSize) = compressors[compressor].compress(entry)
        guard !compressed.isEmpty else { return }
        if slabs.last.map({ $0.count + MemoryLayout<Head>.size + compressed.count > Self.slabSize }) != false {
            slabs.append([])
            slabs[slabs.count - 1].reserveCapacity(Self.slabSize)
        }
        let last = slabs.count - 1
        places[Self.key(of: id, seed: style.seed)] = UInt32(last * Self.slabSize + slabs[last].count)
        let head = Head(
            size: UInt16(entry.count), compressedSize: UInt16(compressed.count), compressor: UInt16(compressor),
            sampleSize: UInt16(sampleSize))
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
            let compressed = bytes[(offset + MemoryLayout<Head>.size)...].prefix(Int(head.compressedSize))
            return body(head, UnsafeRawBufferPointer(rebasing: compressed))
        }
    }
}
