/// Where some media can be entered. Times are in seconds from its start.
package struct Timeline: Equatable, Codable, Sendable {
    /// The video's key frames, in order.
    package var keyframes: [Double] = []
    /// False if `keyframes` are only those of the beginning.
    package var isComplete = false
    /// Whether its timestamps jump or are missing, so that a time is found only by reading up to it.
    package var isIrregular = false

    package init(keyframes: [Double] = [], isComplete: Bool = false) {
        self.keyframes = keyframes
        self.isComplete = isComplete
    }

    /// The longest time that is known to pass without a key frame.
    package func longestGap(until duration: Double?) -> Double {
        let times = keyframes + (isComplete ? [duration].compactMap(\.self) : [])
        return zip(times, times.dropFirst()).map { $1 - $0 }.max() ?? 0
    }

    /// The key frame from which the picture at `time` is decoded, if that is known.
    package func keyframe(before time: Double) -> Double? { isComplete ? keyframes.last { $0 <= time + 0.1 } : nil }
}
