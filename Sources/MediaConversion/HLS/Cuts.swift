import HearthBase
import MediaModel

/// Where the segments of some media begin. Each begins at the first key frame from its time on.
struct Cuts: Equatable, Sendable {
    private static let usualLength = 4.0

    /// In seconds, from 0.
    private let starts: [Double]
    let duration: Double
    /// How much earlier than its stated time a key frame may turn out to be.
    let tolerance: Double

    init(_ conversion: Conversion, duration: Double, timeline: Timeline?) {
        self.duration = duration
        let isCopy = conversion.format.kind == .video && conversion.copiesVideo
        tolerance = isCopy ? 0.45 : 0.005
        var times: [Double]
        if isCopy, let timeline, timeline.isComplete {
            times = timeline.keyframes.reduce(into: [0]) { kept, time in
                if time >= (kept.last ?? 0) + Self.usualLength - 0.1 { kept.append(time) }
            }
        } else {
            // Where the key frames are not known, a segment is made long enough to be sure of holding one.
            let gap = timeline.flatMap { $0.keyframes.count > 1 ? $0.longestGap(until: nil) : nil } ?? 7
            let length = isCopy ? max(6, (gap * 1.5).rounded(.up)) : Self.usualLength
            times = Array(stride(from: 0, to: duration, by: length))
            if isCopy, times.count > 1, duration - (times.last ?? 0) < gap { times.removeLast() }
        }
        starts = times.filter { $0 == 0 || $0 < duration - 1 }
    }

    var count: Int { starts.count }
    var lengths: [Double] { zip(starts, starts.dropFirst() + [duration]).map { $1 - $0 } }

    func start(of segment: Int) -> Double { starts[segment] }

    /// Whether a key frame at `time` belongs to a segment after this one.
    func isPast(_ segment: Int, _ time: Double) -> Bool {
        segment + 1 < count && time >= starts[segment + 1] - tolerance
    }
}
