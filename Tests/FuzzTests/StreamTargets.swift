import TestSupport

@testable import MediaConversion
@testable import MediaLibrary
@testable import MediaReading

/// What the hub's child processes write.
extension FuzzTarget {
    private static let fragments = [UInt8](
        hex: """
            00000030 6d6f6f76 00000028 7472616b 00000020 6d646961 00000018 6d646864 00000000 00000000 00000000 00015f90
            00000030 6d6f6f66 00000028 74726166 00000010 74666864 00000000 00000001 00000010 74666474 00000000 00015f90
            0000000a 6d646174 0102
            """)

    /// A PAT, a PMT, and the start of a key frame with its time.
    private static let packets = [
        "47400010 00 00b00d 0001 c1 00 00 0001 f000 2ab104b2",
        "47500010 00 02b012 0001 c1 00 00 e100 f000 1b e100 f000 15bd4d56",
        "47410030 07 50 00007b0c7e00 000001e0 0000 8080 05 210007d861 00000001 65",
    ].flatMap { ([UInt8](hex: $0) + repeatElement(0xFF, count: 188)).prefix(188) }

    private static let reading = Array("\0T\0A\0\0\0\0\0\02001\07\01\0180000\0\044100\02\016\0\0\01\01\0".utf8)

    static let childOutput = FuzzTarget("child-output", seeds: [fragments, packets, reading]) { bytes in
        for var splitter in [FragmentSplitter(), TransportSplitter(near: 0)] as [any Splitter] {
            for piece in bytes.halves { _ = splitter.split(piece) }
            _ = (splitter.preamble(ofSegment: 17), splitter.initialization)
        }
        precondition(ReadingCodec.readings(count: 2, from: bytes).count == 2)
    }
}
