import CCurl
import HearthBase

/// An absolute `http` or `https` URL, read by libcurl so that it means here what it will mean when it is fetched.
package struct WebAddress: Hashable, Sendable, CustomStringConvertible {
    package let description: String
    package let scheme: String
    package let host: String
    package let port: UInt16
    /// Still escaped.
    package let path: String

    /// Reads a URL, or a reference `relativeTo` another. Spaces and other raw characters in its path are escaped.
    package init?(_ text: String, relativeTo base: WebAddress? = nil) {
        guard text.utf8.count <= Limits.addressBytes, !text.utf8.contains(0), let url = curl_url() else { return nil }
        defer { curl_url_cleanup(url) }
        func part(_ part: CURLUPart) -> String? {
            var value: UnsafeMutablePointer<CChar>?
            defer { curl_free(value) }
            curl_url_get(url, part, &value, part == CURLUPART_PORT ? UInt32(CURLU_DEFAULT_PORT) : 0)
            return value.map { String(cString: $0) }
        }

        for step in [base?.description, Self.escaped(text).nonEmpty].compactMap(\.self) {
            guard curl_url_set(url, CURLUPART_URL, step, 0) == CURLUE_OK else { return nil }
        }
        guard let scheme = part(CURLUPART_SCHEME), ["http", "https"].contains(scheme) else { return nil }
        guard let host = part(CURLUPART_HOST), let port = part(CURLUPART_PORT).flatMap(UInt16.init),
            let whole = part(CURLUPART_URL)
        else { return nil }
        description = whole
        self.scheme = scheme
        self.host = host
        self.port = port
        path = part(CURLUPART_PATH) ?? "/"
    }

    private static func escaped(_ text: String) -> String {
        if text.utf8.allSatisfy({ $0 > 0x20 && $0 < 0x7F }) { return text }
        return text.trimmed.unicodeScalars.map { ("!"..."~").contains($0) ? String($0) : String($0).percentEncoded }
            .joined()
    }

    package var authority: String { "\(host):\(port)" }

    /// The host, if it is a literal address.
    package var address: IPv4Address? { IPv4Address(host) }

    /// Whether it names this machine's loopback interface outright. Every IPv6 literal counts, since none is checked.
    /// Other names that lead there are caught when they are connected to.
    package var isLoopback: Bool { address?.isLoopback ?? (host.lowercased() == "localhost" || host.hasPrefix("[")) }

    /// What a request's first line asks for.
    package var pathAndQuery: String {
        path + (description.prefix { $0 != "#" }.split(once: "?").map { "?" + $0.after } ?? "")
    }
}
