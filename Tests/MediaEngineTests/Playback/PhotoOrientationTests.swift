import HearthBase
import TestSupport
import Testing

@testable import MediaEngine

@Suite struct PhotoOrientationTests {
    static let start = "FFD8 FFE1 0022 457869660000"

    @Test(arguments: [
        (start + "4D4D002A 00000008 0001 0112 0003 00000001 0006 0000", "90r"),
        (start + "49492A00 08000000 0100 1201 0300 01000000 0800 0000", "90l"),
        (start + "4D4D002A 00000008 0001 0112 0003 00000001 0009 0000", nil),
        (start + "4D4D002A FFFFFFFF", nil),
        ("89504E47", nil),
    ])
    func readsExif(hex: String, direction: String?) {
        let bytes = [UInt8](hex: hex)
        #expect(PhotoOrientation.direction(ofJPEG: bytes) == direction)
        #expect(mutations(of: bytes).allSatisfy { PhotoOrientation.direction(ofJPEG: $0) == nil || $0.first == 0xFF })
    }
}
