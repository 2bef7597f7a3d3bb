import Hub
import HubLocal
import MediaModel

extension API {
    static let server: [any AnyOperation] =
        [
            showMedia, shareFolder, unshareFolder, rescanMedia, showTagEncodings, setTagEncoding, allowRoot,
            disallowRoot, showFolderChoices, chooseFolder, unchooseFolder,
        ] + playlists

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

    struct InFolder: Message {
        /// Left out, the roots are listed.
        var path: String?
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

    package static let allowRoot = Operation<SharedFolder, MediaStatus>(
        "POST /media/roots", "Let browsers choose what is shared beneath a folder", access: .commandLine
    ) { input, call in
        try await call.hub.server.setRoot(input.path, isAllowed: true)
        return try await call.hub.server.status()
    }

    package static let disallowRoot = Operation<SharedFolder, MediaStatus>(
        "DELETE /media/roots", "No longer let browsers choose beneath a folder", access: .commandLine
    ) { input, call in
        try await call.hub.server.setRoot(input.path, isAllowed: false)
        return try await call.hub.server.status()
    }

    static let showFolderChoices = Operation<InFolder, FolderChoices>(
        "GET /media/choices", "List the roots that the owner allowed, or the folders in one beneath them"
    ) { input, call in
        try await call.hub.server.choices(in: input.path)
    }

    static let chooseFolder = Operation<SharedFolder, MediaStatus>(
        "POST /media/choices", "Share a folder beneath an allowed root"
    ) { input, call in
        try await call.hub.server.choose(input.path, isShared: true)
        return try await call.hub.server.status()
    }

    static let unchooseFolder = Operation<SharedFolder, MediaStatus>(
        "DELETE /media/choices", "Stop sharing a folder beneath an allowed root"
    ) { input, call in
        try await call.hub.server.choose(input.path, isShared: false)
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
