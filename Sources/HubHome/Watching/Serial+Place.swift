import HubControl
import MediaLibrary

extension Serial {
    /// Where a series or a book goes on.
    struct Place: Equatable {
        let index: Int
        /// Nil if that instalment has not been begun.
        let position: Double?
    }

    /// Of the instalments, the one that was last played or marked. Of those marked together, the last.
    func latest(in viewings: [Int: Viewing]) -> (index: Int, viewing: Viewing)? {
        instalments.enumerated().compactMap { index, instalment in viewings[instalment.file].map { (index, $0) } }
            .max { ($0.viewing.seen, $0.index) < ($1.viewing.seen, $1.index) }
    }

    /// The instalment that was left unfinished, or else the next that is unwatched. Nil before the first and after the last.
    func place(in viewings: [Int: Viewing]) -> Place? {
        guard let (index, viewing) = latest(in: viewings) else { return nil }
        if let position = viewing.position { return Place(index: index, position: position) }
        guard let next = following(index).first(where: { viewings[$0.file]?.isWatched != true }) else { return nil }
        return instalments.firstIndex(of: next).map { Place(index: $0, position: viewings[next.file]?.position) }
    }

    /// Both in seconds of the whole.
    func progress(at place: Place) -> (position: Double, duration: Double) {
        let lengths = instalments.map { $0.duration ?? 0 }
        return (lengths[..<place.index].reduce(place.position ?? 0, +), lengths.reduce(0, +))
    }
}
