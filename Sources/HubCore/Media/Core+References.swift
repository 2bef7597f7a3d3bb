import HearthBase
import HearthNet
import MediaModel

/// Tells which media is behind an address, so that it is known again under another.
extension Core {
    /// The setting that holds the UUID of the hub's own library, which is part of its facet's id.
    package static let ownLibraryKey = "server"

    /// The hub's own library among the devices, once it has been found.
    package var ownLibrary: Device? {
        guard let uuid = attempt("Reading the library's id", { try settings.value(for: Self.ownLibraryKey) }) else {
            return nil
        }
        return devices.all.first { $0.records.contains { $0.id.contains(uuid) } }
    }

    /// Where the known libraries are now.
    package var libraryOrigins: LibraryOrigins {
        let own = ownLibrary?.id
        var origins = LibraryOrigins { [network, options] address in
            address.address.map(network.owns) == true && address.port == options.mediaPort
        }
        // One that is online comes last and so wins: a saved address may since have gone to another device.
        let all = devices.all
        for device in all.filter({ !$0.isOnline }) + all.filter(\.isOnline) {
            for record in device.records where record.roles.contains(.library) {
                guard let location = WebAddress(record.location) else { continue }
                origins.add(record.id, at: location, isOwn: device.id == own)
            }
        }
        return origins
    }
}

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
    package func identified(_ item: MediaItem) -> MediaItem {
        guard case .address(let url) = item.ref.target else { return item }
        var item = item
        item.ref = MediaRef(target(of: url), namedBy: item.ref.namedBy)
        guard case .sharedFile = item.ref.target else { return item }
        item.relocate { url in WebAddress(url).flatMap { isOwn($0) ? $0.pathAndQuery : nil } ?? url }
        return item
    }

    /// A library's entry at the host and port that the library has now.
    package func following(_ item: MediaItem) -> MediaItem {
        guard case .libraryEntry(let library, _) = item.ref.target, let now = locations[library],
            let former = WebAddress(item.form.url), former.authority != now.authority
        else { return item }
        var item = item
        item.relocate { url in
            guard let address = WebAddress(url), address.authority == former.authority else { return url }
            return "\(address.scheme)://\(now.authority)\(address.pathAndQuery)"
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
