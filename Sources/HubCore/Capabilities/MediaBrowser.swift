import UPnPKit

/// The capability to offer a tree of media. The root's id is `0`.
package protocol MediaBrowser: Sendable {
    func object(_ id: String) async throws -> DIDLObject
    func children(of id: String, from start: Int, limit: Int) async throws -> DirectoryClient.Page
    /// Nil if it cannot search, and the hub looks through it instead.
    func search(_ text: String, from start: Int, limit: Int) async throws -> DirectoryClient.Page?
    /// Calls `changed` whenever its contents change, until cancelled. It polls only while `isWatched`.
    func follow(isWatched: @Sendable () -> Bool, changed: @escaping @Sendable () -> Void) async
}
