import HearthBase
import HearthNet
import HubLive

/// What `share` serves: its page, admission, WHEP and a TV's stream.
package struct ShareServer: Sendable {
    private let share: ScreenShare
    private let network: Network

    package init(_ share: ScreenShare, network: Network) {
        self.share = share
        self.network = network
    }

    package func run(on server: HTTPServer) async throws {
        try await server.run(admit: admit) { request in await .reportingErrors { try respond(to: request) } }
    }

    @Sendable private func admit(_ request: HTTPRequest) -> HTTPServer.Admission {
        do { try Gate.check(request, network: network) } catch { return .refuse(.problem(error)) }
        return .accept
    }

    private func respond(to request: HTTPRequest) throws -> HTTPResponse {
        let address = request.remote.address
        let segments = request.segments
        let token = request.headers["Authorization"] == nil ? nil : Gate.token(in: request)
        switch (request.method, segments.first, segments.count) {
        case ("POST", "admission", 1):
            // The name is optional, and so is the body.
            let name = (try? JSON.decode(JSON.self, from: request.body.prefix(1_024)))?["name"]?.string
            return .json(try JSON.encode(share.requestAdmission(name: name ?? "A browser", from: address)), status: 201)
        case ("GET", "admission", 1):
            return .json(try JSON.encode(share.admission(token: token ?? "", from: address)))
        case ("POST", "whep", 1):
            guard request.headers.contentType == "application/sdp" else {
                return HTTPResponse(415, text: "Send an offer as application/sdp.")
            }
            let (answer, token) = try share.answer(
                offer: String(decoding: request.body, as: UTF8.self), token: token, to: request)
            var response = HTTPResponse(201, type: "application/sdp", bytes: Array(answer.utf8))
            response.headers["Location"] = "/whep/" + token
            return response
        case ("DELETE", "whep", 2):
            try share.hangUp(token: segments[1], from: address)
            return HTTPResponse()
        case (_, "whep", 1...2):
            // PATCH among them: the sender needs none of a viewer's candidates.
            let allowed = segments.count == 1 ? "POST" : "DELETE"
            return HTTPResponse(
                request.method == "OPTIONS" ? 204 : 405, headers: ["Allow": allowed, "Accept-Post": "application/sdp"])
        case ("GET", "live", 2), ("HEAD", "live", 2): return try share.liveStream(named: segments[1], to: address)
        default: return WebAssets.response(to: request, path: segments.isEmpty ? "share" : nil) ?? .notFound
        }
    }
}
