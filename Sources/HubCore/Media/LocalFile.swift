import HearthBase

/// A file on this machine that the command line has shown it may read.
package struct LocalFile: Sendable {
    package let path: String
    /// The command line's own descriptor, kept only when the hub cannot open the file by its path.
    package let handedOver: OpenFile?

    /// For a file of the hub's own, such as an upload.
    package init(path: String) {
        self.path = path
        handedOver = nil
    }

    package init(path: String, openedByCaller file: OpenFile) async {
        self.path = path
        // A failure is the very case in which the descriptor is needed.
        handedOver = (try? await OpenFile.opening(path))?.isSameFile(as: file) == true ? nil : file
    }

    package func open() async throws -> OpenFile {
        guard let handedOver else { return try await OpenFile.opening(path) }
        return handedOver
    }
}
