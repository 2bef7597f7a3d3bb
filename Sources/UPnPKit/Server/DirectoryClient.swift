import HearthBase
import HearthNet

/// Browses and searches a ContentDirectory service.
package struct DirectoryClient: Sendable {
    package struct Page: Sendable {
        package var objects: [DIDLObject]
        /// How many there are in all. Nil if the server does not know.
        package var total: Int?
        /// How many the server sent, readable or not: the distance to the next page.
        package var returned: Int
        package var updateID: String?

        package init(reply: SOAPArguments, location: WebAddress?) throws(Failure) {
            do {
                objects = try DIDL.parse(reply["Result"] ?? "").map { $0.resolvingAddresses(against: location) }
            } catch {
                throw Failure(.refused, "Its list is \(error).")
            }
            returned =
                reply.int("NumberReturned").flatMap { $0 > 0 ? $0 : nil } ?? objects.count
            // By the standard, a total of 0 beside some results means "unknown".
            total = reply.int("TotalMatches").flatMap { [returned] in $0 >= returned ? $0 : nil
            }
            updateID = reply["UpdateID"]
        }

    }

    package static let root = "0"
    /// Small enough for slow servers to answer in time.
    private static let pageSize = 500

    package let service: RemoteService

    package init(_ service: RemoteService) { self.service = service }

    package func object(_ id: String) async throws -> DIDLObject {
        let reply = try await service.call(ContentDirectory.browse, id, "BrowseMetadata", "*", 0, 0, "")
        guard let object = try await page(reply).objects.first else {
            throw UPnPFault(701).explained(service: service.endpoint.type, action: "Browse")
        }
        return object
    }

    /// Up to `limit` children from place `start`, in as many requests as the server needs.
    ///
    /// - Parameter take: Gets the objects as they come, in place of the page, so that a long list is not held twice.
    package func children(of id: String, from start: Int = 0, limit: Int, take: (([DIDLObject]) -> Void)? = nil)
        async throws -> Page
    {
        try await gather(from: start, limit: limit, take: take) { start, count in
            try await service.call(ContentDirectory.browse, id, "BrowseDirectChildren", "*", start, count, "")
        }
    }

    /// What has `text` in its title, artist or album. Nil if the server cannot search.
    package func search(_ text: String, from start: Int = 0, limit: Int) async throws -> Page? {
        let fields = try await unlessRefused { try await service.call(ContentDirectory.getSearchCapabilities) }
        func matches(of text: String, from start: Int, limit: Int) async throws -> Page? {
            guard let criteria = Self.criteria(for: text, capabilities: fields?["SearchCaps"] ?? "") else { return nil }
            return try await unlessRefused {
                try await gather(from: start, limit: limit) { start, count in
                    try await service.call(ContentDirectory.search, Self.root, criteria, "*", start, count, "")
                }
            }
        }
        let found = try await matches(of: text, from: start, limit: limit)

        // Gerbera wants all the words in one field. So it is asked for the longest, and the rest are checked here.
        let words = text.split(whereSeparator: \.isWhitespace).map(String.init)
        guard found?.total == 0, words.count > 1, let longest = words.max(by: { $0.count < $1.count }),
            var page = try await matches(of: longest, from: 0, limit: Self.pageSize)
        else { return found }
        let fitting = page.objects.filter { object in
            let names = ([object.title, object.album ?? ""] + object.artists.map(\.name)).joined(separator: " ")
            return words.allSatisfy { names.lowercased().firstRange(of: $0.lowercased()) != nil }
        }
        page.objects = Array(fitting.dropFirst(start).prefix(limit))
        page.returned = page.objects.count
        page.total = fitting.count
        return page
    }

    /// A value that changes whenever anything on the server does.
    package func version() async throws -> String? { try await service.call(ContentDirectory.getSystemUpdateID)["Id"] }

    /// Every word must be in some field. Only the fields that the server lists are asked for.
    static func criteria(for text: String, capabilities: String) -> String? {
        let offered = capabilities.split(separator: ",").map(\.trimmed)
        let fields = ["dc:title", "upnp:artist", "upnp:album"].filter { offered.contains($0) || offered.contains("*") }
        guard !fields.isEmpty else { return nil }
        return text.split(whereSeparator: \.isWhitespace).prefix(8).map { word in
            let quoted = word.unicodeScalars.map { $0 == "\\" || $0 == "\"" ? "\\\($0)" : String($0) }.joined()
            return "(" + fields.map { "\($0) contains \"\(quoted)\"" }.joined(separator: " or ") + ")"
        }.joined(separator: " and ").nonEmpty
    }

    /// Servers cap their pages, so it advances by what came and not by what was asked for.
    private func gather(
        from start: Int, limit: Int, take: (([DIDLObject]) -> Void)? = nil,
        request: (_ start: Int, _ count: Int) async throws -> SOAPArguments
    ) async throws -> Page {
        var last = try await page(request(start, min(limit, Self.pageSize)))
        var all = last
        var count = 0
        var listing = Budget.Listing()
        all.objects = []
        func keep(_ objects: [DIDLObject]) throws {
            let wanted = Array(objects.prefix(limit - count))
            count += wanted.count
            try listing.add(wanted.lazy.flatMap(\.texts))
            if let take { take(wanted) } else { all.objects += wanted }
        }
        try keep(last.objects)
        var serverHasMore: Bool { last.returned > 0 && start + all.returned < (last.total ?? .max) }
        while max(all.returned, count) < limit, serverHasMore {
            let next = try await page(request(start + all.returned, min(limit - all.returned, Self.pageSize)))
            // A server that ignores the starting place would send its first page for ever.
            guard next.objects != last.objects else { break }
            last = next
            try keep(next.objects)
            all.returned += next.returned
        }
        all.total = all.returned < limit && all.returned > 0 ? start + all.returned : last.total ?? all.total
        all.returned = min(all.returned, limit)
        return all
    }

    private func page(_ reply: SOAPArguments) async throws -> Page {
        try await computing(size: reply["Result"]?.utf8.count ?? 0) {
            try Page(reply: reply, location: WebAddress(service.endpoint.controlURL))
        }
    }
}
