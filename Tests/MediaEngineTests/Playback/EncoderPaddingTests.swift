import HearthBase
import MediaModel
import TestSupport
import Testing

@testable import MediaEngine

@Suite struct EncoderPaddingTests {
    static let iTunes = Array(
        "iTunSMPB\0\0\0\u{7C}data\0\0\0\u{1}\0\0\0\0 00000000 00000840 000001CA 00000000003F31F6 00000000".utf8)

    /// An MPEG-1 stereo frame with an Info header for 100 frames, a delay of 576 and 1,000 frames of padding.
    static let lame: [UInt8] = [
        [0xFF, 0xFB, 0x90, 0x00], [UInt8](repeating: 0, count: 32), Array("Info".utf8), [0, 0, 0, 1, 0, 0, 0, 100],
        Array("LAME3.100".utf8), [UInt8](repeating: 0, count: 12), [0x24, 0x03, 0xE8],
        [UInt8](repeating: 0, count: 300),
    ].flatMap { $0 }

    /// A movie of 2,001 ms whose only edit starts 1,024 frames into sound at 48 kHz.
    static let movie: [UInt8] = [
        ("moov", []), ("mvhd", [0, 0, 0, 1000, 2001]), ("edts", []), ("elst", [0, 1, 2001, 1024]),
        ("mdhd", [0, 0, 0, 48_000]),
    ].flatMap { (name: String, fields: [UInt32]) in [0, 0, 0, 0] + Array(name.utf8) + fields.flatMap(\.bigEndianBytes) }

    @Test(
        arguments: [
            (iTunes, EncoderPadding(leading: 2112, music: 4_141_558, trailing: 458)),
            (lame, EncoderPadding(leading: 576 + 529, music: 115_200 - 1576, trailing: 1000)),
            (
                Array("ID3".utf8) + [4, 0, 0, 0, 0, 0, 2, 7, 7] + lame,
                EncoderPadding(leading: 1105, music: 113_624, trailing: 1000)
            ),
            (Array(lame.prefix(60)), nil),
            (Array("fLaC".utf8), nil),
        ] as [([UInt8], EncoderPadding?)])
    func readsHeaders(head: [UInt8], expected: EncoderPadding?) { #expect(EncoderPadding(head: head) == expected) }

    @Test(arguments: [(0..<50, 0), (50..<150, 50), (1050..<1150, 50), (1150..<1200, 0), (9000..<9100, 100)])
    func keepsTheMusicAndWhatWasJoinedOn(frames: Range<Int>, kept: Int) {
        #expect(
            EncoderPadding(leading: 100, music: 1000, trailing: 200).kept(of: frames, trimmingEnd: true).count == kept)
    }

    @Test func takesOverAnEditList() {
        var movie = Self.movie
        let edit = movie.withUnsafeMutableBytes(EditList.init(takingFrom:))
        #expect(edit?.padding(atRate: 48_000) == EncoderPadding(leading: 1024, music: 96_048, trailing: nil))
        #expect(movie.firstRange(of: Array("edts".utf8)) == nil)
    }

    @Test(arguments: [iTunes, lame, movie])
    func damagedHeadersNeverKeepFramesThatAreNotThere(sample: [UInt8]) {
        for var bytes in mutations(of: sample) {
            let edit = bytes.withUnsafeMutableBytes(EditList.init(takingFrom:))
            guard let padding = EncoderPadding(head: bytes) ?? edit?.padding(atRate: 192_000) else { continue }
            let kept = padding.kept(of: 1000..<3000, trimmingEnd: true)
            #expect(kept.isEmpty || kept.lowerBound >= 1000 && kept.upperBound <= 3000)
        }
    }

    @Test(arguments: [
        ("http://192.168.1.2/a.flac", false), ("https://radio.example/", false), ("file:///etc/passwd", true),
        ("/etc/passwd", true), ("rtsp://camera/", true), ("http://127.0.0.1:8720/", true), ("http://0.0.0.0/", true),
        ("http://2130706433/", true), ("http://tv@127.1/", true),
    ])
    func remoteCallersReachNothingPrivate(url: String, isRefused: Bool) {
        #expect((MediaAccess.refusal(of: url, namedBy: .network) != nil) == isRefused)
    }
}
