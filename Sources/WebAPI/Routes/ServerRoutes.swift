import Hub
import HubLocal

extension API {
    static let server: [any AnyOperation] = [showMedia, shareFolder, unshareFolder, rescanMedia] + playlists

    package struct SharedFolder: Message {
        package var path: String

        package init(path: String) { self.path = path }
    }

    package static let showMedia = Operation<Nothing, MediaStatus>(
        "GET /media", "The shared folders, what they hold, and the scan's progress"
    ) { _, call in
        try await call.hub.server.status()
    }

    package static let shareFolder = Operation<SharedFolder, MediaStatus>(
        "POST /media/folders", "Share a folder", access: .commandLine
    ) { input, call in
        try await call.hub.server.share(input.path)
        return try await call.hub.server.status()
    }

    package static let unshareFolder = Operation<SharedFolder, MediaStatus>(
        "DELETE /media/folders", "Stop sharing a folder", access: .commandLine
    ) { input, call in
        try await call.hub.server.unshare(input.path)
        return try await call.hub.server.status()
    }

    package static let rescanMedia = Operation<Nothing, MediaStatus>(
        "POST /media/rescan", "Look at every shared file again"
    ) { _, call in
        try call.hub.server.rescan()
        return try await call.hub.server.status()
    }
}
