import HearthNet
import Hub
import MediaLibrary

extension API {
    static let server: [any AnyOperation] = [showMedia, shareFolder, unshareFolder, rescanMedia] + playlists

    package struct MediaStatus: Message {
        /// The id of the device that is this hub's own library.
        package let library: String?
        package let folders: [String]
        /// The event `scan` carries each change of this.
        package let scan: ScanStatus
        package let totals: LibraryTotals
    }

    package struct SharedFolder: Message {
        package var path: String

        package init(path: String) { self.path = path }
    }

    package static let showMedia = Operation<Nothing, MediaStatus>(
        "GET /media", "The shared folders, what they hold, and the scan's progress"
    ) { _, call in
        try await MediaStatus(of: call.hub.server)
    }

    package static let shareFolder = Operation<SharedFolder, MediaStatus>(
        "POST /media/folders", "Share a folder", access: .commandLine
    ) { input, call in
        try call.hub.server.library.share(input.path)
        return try await MediaStatus(of: call.hub.server)
    }

    package static let unshareFolder = Operation<SharedFolder, MediaStatus>(
        "DELETE /media/folders", "Stop sharing a folder", access: .commandLine
    ) { input, call in
        try call.hub.server.library.unshare(input.path)
        return try await MediaStatus(of: call.hub.server)
    }

    package static let rescanMedia = Operation<Nothing, MediaStatus>(
        "POST /media/rescan", "Look at every shared file again"
    ) { _, call in
        try call.hub.server.library.rescan()
        return try await MediaStatus(of: call.hub.server)
    }
}

extension API.MediaStatus {
    fileprivate init(of server: ServerArea) async throws {
        // The status comes first, so that the totals of a scan that is said to be over are complete.
        let scan = server.scanStatus
        self.init(
            library: server.deviceID, folders: try server.library.settings.folders(), scan: scan,
            totals: try await server.library.totals())
    }
}
