import HearthBase
import HubCore
import WebAPI

extension CommandGroup {
    static let playback = CommandGroup(
        title: "Playing",
        commands: [.play] + Command.transport + [.seek, .status] + Command.tracks + Command.loudness + Command.queue + [
            .move
        ]
            + Command.radio + [.browse, .search] + Command.rooms + [.inspect, .callAction])
}

extension Invocation {
    /// Prints a player's status in one line.
    func show(_ status: PlayerStatus) throws { try show(status, or: [status.headline]) }

    /// Prints the status after a command. With no hub running, it then stays for as long as the player gets its media
    /// or its next track from this process.
    func showAndAttend(_ status: PlayerStatus) async throws {
        try show(status)
        guard try await !hasHub() else {
            // A lone command has logged it already.
            if let problem = status.problem, status.state != .stopped { Log.note(problem) }
            return
        }
        try await attend(to: status.device, shownTitle: status.title)
    }

    func attend(to device: String?, shownTitle: String? = nil) async throws {
        guard try await !hasHub() else { return }
        try await follow(API.stayWhileNeeded, OnDevice(device)) { latest in
            Log.note(
                latest.title == shownTitle ? "No hub is running, so this serves it. Ctrl-C stops." : latest.headline)
        }
    }
}

extension PlayerStatus {
    /// Such as `Kitchen: playing "Blue" by Joni Mitchell (0:42 of 3:05)`.
    var headline: String {
        let name = title.map { " \"\($0)\"" + (artist.map { " by \($0)" } ?? "") } ?? uri.map { " \($0)" } ?? ""
        let times = state == .stopped ? [] : [position, duration].compactMap { $0.map(clockTime) }
        return "\(deviceName): \(state.rawValue)\(name)"
            + (times.isEmpty ? "" : " (\(times.joined(separator: " of ")))")
    }
}
