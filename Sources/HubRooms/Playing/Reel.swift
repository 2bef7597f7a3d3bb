import MediaModel

/// The decoded sound that a group has yet to hear, from one track into the next. A place on it is in microseconds from
/// its beginning, and says nothing of when that is heard.
struct Reel {
    struct Block {
        let start: Double
        /// Stereo.
        let samples: [Float]
        let rate: Int

        var end: Double { start + Double(samples.count / 2) * 1e6 / Double(rate) }
    }

    /// Where a track begins.
    struct Part {
        var track: Track
        let start: Double
        /// How far into the track that is, in seconds.
        var position: Double
        var canSeek = true

        func position(at place: Double) -> Double { position + max(0, place - start) / 1e6 }
    }

    /// The track being heard and, once that has been read to its end, the one after it.
    var current: Part
    var following: Part?
    private(set) var end = 0.0
    private var blocks: [Block] = []

    init(_ track: Track, from position: Double) { current = Part(track: track, start: 0, position: position) }

    mutating func append(_ samples: [Float], rate: Int) {
        let block = Block(start: end, samples: samples, rate: rate)
        blocks.append(block)
        end = block.end
    }

    /// The sound from a place up to the end of its block. Nil at the end of the reel.
    func block(from place: Double) -> Block? {
        for block in blocks {
            let skipped = max(0, Int(((place - block.start) * Double(block.rate) / 1e6).rounded()))
            guard skipped < block.samples.count / 2 else { continue }
            guard skipped > 0 else { return block }
            let start = block.start + Double(skipped) * 1e6 / Double(block.rate)
            return Block(start: start, samples: Array(block.samples.dropFirst(2 * skipped)), rate: block.rate)
        }
        return nil
    }

    /// Lets go of what lies before a place. Returns whether the following track has become the current one.
    mutating func pass(_ place: Double) -> Bool {
        blocks.removeAll { $0.end < place }
        guard let part = following, part.start <= place else { return false }
        current = part
        following = nil
        return true
    }

    mutating func dropFollowing() {
        guard let part = following.take() else { return }
        blocks.removeAll { $0.start >= part.start }
        end = part.start
    }
}
