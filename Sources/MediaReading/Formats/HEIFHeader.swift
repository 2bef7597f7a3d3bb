import HearthBase

/// What the `meta` box of a HEIC or AVIF file says of its main picture (ISO/IEC 23008-12).
struct HEIFHeader {
    private typealias Bytes = ArraySlice<UInt8>

    /// A phone's photo lists some fifty tiles there.
    private static let headBytes = 256 << 10

    /// As it is shown. These formats turn a picture by a property of their own, and not by Exif.
    private(set) var width: Int?
    private(set) var height: Int?
    /// From its TIFF header on.
    private(set) var exif: [UInt8]?

    init(_ source: ImageHeader.Source) throws {
        guard let meta = Self.box("meta", in: try source(0, Self.headBytes)[...])?.dropFirst(4) else { return }
        let properties = Self.properties(ofMainPictureIn: meta)
        let size = properties.first { $0.type == "ispe" }?.body
        let quarterTurns = properties.first { $0.type == "irot" }?.body.first ?? 0
        width = size?.number(at: quarterTurns % 2 == 0 ? 4 : 8, size: 4)
        height = size?.number(at: quarterTurns % 2 == 0 ? 8 : 4, size: 4)
        guard let item = Self.exifItem(in: meta), let place = Self.place(of: item, in: meta) else { return }
        let count = min(place.length, 1 << 16)
        let bytes =
            place.isInMeta
            ? Array(Self.box("idat", in: meta)?.dropFirst(place.offset).prefix(count) ?? [])
            : try source(place.offset, count)
        exif = bytes.number(at: 0, size: 4).map { Array(bytes.dropFirst(4 + $0)) }
    }

    private static func boxes(in bytes: Bytes) -> [(type: String, body: Bytes)] {
        var boxes: [(type: String, body: Bytes)] = []
        var rest = bytes
        while let size = rest.number(at: 0, size: 4), size >= 8 {
            boxes.append((String(decoding: rest.dropFirst(4).prefix(4), as: UTF8.self), rest.prefix(size).dropFirst(8)))
            rest = rest.dropFirst(size)
        }
        return boxes
    }

    private static func box(_ type: String, in bytes: Bytes) -> Bytes? {
        boxes(in: bytes).first { $0.type == type }?.body
    }

    private static func properties(ofMainPictureIn meta: Bytes) -> [(type: String, body: Bytes)] {
        guard let primary = box("pitm", in: meta), let main = primary.number(at: 4, size: primary.first == 0 ? 2 : 4),
            let all = box("iprp", in: meta), let map = box("ipma", in: all)
        else { return [] }
        let listed = boxes(in: box("ipco", in: all) ?? [])
        let indexSize = (map.number(at: 0, size: 4) ?? 0) & 1 == 0 ? 1 : 2
        var fields = Fields(rest: map.dropFirst(8))
        while let item = fields.take(map.first == 0 ? 2 : 4), let count = fields.take(1) {
            // The top bit says whether a property is essential, and the places count from 1.
            let places = (0..<count).compactMap { _ in fields.take(indexSize) }.map {
                $0 & (1 << (8 * indexSize - 1) - 1) - 1
            }
            if item == main { return places.filter(listed.indices.contains).map { listed[$0] } }
        }
        return []
    }

    private static func exifItem(in meta: Bytes) -> Int? {
        guard let list = box("iinf", in: meta) else { return nil }
        for (_, entry) in boxes(in: list.dropFirst(list.first == 0 ? 6 : 8)) {
            let idSize = entry.first == 2 ? 2 : 4
            if entry.dropFirst(6 + idSize).starts(with: "Exif".utf8) { return entry.number(at: 4, size: idSize) }
        }
        return nil
    }

    /// Where an item's first extent lies.
    private static func place(of wanted: Int, in meta: Bytes) -> (offset: Int, length: Int, isInMeta: Bool)? {
        guard let table = box("iloc", in: meta), let version = table.first, let sizes = table.number(at: 4, size: 2)
        else {
            return nil
        }
        let idSize = version < 2 ? 2 : 4
        let (offsetSize, lengthSize, baseSize) = (sizes >> 12, sizes >> 8 & 15, sizes >> 4 & 15)
        let indexSize = version == 0 ? 0 : sizes & 15
        var fields = Fields(rest: table.dropFirst(6 + idSize))
        while let item = fields.take(idSize), let method = fields.take(version == 0 ? 0 : 2), fields.take(2) != nil,
            let base = fields.take(baseSize), let extents = fields.take(2)
        {
            guard item == wanted else {
                fields.rest = fields.rest.dropFirst(extents * (indexSize + offsetSize + lengthSize))
                continue
            }
            guard fields.take(indexSize) != nil, let offset = fields.take(offsetSize),
                let length = fields.take(lengthSize)
            else { return nil }
            return (base + offset, length, method & 15 == 1)
        }
        return nil
    }

    private struct Fields {
        var rest: Bytes

        /// The next number, of which only the last four bytes count: no photo is larger than that.
        mutating func take(_ size: Int) -> Int? {
            defer { rest = rest.dropFirst(size) }
            return rest.number(at: max(0, size - 4), size: min(size, 4))
        }
    }
}
