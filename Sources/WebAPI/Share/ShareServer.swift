import HearthBase
import HearthNet
import HubLive

/// What a shared screen serves: its page, admission, WHEP and its players' streams.
package struct ShareServer: Sendable {
    private let share: ScreenShare
    private let network: Network

    package init(_ share: ScreenShare, network: Network) {
        self.share = share
        self.network = network
    }

    package func run(on server: HTTPServer) async throws {
        try await server.run(admit: admit) { request in
            let response = await HTTPResponse.reportingErrors { try await respond(to: request) }
            if Self.isWHEP(request) { return Signalling.allowingOtherOrigins(response) }
            return Self.isPlayersFetch(request) ? response.acrossOrigins : response
        }
    }

    private static func isWHEP(_ request: HTTPRequest) -> Bool { request.segments.first == "whep" }

    /// A player may be a web page. Its addresses are secret, and work only from its own machine.
    private static func isPlayersFetch(_ request: HTTPRequest) -> Bool {
        request.segments.first == "live" && request.isGetOrHead
    }

    @Sendable private func admit(_ request: HTTPRequest) -> HTTPServer.Admission {
        do {
            if Self.isPlayersFetch(request) {
                try Gate.checkHost(of: request, network: network)
            } else {
                try Gate.check(request, network: network, allowsOtherOrigins: Self.isWHEP(request))
            }
        } catch {
            return .refuse(.problem(error))
        }
        return .accept
    }

    private func respond(to request: HTTPRequest) async throws -> HTTPResponse {
        let address = request.remote.address
        let segments = request.segments
        let token = Gate.bearerToken(in: request)
        switch (request.method, segments.first, segments.count) {
        case ("POST", "admission", 1):
            // The name is optional, and so is the body.
            let name = (try? JSON.decode(JSON.self, from: request.body.prefix(1_024)))?["name"]?.string
            return .json(try JSON.encode(share.requestAdmission(name: name ?? "A browser", from: address)), status: 201)
        case ("GET", "admission", 1):
            return .json(try JSON.encode(share.admission(token: token ?? "", from: address)))
        case (_, "whep", 1):
            return try Signalling.respond(toEndpoint: request) { offer in
                try share.answer(
                    ViewingOffer(offer, wantsLowDelay: request.query["delay"] == "low"), token: token, to: request)
            }
        case (_, "whep", 2):
            return try Signalling.respond(toSession: request) { try share.session(segments[1], from: address) }
        case ("GET", "live", 2), ("HEAD", "live", 2), ("POST", "live", 2):
            return try await share.respond(toPlayer: request)
        default: return WebAssets.response(to: request, path: segments.isEmpty ? "share" : nil) ?? .notFound
        }
    }
}
