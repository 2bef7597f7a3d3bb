import HearthNet
import RokuKit

extension SimulatedRoku {
    /// What Limited mode still allows over HTTP.
    private static let allowedWhenLimited = ["query-device-info", "query-active-app", "launch"]

    func respond(to request: HTTPRequest) -> HTTPResponse {
        if request.path == "/" { return HTTPResponse(model.deviceDescription) }
        if request.path == "/ecp-session", model.offersECP2 {
            return .webSocket(for: request, subprotocol: "ecp-2") { await self.converse(on: $0) }
        }
        guard let message = Self.translate(request), let name = message["request"] else { return HTTPResponse(404) }
        record(message, via: "http")
        if model.mode == .disabled { return HTTPResponse(401) }
        if model.mode == .limited, !Self.allowedWhenLimited.contains(name) {
            return name.hasPrefix("key-")
                ? HTTPResponse(403) : HTTPResponse(403, text: "ECP command not allowed in Limited mode.")
        }
        guard let reply = perform(message) else {
            // The server cannot be told to hang up, but it does so when a body breaks off.
            return HTTPResponse(body: .stream(length: 1) { _ in throw CancellationError() })
        }
        return HTTPResponse(reply)
    }

    /// The ECP-2 request that means the same. A plus in a path stays a plus.
    private static func translate(_ request: HTTPRequest) -> ECP2Message? {
        let path = request.segments
        guard let verb = path.first, let subject = path.dropFirst().first else { return nil }
        switch (request.method, verb, path.count) {
        case ("GET", "query", 2) where subject != "textedit-state":
            return ECP2Message(["request": "query-" + subject])
        case ("GET", "query", 3) where subject == "icon":
            return ECP2Message(["request": "query-icon", "param-channel-id": path[2]])
        case ("POST", "keypress", 2), ("POST", "keydown", 2), ("POST", "keyup", 2):
            return ECP2Message(["request": "key-" + verb.dropFirst("key".count), "param-key": subject])
        case ("POST", "launch", 2), ("POST", "input", 2):
            var message = ECP2Message(["request": verb, "param-channel-id": subject])
            // Strings always encode.
            message["param-params"] = request.query.isEmpty ? nil : try? ECP2Message(request.query).encoded()
            return message
        default:
            return nil
        }
    }
}

extension HTTPResponse {
    fileprivate init(_ reply: ECPReply) {
        self.init(reply.status, body: .bytes(reply.body))
        headers["Content-Type"] = reply.contentType
    }
}
