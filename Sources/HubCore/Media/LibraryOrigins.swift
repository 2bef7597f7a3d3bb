import HearthBase
import HearthNet
import MediaModel

/// The hosts and ports of libraries at one moment.
package struct LibraryOrigins: Sendable {
    private let isOwnPort: @Sendable (WebAddress) -> Bool
    private var libraries: [String: (id: String, isOwn: Bool)] = [:]
    private var locations: [String: WebAddress] = [:]

    package init(isOwnPort: @escaping @Sendable (WebAddress) -> Bool) { self.isOwnPort = isOwnPort }

    package mutating func add(_ id: String, at location: WebAddress, isOwn: Bool) {
        libraries[location.authority] = (id, isOwn)
        locations[id] = location
    }

    package func target(of url: String) -> MediaRef.Target {
        guard let address = WebAddress(url) else { return .address(url) }
        if isOwn(address) { return Self.sharedFile(servedAt: address.path) ?? .address(url) }
        guard let library = libraries[address.authority] else { return .address(url) }
        return .libraryEntry(library: library.id, resource: address.pathAndQuery)
    }

    /// An item that was named by its address, as the library's entry that it is. The hub's own loses its host.
    ///
    /// - Parameter library: The facet that listed it, which may serve its media from another port.
    package func identified(_ item: MediaItem, listedBy library: String? = nil) -> MediaItem {
        guard case .address(let url) = item.ref.target else { return item }
        var item = item
        var target = target(of: url)
        if case .address = target, let library, let address = WebAddress(url), address.host == locations[library]?.host
        {
            target = .libraryEntry(library: library, resource: ":\(address.port)\(address.pathAndQuery)")
        }
        item.ref = MediaRef(target, namedBy: item.ref.namedBy)
        guard case .sharedFile = item.ref.target else { return item }
        item.entryID = nil
        item.relocate { url in WebAddress(url).flatMap { isOwn($0) ? $0.pathAndQuery : nil } ?? url }
        return item
    }

    /// The same for a whole queue. Reading an address is slow, so a run of entries from a host that is no library's
    /// is judged by its first.
    package func identified(_ items: [MediaItem]) -> [MediaItem] {
        var stranger: String?
        return items.map { item in
            guard case .address(let url) = item.ref.target else { return item }
            if let stranger, url.utf8.starts(with: stranger.utf8) { return item }
            guard let address = WebAddress(url), !isOwn(address), libraries[address.authority] == nil else {
                return identified(item)
            }
            // Its scheme, host and port as they are written there.
            stranger =
                url.split(separator: "/", maxSplits: 3, omittingEmptySubsequences: false).prefix(3).joined(
                    separator: "/") + "/"
            return item
        }
    }

    /// A library's entry at the host and port that the library has now.
    package func following(_ item: MediaItem) -> MediaItem {
        guard case .libraryEntry(let library, let resource) = item.ref.target, let now = locations[library],
            let former = WebAddress(item.form.url)
        else { return item }
        let authority = resource.hasPrefix(":") ? "\(now.host):\(former.port)" : now.authority
        guard authority != former.authority else { return item }
        var item = item
        item.relocate { url in
            guard let address = WebAddress(url), address.authority == former.authority else { return url }
            return "\(address.scheme)://\(authority)\(address.pathAndQuery)"
        }
        return item
    }

    /// The file that a hub serves at a path, if that has the form of one of its library's.
    package static func sharedFile(servedAt path: String) -> MediaRef.Target? {
        guard path.parentFolder == MediaPort.libraryPrefix + "media", let id = Int(path.fileStem, radix: 16) else {
            return nil
        }
        return .sharedFile(id: id)
    }

    private func isOwn(_ address: WebAddress) -> Bool {
        isOwnPort(address) || libraries[address.authority]?.isOwn == true
    }
}
