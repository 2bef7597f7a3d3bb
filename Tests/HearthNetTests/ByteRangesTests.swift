import HearthNet
import TestSupport
import Testing

@Suite struct ByteRangesTests {
    @Test(
        arguments: [
            (nil, .whole), ("bytes=0-", .parts([0..<100])), ("bytes=10-19", .parts([10..<20])),
            ("Bytes = 10 - 19", .parts([10..<20])), ("bytes=-30", .parts([70..<100])),
            ("bytes=-300", .parts([0..<100])),
            ("bytes=90-9223372036854775807", .parts([90..<100])), ("bytes=90-99999999999999999999", .parts([90..<100])),
            ("bytes=0-0,-1", .parts([0..<1, 99..<100])), ("bytes=0-0,200-", .parts([0..<1])),
            ("bytes=100-", .unsatisfiable), ("bytes=-0", .unsatisfiable),
            ("bytes=5-4", .whole), ("bytes=-", .whole), ("bytes=+1-", .whole), ("seconds=1-", .whole),
            ("bytes=", .whole),
        ] as [(String?, ByteRanges)])
    func reads(header: String?, expected: ByteRanges) {
        #expect(ByteRanges(header: header, size: 100) == expected)
    }

    @Test func neverReachesOutsideTheFile() {
        for bytes in mutations(of: Array("bytes=0-10,-5,20-".utf8)) {
            guard case .parts(let parts) = ByteRanges(header: String(decoding: bytes, as: UTF8.self), size: 25) else {
                continue
            }
            #expect(parts.allSatisfy { !$0.isEmpty && $0.lowerBound >= 0 && $0.upperBound <= 25 })
        }
    }
}
