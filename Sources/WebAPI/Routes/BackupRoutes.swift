import HearthBase
import Hub
import HubCore

extension API {
    static let backups: [any AnyOperation] = [backUp, restore, identifyRun]

    package static let backUp = Operation<Nothing, Backup>(
        "GET /backup", "Copy the saved state", access: .commandLine
    ) { _, call in
        try await offload { try Backup.taken(of: call.hub.core) }
    }

    /// A feed of one item, so that the answer is on its way before the hub stops.
    package static let restore = Feed<Backup, Restoration.Outcome>(
        "PUT /backup", "Start again with the state of a backup", access: .commandLine
    ) { backup, call, emit in
        let outcome = try await offload { try Restoration(call.hub.core.options.folders).prepare(backup) }
        // Also if the command has gone, or the backup would take effect at some later start.
        defer { call.restart.succeed(()) }
        try await emit(outcome)
    }

    private static let runID = [UInt8].random(count: 8).hex

    package static let identifyRun = Operation<Nothing, String>(
        "GET /run", "Give an id that changes when the hub starts again", access: .commandLine
    ) { _, _ in runID }
}
