import MediaModel
import TestSupport
import Testing

@testable import MediaEngine

@Suite struct ScreenRegionTests {
    @Test(
        arguments: [
            ("1280x720+100+50", [1280, 720, 100, 50]), ("16x16", [16, 16, 0, 0]), ("", nil), ("15x100", nil),
            ("100x100+5", nil),
            ("100x100+-5+0", nil), ("100x100x100", nil), ("100+100+100", nil), ("99999x100", nil), ("100x100++", nil),
        ] as [(String, [Int32]?)])
    func regionsAreReadAsX11WritesThem(text: String, expected: [Int32]?) {
        #expect((try? CaptureTarget.Region(text)).map { [$0.width, $0.height, $0.x, $0.y] } == expected)
        for bytes in mutations(of: Array(text.utf8), count: 100) {
            #expect((try? CaptureTarget.Region(String(decoding: bytes, as: UTF8.self)))?.height ?? 16 >= 16)
        }
    }
}
