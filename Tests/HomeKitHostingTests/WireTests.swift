import HearthBase
import HearthNet
import Testing

@testable import HomeKitHosting

@Suite struct WireTests {
    @Test func thePublishedVectorsHold() throws {
        #expect(SavedAccessory.sample.setupURI == "X-HM://00UPGXRK2HC01")
        #expect(SavedAccessory.sample.service(on: 1, isPaired: false).text["sh"] == "j6bBWQ==")
        var frames = try Frames.toController(secret: Array(0..<32))
        #expect(try frames.seal(Array("Hi".utf8)).hex == "02000c232abd85af5379aacd91fbdbb2881397bc")
    }

    @Test(arguments: [(0, 2), (255, 257), (256, 260), (510, 514), (600, 606)])
    func aLongValueGoesOnInFurtherItems(length: Int, written: Int) throws {
        let message: TLV = [.publicKey: .random(count: length)]
        #expect(message.bytes.count == written)
        #expect(try TLV(parsing: message.bytes) == message)
    }

    @Test(arguments: [[6], [6, 2, 1], [UInt8](repeating: 0, count: 2 * TLV.mostItems + 2)])
    func aDamagedOrEndlessMessageIsRefused(bytes: [UInt8]) {
        #expect(throws: (any Error).self) { try TLV(parsing: bytes) }
    }

    @Test func framesAreOpenedOnceAndInOrder() throws {
        var (sealer, opener) = try (Frames.fromController(secret: [1]), Frames.fromController(secret: [1]))
        let plain = [UInt8].random(count: 2500)
        let sealed = try sealer.seal(plain)
        #expect(sealed.count == 2500 + 3 * 18)
        let opened = try opener.open(Array(sealed[..<1500])) + opener.open(Array(sealed[1500...]))
        #expect(opened == plain)
        var (replayed, oversized) = (opener, opener)
        #expect(throws: Failure.self) { try replayed.open(sealed) }
        #expect(throws: Failure.self) { try oversized.open([1, 4]) }
    }

    @Test(arguments: [
        "GET /\r\n\r\n", "PUT / HTTP/1.1\r\nContent-Length: -1\r\n\r\n",
        "PUT / HTTP/1.1\r\nContent-Length: 65537\r\n\r\n",
        "PUT / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n", String(repeating: "a", count: 8193),
    ])
    func aBadOrEndlessRequestIsRefused(text: String) {
        var reader = RequestReader()
        reader.add(Array(text.utf8))
        #expect(throws: Failure.self) { try reader.next() }
    }
}
