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
