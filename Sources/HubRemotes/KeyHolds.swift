import HearthBase
import HubCore
import Synchronization

/// Keys that browsers hold down. Each must be renewed, so one whose browser has vanished comes up by itself.
package final class KeyHolds: Sendable {
    /// Long enough to survive a late renewal on Wi-Fi, and short enough not to run the volume to its end.
    package static let lease = Duration.milliseconds(1500)
    private static let limit = 16

    private struct Hold {
        var expiry = ContinuousClock.now + KeyHolds.lease
        var task: Task<Void, Never>?
    }

    private let tasks: TaskPool
    private let holds = Mutex<[String: Hold]>([:])

    init(tasks: TaskPool) { self.tasks = tasks }

    /// Returns the hold's id once the key is down.
    func begin(_ key: String, on remote: any KeyPad) async throws -> String {
        let id = [UInt8].random(count: 8).hex
        let isDown = Promise<Void>()
        try holds.withLock { holds in
            guard holds.count < Self.limit else {
                throw Failure(.limit, "At most \(Self.limit) keys can be held at once.")
            }
            holds[id] = Hold(task: tasks.spawn { await self.keep(key, on: remote, id: id, isDown: isDown) })
        }
        try await isDown.value
        return id
    }

    package func renew(_ id: String) throws {
        guard holds.withLock({ $0[id]?.expiry = .now + Self.lease }) != nil else {
            throw Failure(.notFound, "That key is no longer held.", hint: "Press it again.")
        }
    }

    /// Returns once the key is up. A hold that has ended already is no error.
    package func end(_ id: String) async {
        let task = holds.withLock { $0[id]?.task }
        task?.cancel()
        await task?.value
    }

    private func keep(_ key: String, on remote: any KeyPad, id: String, isDown: Promise<Void>) async {
        defer { holds.withLock { $0[id] = nil } }
        do {
            try await remote.hold(key) {
                try renew(id)
                isDown.succeed(())
                while let expiry = holds.withLock({ $0[id]?.expiry }), expiry > .now {
                    try await Task.sleep(until: expiry)
                }
            }
        } catch {
            isDown.fail(error)
        }
    }
}
