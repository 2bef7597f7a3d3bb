import HearthBase
import HubCore
import MediaModel

/// A stretch of a player's queue.
package struct QueuePage: Codable, Sendable {
    package let total: Int
    /// The place of the first of `entries`, from 0.
    package let start: Int
    /// The place of the entry that is playing.
    package let current: Int?
    package let version: String?
    package let entries: [QueueEntry]
}

/// A change to a queue. Places count from 0.
package enum QueueEdit: Sendable {
    case remove([Int])
    case move(Int, to: Int)
    case jump(Int)
    case clear
}

extension Playback {
    package func queue(_ wanted: String?, from start: Int, limit: Int) async throws -> QueuePage {
        try await using(wanted) { session, _ in
            let status = try await session.status()
            let queue = await session.queue
            let items = try await queue.items(at: start..<start + limit)
            return QueuePage(
                total: try await queue.count(), start: start, current: status.queueIndex, version: status.queueVersion,
                entries: items.map { QueueEntry($0.track, picture: artwork.path) })
        }
    }

    /// - Parameter version: The queue as the caller saw it. If it has changed since, places mean other entries.
    package func edit(_ wanted: String?, _ change: QueueEdit, version: String?) async throws -> PlayerStatus {
        do { return try await editOnPlayer(wanted, change, version: version) } catch let failure as Failure
            where failure.isAboutConnection || failure.kind == .notFound
        {
            guard case .clear = change, let status = try await clearQueue(ofAbsent: wanted) else { throw failure }
            return status
        }
    }

    private func editOnPlayer(_ wanted: String?, _ change: QueueEdit, version: String?) async throws -> PlayerStatus {
        try await commanding(wanted) { session, _ in
            try await edit(session) { queue, report in
                if let version, version != report.queueVersion { throw Failure.queueChanged }
                func check(_ places: [Int]) async throws {
                    let count = try await queue.count()
                    guard !places.allSatisfy((0..<count).contains) else { return }
                    throw Failure(
                        .notFound, "Its queue has no such place: it has \(count) entries.",
                        hint: "`hearthcast queue` lists them.")
                }
                switch change {
                case .remove(let places):
                    try await check(places)
                    try await undoably(.remove, in: session, places: places) { try await queue.remove(at: Set(places)) }
                case .move(let place, let destination):
                    try await check([place, destination])
                    if place != destination { try await queue.move(from: place, to: destination) }
                case .jump(let place):
                    try await check([place])
                    try await queue.jump(to: place, from: nil)
                case .clear:
                    try await undoably(.clear, in: session) { try await queue.clear() }
                }
            }
        }
    }

    /// Changes the settings that are given.
    package func setMode(_ wanted: String?, shuffle: Bool?, repeats: RepeatMode?, gapless: Bool?) async throws
        -> PlayerStatus
    {
        try await commanding(wanted) { session, device in
            if gapless == true { try device.check(.gapless) }
            return try await session.perform { queue, report in
                if queue is HubQueue {
                    return try await session.hubQueue.configure(isGapless: gapless, shuffle: shuffle, repeats: repeats)
                }
                if let gapless { try await session.hubQueue.configure(isGapless: gapless) }
                guard shuffle != nil || repeats != nil else { return }
                let mode = report.mode ?? PlayMode()
                try await queue.setMode(PlayMode(shuffle: shuffle ?? mode.shuffle, repeats: repeats ?? mode.repeats))
            }
        }
    }

    /// What of a player's queue can go into a playlist. Files from outside the shared folders go in by their paths, so
    /// only for someone who may name files.
    package func savableItems(_ wanted: String?, for namer: Provenance) async throws -> [MediaItem] {
        try await using(wanted) { session, _ in
            _ = try await session.status()
            let items = try await session.queue.items().filter {
                $0.isFetchable && ($0.ref.path == nil || namer.mayNameFiles)
            }
            guard !items.isEmpty else {
                throw Failure(.conflict, "Its queue holds nothing that can be saved.", hint: Failure.nothingQueued.hint)
            }
            return items
        }
    }
}
