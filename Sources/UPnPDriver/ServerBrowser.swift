import HearthNet
import Synchronization
import UPnPKit

/// A UPnP media server.
final class ServerBrowser: Facet, MediaBrowser {
    private static let pollInterval = Duration.seconds(5)

    let record: FacetRecord
    private let client: DirectoryClient
    private let inbox: EventInbox
    private let version = Mutex<String?>(nil)

    init?(_ device: DeviceDescription, record: FacetRecord, inbox: EventInbox) {
        guard let service = RemoteService(ContentDirectory.self, of: device) else { return nil }
        (self.record, client, self.inbox) = (record, DirectoryClient(service), inbox)
    }

    func object(_ id: String) async throws -> DIDLObject { try await client.object(id) }

    func children(of id: String, from start: Int, limit: Int) async throws -> DirectoryClient.Page {
        try await client.children(of: id, from: start, limit: limit)
    }

    func search(_ text: String, from start: Int, limit: Int) async throws -> DirectoryClient.Page? {
        try await client.search(text, from: start, limit: limit)
    }

    func follow(isWatched: @Sendable () -> Bool, changed: @escaping @Sendable () -> Void) async {
        let subscription = Subscription(to: client.service)
        async let events: Void = subscription.run(inbox: inbox) { if self.isNews($0["SystemUpdateID"]) { changed() } }
        _ = isNews(try? await client.version())
        // Also while events arrive: MiniDLNA notices its own changes only when someone calls it.
        while (try? await Task.sleep(for: Self.pollInterval)) != nil {
            if isWatched(), isNews(try? await client.version()) { changed() }
        }
        await events
    }

    private func isNews(_ latest: String?) -> Bool {
        guard let latest, let known = version.withLock({ exchange(&$0, with: latest) }) else { return false }
        return known != latest
    }
}
