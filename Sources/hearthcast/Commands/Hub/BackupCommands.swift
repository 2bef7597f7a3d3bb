import FoundationEssentials
import Glibc
import HearthBase
import Hub
import HubCore
import WebAPI

extension Command {
    private struct WrittenBackup: Encodable {
        let file: String
        let hub: String
        let created: Date
    }

    static let backup = Command(
        "backup", "FILE", summary: "Save the devices, pairings, playlists and settings in one file",
        examples: ["backup ~/home.backup"]
    ) { invocation in
        let path = invocation.arguments[0]
        let state = invocation.hubOptions.core.folders.state
        let hub = try await invocation.client {
            guard access("\(state)/\(Core.storeFile)", F_OK) == 0 else {
                throw Failure(
                    .notFound, "No hub is running, and nothing is saved in \(state).",
                    hint: "If you use the system service, start it first.")
            }
        }
        let backup = try await hub.call(API.backUp, Nothing())
        try await offload { try backup.write(to: path) }
        try invocation.show(
            WrittenBackup(file: path, hub: backup.hub, created: backup.created),
            or: ["Saved \(backup.hub) in \(path). Keep it private: it holds the home's keys."])
    }

    static let restore = Command(
        "restore", "FILE", summary: "Replace what this hub has saved with a backup; a running hub starts again",
        examples: ["restore ~/home.backup"]
    ) { invocation in
        let backup = try await offload { try Backup.read(from: invocation.arguments[0]) }
        let outcome =
            if let hub = await invocation.runningHub() {
                try await restore(backup, through: hub)
            } else {
                try await offload { try restore(backup, into: invocation.hubOptions.core.folders) }
            }
        var lines = ["Restored \(outcome.hub) as it was at \(outcome.created.formatted(.iso8601))."]
        if let folder = outcome.formerState { lines.append("What was here before is kept in \(folder).") }
        lines += outcome.missingFolders.map { "The shared folder \($0) is not on this machine yet." }
        try invocation.show(outcome, or: lines)
    }

    private static func restore(_ backup: Backup, into folders: Folders) throws -> Restoration.Outcome {
        var folder = stat()
        if stat(folders.state, &folder) == 0, folder.st_uid != geteuid() {
            throw Failure(
                .forbidden, "\(folders.state) belongs to another user, who could not read what you restore.",
                hint: "Run this as that user, for the system service with `sudo -u hearthcast`.")
        }
        return try Restoration(folders).restore(backup)
    }

    /// Returns once the hub is running again.
    private static func restore(_ backup: Backup, through hub: HubClient) async throws -> Restoration.Outcome {
        let former = try await hub.call(API.identifyRun, Nothing())
        let outcome = Promise<Restoration.Outcome>()
        do {
            try await hub.follow(API.restore, backup) { outcome.succeed($0) }
        } catch {
            // After the outcome, this is only the hub stopping, and does not count.
            outcome.fail(error)
        }
        let restored = try await outcome.value
        try await withDeadline(.seconds(60), waitingFor: "The backup is in place, but the hub") {
            // A failure means that it is between its two runs.
            while (try? await hub.call(API.identifyRun, Nothing())) ?? former == former {
                try await Task.sleep(for: .milliseconds(50))
            }
        }
        return restored
    }
}
