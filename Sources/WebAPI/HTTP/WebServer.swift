import HearthBase
import HearthNet
import Hub
import HubCore
import Synchronization

/// The web app and the API on their two ports.
package final class WebServer: Sendable {
    package static let usualPort: UInt16 = 8720
    /// Beneath this, a paired browser gets what the media port serves. A secure page may not call that port itself.
    private static let mediaPrefix = Route.root + "/media-port"

    private final class Entry: Sendable {
        let operation: any AnyOperation
        private let shape = Mutex<Shape?>(nil)

        init(_ operation: any AnyOperation) { self.operation = operation }

        /// It is found at its first use, since finding them all would hold up the hub's start.
        var input: Shape {
            get throws {
                try shape.withLock { shape in
                    let found = try shape ?? Shape(of: operation.inputType)
                    shape = found
                    return found
                }
            }
        }
    }

    private let service: Service
    private let entries: [Entry]
    private let plainPort = Mutex<UInt16?>(nil)

    package init(_ service: Service) {
        self.service = service
        // Fixed words beat parameters, so that /a/b is not taken for /a/{name}.
        entries = API.all.filter { $0.route.access != .commandLine }
            .sorted { $0.route.parameterNames.count < $1.route.parameterNames.count }
            .map(Entry.init)
    }

    /// Takes the port. Serve on it with `run`.
    package func open(port: UInt16) throws -> HTTPServer {
        let server = try HTTPServer(port: port, network: service.hub.core.network)
        service.pairing.serve(on: server.port)
        plainPort.withLock { $0 = server.port }
        return server
    }

    /// Trouble with HTTPS is reported and tried again, and leaves plain HTTP alone.
    package func run(on server: HTTPServer, securePort: UInt16) async throws {
        let core = service.hub.core
        let page = MDNSService(name: core.options.name, type: "_http._tcp", port: server.port)
        let announcement = core.mdns.announce(page)
        defer { announcement.withdraw() }
        try await race(
            { try await self.serve(on: server) },
            {
                await core.supervisor.keep("HTTPS") {
                    try await self.service.securePort.run(on: securePort, serve: self.serve)
                }
            })
    }

    @Sendable private func serve(on server: HTTPServer) async throws {
        try await server.run(admit: { self.admit($0) }) { await self.respond(to: $0) }
    }

    /// Turns away what is not allowed before any of its body is read, and starts uploads.
    private func admit(_ request: HTTPRequest) -> HTTPServer.Admission {
        do {
            // Decoding a large body takes long enough to hold up others, so only the paired may send one.
            guard case .operation(let entry, let path, let call) = try destination(of: request),
                entry.operation.route.access != .open
            else { return .hold(limit: 4 << 10) }
            guard case .upload(_, let begin) = entry.operation.behaviour else {
                return .hold(limit: entry.operation.route.bodyLimit)
            }
            return try begin(RequestInput.gather(from: request, path: path, shape: entry.input), call)
        } catch {
            return .refuse(Self.finished(.problem(error), for: request))
        }
    }

    func respond(to request: HTTPRequest) async -> HTTPResponse {
        let response = await HTTPResponse.reportingErrors {
            switch try destination(of: request) {
            case .answered(let response): return response
            case .media(let request): return await service.hub.core.mediaPort.respondToNetwork(request)
            case .operation(let entry, let path, let call):
                let input = try await computing(size: request.body.count) {
                    try RequestInput.gather(from: request, path: path, shape: entry.input)
                }
                switch entry.operation.behaviour {
                case .reply(_, let run): return .json(try await run(input, call))
                case .raw(_, let run): return try await run(input, call)
                case .feed(_, let run):
                    return .eventStream(for: call) { send in
                        try await run(input, call) { try await send("message", $0) }
                    }
                case .upload: return .notFound
                }
            }
        }
        return Self.finished(response, for: request)
    }

    private static func isWHIP(_ request: HTTPRequest) -> Bool { request.path.isInside(Route.root + API.whipPath) }

    private static func finished(_ response: HTTPResponse, for request: HTTPRequest) -> HTTPResponse {
        var response = isWHIP(request) ? Signalling.allowingOtherOrigins(response) : response
        // What a device sent as a picture must never run as a page of ours.
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Content-Security-Policy"] =
            response.headers["Content-Security-Policy"] ?? "default-src 'none'; sandbox"
        return response
    }

    private enum Destination {
        case answered(HTTPResponse)
        /// As the media port would have been asked.
        case media(HTTPRequest)
        case operation(Entry, path: [String: String], Call)
    }

    private func destination(of request: HTTPRequest) throws -> Destination {
        try Gate.check(request, network: service.hub.core.network, allowsOtherOrigins: Self.isWHIP(request))
        let segments = request.segments
        if segments.first != "api", let asset = WebAssets.response(to: request) { return .answered(asset) }

        let matches = entries.compactMap { entry in entry.operation.route.parameters(in: segments).map { (entry, $0) } }
        let match = matches.first { $0.0.operation.route.method == (request.method == "HEAD" ? "GET" : request.method) }
        let token = Gate.tokens(in: request, plainPort: plainPort.withLock { $0 }).compactMap(service.pairing.identify)
            .first
        guard token != nil || match?.0.operation.route.access == .open else {
            throw Failure(
                .unpaired, "This browser or script is not paired.",
                hint: match?.0.operation.route.access == .shortcut
                    ? "Make the shortcut again in Settings." : "Run `hearthcast pair` on the hub's machine.")
        }
        let isShortcut = token.flatMap(service.pairing.action) != nil
        guard !isShortcut || [.shortcut, .open].contains(match?.0.operation.route.access) else {
            throw Failure(
                .forbidden, "This token can only run its shortcut.", hint: "Send POST \(Route.root)/shortcut with it.")
        }
        if let (entry, path) = match {
            return .operation(entry, path: path, service.call(by: .web(request, token: token)))
        }
        if request.target.hasPrefix(Self.mediaPrefix + "/"), request.isGetOrHead {
            var inner = request
            inner.target.removeFirst(Self.mediaPrefix.count)
            return .media(inner)
        }
        guard !matches.isEmpty else {
            throw Failure(.notFound, "There is no such route.", hint: "\(Route.root)/openapi.json lists them.")
        }
        return .answered(.wrongMethod(allowing: Set(matches.map(\.0.operation.route.method)).sorted()))
    }
}
