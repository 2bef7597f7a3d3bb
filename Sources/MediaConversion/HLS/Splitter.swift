/// Finds the places at which a stream of ffmpeg's making can be cut.
protocol Splitter {
    mutating func split(_ bytes: [UInt8]) -> [StreamPiece]
    /// What each segment must begin with.
    func preamble(ofSegment number: Int) -> [UInt8]
    /// What a player must have read before any segment, once it has come.
    var initialization: [UInt8]? { get }
}

enum StreamPiece: Equatable {
    /// What follows begins with a key frame that is shown at this time, by the stream's own clock.
    case entry(Double)
    case bytes([UInt8])
}
