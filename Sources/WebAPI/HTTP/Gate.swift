import HearthBase
import HearthNet
import HubCore

/// The checks that keep other web sites from using a browser in the home against a port of ours.
package enum Gate {
    private static let announcedName = Core.localName

    /// Refuses a Host that is not this machine, as in DNS rebinding, and an Origin that is not the page's own.
    package static func check(_ request: HTTPRequest, network: Network) throws(Failure) {
        let authority = request.headers["Host"]?.lowercased() ?? ""
        let host = String(authority.prefix { $0 != ":" })
        guard IPv4Address(host).map(network.owns) ?? isOwnName(host.hasSuffix(".") ? String(host.dropLast()) : host)
        else {
            throw Failure(.forbidden, "This is not \"\(host)\".", hint: "Use the address that Hearthcast printed.")
        }
        if let origin = request.headers["Origin"], origin.lowercased() != "http://" + authority {
            throw Failure(.forbidden, "Pages from \(origin) may not use this hub.")
        }
    }

    private static func isOwnName(_ host: String) -> Bool {
        let machine = Core.hostName.lowercased()
        // A second hub in the home becomes hearthcast-2.local.
        let number = host.dropFirst(announcedName.count + 1).prefix(while: \.isNumber)
        return ["localhost", machine, "\(machine).local", "\(announcedName).local", "\(announcedName)-\(number).local"]
            .contains(host)
    }

    /// The bearer token or, failing that, the cookie's.
    static func token(in request: HTTPRequest) -> String? {
        if let (scheme, token) = request.headers["Authorization"]?.split(once: " "), scheme.lowercased() == "bearer" {
            return token.trimmed
        }
        // A page on another port of this machine is the same site, so its requests would carry the cookie.
        guard ["same-origin", "none"].contains(request.headers["Sec-Fetch-Site"] ?? "none") else { return nil }
        let cookies = request.headers["Cookie"]?.split(separator: ";").compactMap { $0.split(once: "=") } ?? []
        return cookies.first { $0.before.trimmed == cookieName(for: request) }?.after.trimmed
    }

    /// Browsers share cookies between ports, and one machine may run two hubs.
    static func cookieName(for request: HTTPRequest) -> String { "hearthcast-\(request.local.port)" }
}
