import FoundationEssentials

/// Where the hub keeps things. Neither folder need exist yet.
package struct Folders: Sendable {
    /// What the user would miss: devices, queues, playlists, paired browsers.
    package let state: String
    /// What can be made again: the index, thumbnails, icons, uploads.
    package let cache: String

    /// The XDG folders, or everything under `root` if `--state-dir` gave one.
    package init(root: String? = nil, environment: [String: String] = ProcessInfo.processInfo.environment) {
        func xdg(_ variable: String, otherwise fallback: String) -> String {
            let home = environment["HOME"] ?? FileManager.default.homeDirectoryForCurrentUser.path
            return (environment[variable].flatMap { $0.hasPrefix("/") ? $0 : nil } ?? "\(home)/\(fallback)")
                + "/hearthcast"
        }
        let root = root.map { $0.hasPrefix("/") ? $0 : "\(FileManager.default.currentDirectoryPath)/\($0)" }
        state = root ?? xdg("XDG_STATE_HOME", otherwise: ".local/state")
        cache = root.map { $0 + "/cache" } ?? xdg("XDG_CACHE_HOME", otherwise: ".cache")
    }
}
