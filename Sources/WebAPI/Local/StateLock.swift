import FoundationEssentials
import Glibc
import HearthBase
import HearthNet
import HubCore

/// Keeps a second hub from a state folder. It is taken before anything there is opened, so a refusal changes nothing.
package struct StateLock: Sendable {
    private let file: Descriptor

    init(_ folders: Folders) throws {
        // A folder that cannot be made or written is reported, in better words, by opening the state.
        try? FileManager.default.createDirectory(
            atPath: folders.state, withIntermediateDirectories: true, attributes: [.posixPermissions: 0o700])
        let number = open(folders.state + "/hub.lock", O_RDWR | O_CREAT | O_CLOEXEC, 0o600)
        let isTaken = flock(number, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK
        file = Descriptor(taking: number)
        guard isTaken else { return }
        throw Failure(
            .conflict, "Another hub is using \(folders.state).", hint: "Stop it, or give this one its own --state-dir.")
    }

    /// The end of the process would not do: a thread that is stuck on a disk keeps all its files open.
    package func release() { file.close() }
}
