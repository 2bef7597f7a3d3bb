import HearthBase
import MediaModel

extension HubQueue {
    /// Reads the saved queue, the first time and whenever another process has changed it.
    func refresh() async throws {
        guard let (saved, items, revision) = try await store.load(playerID, unlessAt: stored.revision) else { return }
        state = saved
        entries = items
        if stored.revision == 0 { watch?.noteAbsence() }
        stored = (progress: saved.progress, revision: revision, at: now())
        isNextStale = true
        version += 1
    }

    /// Makes a change, saves it, and only then has the player follow. If any of that fails, the queue is as it was.
    ///
    /// - Parameters:
    ///   - items: Those that `edit` adds to the order.
    ///   - dropped: The entries that it takes out.
    func change(
        adding items: [MediaItem] = [], dropping dropped: [Int] = [], _ edit: (inout QueueState) throws -> Void,
        then act: () async throws -> Void = {}
    ) async throws {
        let before = state
        let added = state.queue.upcomingIDs(items.count)
        var isSaved = false
        do {
            try await store.saveEntries(items, from: added.lowerBound, of: playerID)
            for (id, item) in zip(added, items) { entries[id] = item }
            try edit(&state)
            try save()
            isSaved = true
            try await act()
        } catch {
            state = before
            if isSaved { state.queue.noteUnsaved() }
            await drop(Array(added), fromStore: !isSaved || checkpoint())
            throw error
        }
        isNextStale = true
        version += 1
        await drop(dropped, fromStore: true)
    }

    /// - Parameter fromStore: False while the saved order still names them.
    func drop(_ ids: [Int], fromStore: Bool) async {
        for id in ids { entries[id] = nil }
        if fromStore { await store.removeEntries(ids, of: playerID) }
    }

    /// Saves how far the playing has come, and returns whether it could. A full disk must not stop the music, so a
    /// failure is only told, once.
    @discardableResult
    func checkpoint() -> Bool {
        noteProgress()
        do {
            try save()
            couldSave = true
        } catch {
            if exchange(&couldSave, with: false) {
                Log.complain("A queue's progress is not being saved: \(Failure(error))")
            }
        }
        return couldSave
    }

    private func save() throws {
        let revision = try store.save(state, over: stored.revision, for: playerID)
        state.queue.noteSaved()
        stored = (progress: state.progress, revision: revision, at: now())
    }
}
