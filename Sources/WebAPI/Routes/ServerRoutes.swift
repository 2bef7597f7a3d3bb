import Hub
import HubLocal

extension API {
    static let server: [any AnyOperation] =
        [showMedia, shareFolder, unshareFolder, rescanMedia, showTagEncodings, setTagEncoding] + playlists

    package struct SharedFolder: Message {
        package var path: String

        package init(path: String) { self.path = path }
    }

    package struct Sharing: Message {
        package var path: String
        /// That of its old ID3 tags, such as `windows-1251`.
        package var tagEncoding: String?

        package init(path: String, tagEncoding: String?) {
            self.path = path
            self.tagEncoding = tagEncoding
        }
    }

    struct TagEncoding: Message {
        /// A folder that is shared.
        var path: String
        var tagEncoding: String
    }

    package static let showMedia = Operation<Nothing, MediaStatus>(
        "GET /media", "The shared folders, what they hold, and the scan's progress"
    ) { _, call in
        try await call.hub.server.status()
    }

    package static let shareFolder = Operation<Sharing, MediaStatus>(
        "POST /media/folders", "Share a folder", access: .commandLine
    ) { input, call in
        try await call.hub.server.share(input.path, tagEncoding: input.tagEncoding)
        return try await call.hub.server.status()
    }

    package static let unshareFolder = Operation<SharedFolder, MediaStatus>(
        "DELETE /media/folders", "Stop sharing a folder", access: .commandLine
    ) { input, call in
        try await call.hub.server.unshare(input.path)
        return try await call.hub.server.status()
    }

    package static let showTagEncodings = Operation<Nothing, [String: String]>(
        "GET /media/tag-encodings", "The encoding of old ID3 tags, for each shared folder that names one"
    ) { _, call in
        try call.hub.server.tagEncodings()
    }

    static let setTagEncoding = Operation<TagEncoding, MediaStatus>(
        "PUT /media/tag-encodings", "Name the encoding of a shared folder's old ID3 tags"
    ) { input, call in
        try await call.hub.server.setTagEncoding(input.tagEncoding, of: input.path)
        return try await call.hub.server.status()
    }

    package static let rescanMedia = Operation<Nothing, MediaStatus>(
        "POST /media/rescan", "Look at every shared file again"
    ) { _, call in
        try call.hub.server.rescan()
        return try await call.hub.server.status()
    }
}
