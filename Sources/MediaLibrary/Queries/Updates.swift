import Glibc
import HearthBase
import Synchronization

/// One change to what the library lists.
package struct LibraryUpdate: Sendable {
    /// Differs after every change.
    package let id: UInt32
    /// The containers whose children may have changed, besides the fixed views.
    package let containers: [ObjectID]

    package var isOfSavedPlaylist: Bool { if case .savedPlaylist = containers.first { true } else { false } }
}

/// Counts changes and tells those who listen.
final class Updates: Sendable {
    let cache = ListingCache()
    let broadcast = Broadcast<LibraryUpdate>()
    /// It starts from the time, so that no client takes a number from before a restart for the present one.
    private let counter = Atomic(UInt32(truncatingIfNeeded: time(nil)))

    var id: UInt32 { counter.load(ordering: .acquiring) }

    func announce(_ containers: [ObjectID]) {
        cache.clear()
        broadcast.send(LibraryUpdate(id: counter.wrappingAdd(1, ordering: .releasing).newValue, containers: containers))
    }
}
