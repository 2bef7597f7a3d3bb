import HearthBase
import HearthNet
import HubLive
import MediaModel

/// The HTTP that WHIP (RFC 9725) and WHEP have in common: an endpoint that answers offers, and a resource for each session.
enum Signalling {
    static let endpointMethods = ["GET", "OPTIONS", "POST"]
    static let sessionMethods = ["DELETE", "GET", "OPTIONS", "PATCH"]
    static let fragmentType = "application/trickle-ice-sdpfrag"

    /// - Parameter start: Answers an offer.
    static func respond(toEndpoint request: HTTPRequest, start: (String) throws -> MediaSession) rethrows
        -> HTTPResponse
    {
        switch request.method {
        case "OPTIONS": return options(endpointMethods, accepting: ("Accept-Post", MIMEType.sdp))
        // The type tells a player what it has found.
        case "GET", "HEAD": return HTTPResponse(headers: ["Content-Type": MIMEType.sdp])
        case "POST":
            guard request.headers.contentType == MIMEType.sdp else { return wrongType(("Accept-Post", MIMEType.sdp)) }
            let session = try start(String(decoding: request.body, as: UTF8.self))
            var response = HTTPResponse(201, type: MIMEType.sdp, bytes: Array(session.answer.utf8))
            response.headers["Location"] = request.path.appending(component: session.id)
            response.headers["ETag"] = tag(of: session)
            response.headers["Accept-Patch"] = fragmentType
            return response
        default: return .wrongMethod(allowing: endpointMethods)
        }
    }

    static func respond(toSession request: HTTPRequest, find: () throws -> MediaSession) throws -> HTTPResponse {
        switch request.method {
        case "OPTIONS": return options(sessionMethods, accepting: ("Accept-Patch", fragmentType))
        case "GET", "HEAD":
            _ = try find()
            return HTTPResponse(204)
        case "PATCH": return try patch(find(), as: request)
        case "DELETE":
            try find().end()
            return HTTPResponse()
        default: return .wrongMethod(allowing: sessionMethods)
        }
    }

    /// Lets a page of any origin read a response. `Gate` lets such a page ask only with a token.
    static func allowingOtherOrigins(_ response: HTTPResponse) -> HTTPResponse {
        var response = response.acrossOrigins
        response.headers["Access-Control-Expose-Headers"] = "Location, ETag, Accept-Patch, Accept-Post"
        return response
    }

    private static func patch(_ session: MediaSession, as request: HTTPRequest) throws -> HTTPResponse {
        guard request.headers.contentType == fragmentType else { return wrongType(("Accept-Patch", fragmentType)) }
        guard let tags = request.headers["If-Match"]?.split(separator: ",").map(\.trimmed) else {
            return .problem(
                Failure(.invalid, "A PATCH needs If-Match.", hint: "Give the ETag, or * for a restart."), status: 428)
        }
        // The RFC's own example puts the star in quotes.
        guard tags.contains(where: [tag(of: session), "*", "\"*\""].contains) else {
            return .problem(Failure(.conflict, "That ETag is not the current ICE session's."), status: 412)
        }
        guard let fragment = try session.update(withICE: String(decoding: request.body, as: UTF8.self)) else {
            return HTTPResponse(204)
        }
        var response = HTTPResponse(type: fragmentType, bytes: Array(fragment.utf8))
        response.headers["ETag"] = tag(of: session)
        return response
    }

    private static func tag(of session: MediaSession) -> String { "\"\(session.iceTag)\"" }

    private static func options(_ methods: [String], accepting: (header: String, type: String)) -> HTTPResponse {
        let list = methods.joined(separator: ", ")
        return HTTPResponse(headers: [
            "Allow": list, accepting.header: accepting.type, "Access-Control-Allow-Methods": list,
            "Access-Control-Allow-Headers": "Authorization, Content-Type, If-Match",
        ])
    }

    private static func wrongType(_ accepting: (header: String, type: String)) -> HTTPResponse {
        var response = HTTPResponse.problem(Failure(.invalid, "Send this as \(accepting.type)."), status: 415)
        response.headers[accepting.header] = accepting.type
        return response
    }
}
