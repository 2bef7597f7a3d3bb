import HearthBase
import HearthNet

@testable import AirPlayHosting
@testable import HomeKitHosting

/// What phones send, directly or through shairport-sync.
extension FuzzTarget {
    static let airPlayMetadata = FuzzTarget(
        "airplay-metadata",
        texts: [("pvol", "-15.00,0.00,0.00,0.00"), ("minm", "Blue"), ("PICT", "x"), ("mden", "")].map { code, data in
            "<item><type>73736e63</type><code>\(code.utf8.hex)</code><length>4</length>\n"
                + "<data encoding=\"base64\">\n\(data.utf8.base64)</data></item>\n"
        }.joined()
    ) { bytes, _ in
        var (whole, byPieces, sender) = (MetadataReader(), MetadataReader(), SenderState())
        let items = whole.items(completedBy: bytes)
        precondition(items == pieces(of: bytes).flatMap { byPieces.items(completedBy: $0) }, "cuts change the items")
        for item in items {
            if case .volume(let level) = sender.note(try MetadataItem(parsing: item)) {
                precondition((0...100).contains(level), "a volume is out of range")
            }
        }
    }

    static let homeKitPairing = FuzzTarget(
        "homekit-tlv",
        seeds: [
            [.state: [1], .method: [0]], [.state: [3], .publicKey: Array(repeating: 7, count: 384), .proof: [1]],
            [.state: [1], .method: [3], .identifier: [65], .publicKey: Array(1...32), .permissions: [1]],
        ].map { (message: TLV) in message.bytes }
    ) { bytes in
        _ = try? DisplayOrder.identifiers(in: .string(bytes.base64))
        let message = try TLV(parsing: bytes)
        precondition((try? TLV(parsing: message.bytes)) == message, "a message changed")
        var controllers = [SavedController(id: "admin", publicKey: "", isAdmin: true)]
        _ = try? Pairings.answer(message, from: "admin", controllers: &controllers)
        _ = try? PairVerify(message).signer(of: message, among: controllers)
        let session = try srp?.check(proof: message[.proof] ?? [], publicKey: message[.publicKey] ?? [])
        precondition(session == nil, "a proof passed without the code")
    }

    private static let srp = try? SRP.drawn(for: "031-45-154")

    static let homeKitFrames = FuzzTarget("homekit-frames", seeds: [frames]) { bytes in
        var frames = try Frames.fromController(secret: [1])
        let opened = try pieces(of: bytes).flatMap { try frames.open($0) }
        precondition(Array("HiThere".utf8).starts(with: opened), "a forged frame was opened")
    }

    private static var frames: [UInt8] {
        var sealer = try? Frames.fromController(secret: [1])
        return ["Hi", "There"].flatMap { (try? sealer?.seal(Array($0.utf8))) ?? [] }
    }

    static let homeKitRequests = FuzzTarget(
        "homekit-http",
        texts:
            "PUT /characteristics HTTP/1.1\r\nContent-Length: 2\r\n\r\n{}GET /characteristics?id=1.9,1.10&ev=1 HTTP/1.1\r\n\r\n"
    ) { bytes, text in
        precondition(HomeName.distinct([text, text]).allSatisfy { (1...HomeName.mostBytes).contains($0.utf8.count) })
        var reader = RequestReader()
        for piece in pieces(of: bytes) {
            reader.add(piece)
            while let request = try reader.next() {
                precondition(request.body.count <= RequestReader.bodyBytes, "a body is too long")
                _ = request.query
            }
        }
    }

    private static func pieces(of bytes: [UInt8]) -> [[UInt8]] {
        stride(from: 0, to: bytes.count, by: 5).map { Array(bytes[$0...].prefix(5)) }
    }
}
