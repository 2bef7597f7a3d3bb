import HubControl
import MediaLibrary
import MediaModel

extension Serial {
    /// Where a series or a book goes on.
    struct Place: Equatable {
        let index: Int
        /// Nil if that instalment has not been begun.
        let position: Double?
    }

    /// Of the instalments, the one that was last played or marked. Of those marked together, the last.
    private func latest(in viewings: [Int: Viewing]) -> (index: Int, viewing: Viewing)? {
        instalments.enumerated().compactMap { index, instalment in viewings[instalment.file].map { (index, $0) } }
            .max { ($0.viewing.seen, $0.index) < ($1.viewing.seen, $1.index) }
    }

    /// The instalment that was left unfinished, or else the next. A series passes over what has been watched, but a book
    /// that is heard again does not. Nil before the first and after the last.
    func place(in viewings: [Int: Viewing]) -> Place? {
        guard let (index, viewing) = latest(in: viewings) else { return nil }
        if let position = viewing.position { return Place(index: index, position: position) }
        guard let next = following(index).first(where: { isBook || viewings[$0.file]?.isWatched != true }) else {
            return nil
        }
        return instalments.firstIndex(of: next).map { Place(index: $0, position: viewings[next.file]?.position) }
    }

    /// The tracks that were last chosen for any instalment. One that was only marked has none.
    func choices(in viewings: [Int: Viewing]) -> TrackChoices {
        latest(in: viewings.filter { $0.value.choices != TrackChoices() })?.viewing.choices ?? TrackChoices()
    }

    /// Both in seconds of the whole.
    func progress(at place: Place) -> (position: Double, duration: Double) {
        let lengths = instalments.map { $0.duration ?? 0 }
        return (lengths[..<place.index].reduce(place.position ?? 0, +), lengths.reduce(0, +))
    }
}
