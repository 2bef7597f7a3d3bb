import FoundationEssentials

/// An `http` or `https` link that someone shared, in the parts that tell what it leads to.
struct WebLink {
    /// In lower case.
    let host: String
    let path: [String]
    private let components: URLComponents

    init?(_ text: String) {
        guard let components = URLComponents(string: text), let host = components.host?.lowercased(),
            ["http", "https"].contains(components.scheme?.lowercased())
        else { return nil }
        self.components = components
        self.host = host
        path = components.path.split(separator: "/").map(String.init)
    }

    /// Whether its host is one of the domains, or lies below one.
    func isWithin(_ domains: [String]) -> Bool { domains.contains { host == $0 || host.hasSuffix("." + $0) } }

    func parameter(_ name: String) -> String? { components.queryItems?.first { $0.name == name }?.value }
}
