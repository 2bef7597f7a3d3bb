import HearthBase
import HearthNet
import HubCore

/// The checks that keep other web sites from using a browser in the home against a port of ours.
package enum Gate {
    private static let announcedName = Core.localName

    /// Refuses a Host that is not this machine, as in DNS rebinding, and an Origin that is not the page's own.
    ///
    /// - Parameter allowsOtherOrigins: Lets another site's page ask with a bearer token, which no browser adds by itself.
    package static func check(_ request: HTTPRequest, network: Network, allowsOtherOrigins: Bool = false)
        throws(Failure)
    {
        try checkHost(of: request, network: network)
        if allowsOtherOrigins, request.method == "OPTIONS" || bearerToken(in: request) != nil { return }
        let ownOrigin = (request.isSecure ? "https://" : "http://") + (request.headers["Host"]?.lowercased() ?? "")
        if let origin = request.headers["Origin"], origin.lowercased() != ownOrigin {
            throw Failure(.forbidden, "Pages from \(origin) may not use this hub.")
        }
    }

    /// The first of those alone, for a request whose secret is its address.
    static func checkHost(of request: HTTPRequest, network: Network) throws(Failure) {
        let host = request.headers.hostName ?? ""
        guard IPv4Address(host).map(network.owns) ?? isOwnName(host.hasSuffix(".") ? String(host.dropLast()) : host)
        else {
            throw Failure(.forbidden, "This is not \"\(host)\".", hint: "Use the address that Hearthcast printed.")
        }
    }

    private static func isOwnName(_ host: String) -> Bool {
        let machine = Core.hostName.lowercased()
        // A second hub in the home becomes hearthcast-2.local.
        let number = host.dropFirst(announcedName.count + 1).prefix(while: \.isNumber)
        return ["localhost", machine, "\(machine).local", "\(announcedName).local", "\(announcedName)-\(number).local"]
            .contains(host)
    }

    static func bearerToken(in request: HTTPRequest) -> String? {
        guard let (scheme, token) = request.headers["Authorization"]?.split(once: " ") else { return nil }
        return scheme.lowercased() == "bearer" ? token.trimmed : nil
    }

    /// The bearer token or, failing that, those of the cookies.
    ///
    /// - Parameter plainPort: The hub's port for HTTP. A browser that was paired there is paired on the secure one too.
    static func tokens(in request: HTTPRequest, plainPort: UInt16?) -> [String] {
        if let token = bearerToken(in: request) { return [token] }
        // A page on another port of this machine is the same site, so its requests would carry the cookie.
        guard ["same-origin", "none"].contains(request.headers["Sec-Fetch-Site"] ?? "none") else { return [] }
        let cookies = request.headers["Cookie"]?.split(separator: ";").compactMap { $0.split(once: "=") } ?? []
        return [request.local.port, plainPort].compactMap(\.self).compactMap { port in
            cookies.first { $0.before.trimmed == cookieName(port: port) }?.after.trimmed
        }
    }

    /// The value of `Set-Cookie` that pairs the browser which sent a request.
    static func cookie(holding token: String, for request: HTTPRequest) -> String {
        "\(cookieName(port: request.local.port))=\(token); Path=\(Route.root); Max-Age=34560000; HttpOnly; SameSite=Strict"
            + (request.isSecure ? "; Secure" : "")
    }

    /// Browsers share cookies between ports, and one machine may run two hubs.
    private static func cookieName(port: UInt16) -> String { "hearthcast-\(port)" }
}
