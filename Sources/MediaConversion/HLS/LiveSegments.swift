/// The latest segments of a live transport stream, cut at its keyframes and kept in memory.
package struct LiveSegments: Sendable {
    /// A player begins three segments from the end (RFC 8216, section 6.3.3).
    private static let fewestListed = 3
    private static let mostListed = 6
    /// A player may still ask for one that has just left the list.
    private static let mostKept = 2 * mostListed
    private static let mostBytes = 64 << 20

    private var splitter: TransportSplitter
    private var segments: [(bytes: [UInt8], seconds: Double)] = []
    private var firstNumber = 0
    private var growing: (bytes: [UInt8], start: Double)?
    private var longest = 0.0

    /// - Parameter packetIDs: Those of the program's table and of the picture.
    package init(packetIDs: (program: Int, video: Int)) { splitter = TransportSplitter(near: 0, packetIDs: packetIDs) }

    package var isReady: Bool { segments.count >= Self.fewestListed }

    package mutating func add(_ bytes: [UInt8]) {
        for piece in splitter.split(bytes) {
            switch piece {
            case .entry(let time):
                if let (bytes, start) = growing { keep(bytes, seconds: time - start) }
                growing = (splitter.preamble(ofSegment: firstNumber + segments.count), time)
            case .bytes(let bytes):
                growing?.bytes += bytes
                // A sender that makes no keyframes must not fill the memory.
                if growing?.bytes.count ?? 0 > Self.mostBytes / 2 { growing = nil }
            }
        }
    }

    package func playlist(address: (_ number: Int) -> String) -> String {
        let listed = segments.indices.suffix(Self.mostListed)
        return HLSPlaylist.media(
            listed.map { HLSPlaylist.Entry(address: address(firstNumber + $0), seconds: segments[$0].seconds) },
            firstNumber: firstNumber + listed.lowerBound, hasEnded: false, longest: longest)
    }

    package func segment(_ number: Int) -> [UInt8]? {
        (firstNumber..<firstNumber + segments.count).contains(number) ? segments[number - firstNumber].bytes : nil
    }

    private mutating func keep(_ bytes: [UInt8], seconds: Double) {
        segments.append((bytes, seconds))
        longest = max(longest, seconds)
        while segments.count > Self.mostKept || segments.reduce(0, { $0 + $1.bytes.count }) > Self.mostBytes {
            segments.removeFirst()
            firstNumber += 1
        }
    }
}
