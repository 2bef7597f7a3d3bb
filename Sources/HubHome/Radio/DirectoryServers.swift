import HearthBase
import HearthNet
import Synchronization

/// Asks Radio Browser: one of its servers at random, and the next when that fails.
final class DirectoryServers: Sendable {
    static let offline = Failure(
        .unreachable, "The radio directory cannot be reached.",
        hint: "It needs the internet. Saved stations play without the directory.")
    private static let domain = ".radio-browser.info"
    private static let mostTried = 3

    private let find: @Sendable () async throws -> [String]
    /// Their origins, the one to ask first.
    private let known = Mutex<[String]>([])

    /// - Parameter find: Gives the servers' origins.
    init(find: @escaping @Sendable () async throws -> [String]) { self.find = find }

    convenience init(mirror: String?) {
        self.init {
            if let mirror { return [mirror.replacing(#//+$/#, with: "")] }
            return Self.origins(in: try await Self.fetch("https://all.api\(Self.domain)/json/servers"))
        }
    }

    /// The list names each server once for each of its addresses.
    static func origins(in list: JSON) -> [String] {
        let names = list.items.compactMap { $0["name"]?.string?.lowercased() }.filter { name in
            name.hasSuffix(domain) && name.wholeMatch(of: #/[a-z0-9.-]+/#) != nil
        }
        return Set(names).shuffled().map { "https://" + $0 }
    }

    /// - Parameter path: With its query, from `/json/`.
    func list(_ path: String) async throws -> [JSON] {
        try await ask(path) { if case .array = $0 { true } else { false } }.items
    }

    func ask(_ path: String, isAnswer: (JSON) -> Bool = { _ in true }) async throws -> JSON {
        var origins = known.withLock { $0 }
        if origins.isEmpty { origins = await attempt("Finding the radio directory", find) ?? [] }
        for (place, origin) in origins.prefix(Self.mostTried).enumerated() {
            guard let reply = await attempt("Asking \(origin)", { try await Self.fetch(origin + path) }),
                isAnswer(reply)
            else {
                continue
            }
            known.withLock { [origins] in $0 = Array(origins[place...] + origins[..<place]) }
            return reply
        }
        try Task.checkCancellation()
        known.withLock { $0 = [] }
        throw Self.offline
    }

    private static func fetch(_ url: String) async throws -> JSON {
        var call = HTTPCall("GET", url, headers: ["Accept": "application/json"], timeout: .seconds(8))
        call.sizeLimit = Limits.attachmentBytes
        if WebAddress(url)?.isLoopback != true { call.allowsAddress = { !$0.isLoopback } }
        let reply = try await call.send()
        guard reply.isSuccess else { throw Failure(.refused, "It answered with HTTP status \(reply.status).") }
        return try await computing(size: reply.body.count) { try JSON.decode(from: reply.body) }
    }
}
