import HearthBase
import HubCore
import Synchronization
import UPnPKit

/// A UPnP media server.
final class ServerBrowser: MediaBrowser {
    private static let pollInterval = Duration.seconds(5)

    let record: FacetRecord
    private let client: DirectoryClient
    private let inbox: EventInbox
    private let version = Mutex<String?>(nil)

    init?(_ device: DeviceDescription, record: FacetRecord, inbox: EventInbox) {
        guard let service = RemoteService(ContentDirectory.self, of: device) else { return nil }
        self.record = record
        client = DirectoryClient(service)
        self.inbox = inbox
    }

    func node(_ id: String) async throws -> LibraryNode { LibraryNode(try await client.object(id)) }

    func children(of id: String, from start: Int, limit: Int) async throws -> LibraryNode.Page {
        var nodes: [LibraryNode] = []
        let page = try await client.children(of: id, from: start, limit: limit) { nodes += $0.map(LibraryNode.init) }
        return LibraryNode.Page(nodes, total: page.total)
    }

    func search(_ text: String, from start: Int, limit: Int) async throws -> LibraryNode.Page {
        guard let page = try await client.search(text, from: start, limit: limit) else {
            throw Failure(.unsupported, "It cannot search.")
        }
        return LibraryNode.Page(page.objects.map(LibraryNode.init), total: page.total)
    }

    func follow(isWatched: @Sendable () -> Bool, changed: @escaping @Sendable () -> Void) async {
        let subscription = Subscription(to: client.service)
        async let events: Void = subscription.run(inbox: inbox) { if self.isNews($0["SystemUpdateID"]) { changed() } }
        _ = isNews(await attempt("Asking a library", client.version))
        // Also while events arrive: MiniDLNA notices its own changes only when someone calls it.
        while await nap(for: Self.pollInterval) {
            if isWatched(), isNews(await attempt("Asking a library", client.version)) { changed() }
        }
        await events
    }

    private func isNews(_ latest: String?) -> Bool {
        guard let latest, let known = version.withLock({ exchange(&$0, with: latest) }) else { return false }
        return known != latest
    }
}
