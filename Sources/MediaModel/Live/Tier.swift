/// The two qualities of a screen. The full one follows the best link, so no slow viewer lowers it.
package enum Tier: CaseIterable, Sendable {
    case full
    /// The same size, so that text stays readable, at fewer frames and at the rate of its slowest viewer.
    case light

    package var frameInterval: Duration { self == .full ? .zero : .milliseconds(66) }

    /// Where a viewer who is now here belongs. All figures are bits a second.
    ///
    /// - Parameter usage: What the full encoding has needed lately.
    package func next(linkRate: Int, bestRate: Int, usage: Int) -> Tier {
        if linkRate >= bestRate / 10 * 9 { return .full }
        // Going back takes a wide margin, since every move costs a keyframe.
        let needed = self == .full ? usage + usage / 4 : max(3 * usage, 4_000_000)
        return linkRate < needed ? .light : .full
    }

    /// The rate to encode at for viewers with these links.
    package func rate(for linkRates: [Int]) -> Int? {
        self == .full ? linkRates.max() : linkRates.min().map { min($0, 2_500_000) }
    }
}
