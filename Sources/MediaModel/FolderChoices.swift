/// What a browser sees of one folder when it chooses what to share.
package struct FolderChoices: Codable, Equatable, Sendable {
    /// Nil for the list of roots.
    package let path: String?
    /// Nil for a root.
    package let parent: String?
    /// The paths of the folders in it.
    package let folders: [String]

    package init(path: String?, parent: String?, folders: [String]) {
        self.path = path
        self.parent = parent
        self.folders = folders
    }
}
