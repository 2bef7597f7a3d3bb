import HearthBase
import HearthNet

/// Who named some media. It decides what the hub may open on their behalf.
package enum Provenance: Sendable {
    /// Whoever may open the hub's Unix socket.
    case commandLine
    /// A program that called over the loopback interface, or a device that lives there.
    case thisMachine
    /// A browser, a device or a playlist from elsewhere.
    case network

    /// For whoever is at `address`.
    package init(_ address: IPv4Address?) { self = address?.isLoopback == true ? .thisMachine : .network }

    /// For an address that was checked when it was saved: only the command line can have saved one on loopback.
    package init(ofSaved url: String) { self = WebAddress(url)?.isLoopback == true ? .commandLine : .network }

    package var mayNameFiles: Bool { self == .commandLine }

    /// Services on the loopback interface trust their callers, so nobody else may point the hub at one.
    package func mayName(_ address: WebAddress) -> Bool { self != .network || !address.isLoopback }
    package func mayName(_ address: IPv4Address) -> Bool { self != .network || !address.isLoopback }

    /// The text as a web address, or a `Failure` if it is none or is not theirs to name.
    package func checked(_ text: String) throws(Failure) -> WebAddress {
        guard let address = WebAddress(text) else {
            throw Failure(
                .invalid, "\"\(text)\" is not an address that can be played.",
                hint: "Give one that begins with http:// or https://.")
        }
        guard mayName(address) else {
            throw Failure(.forbidden, "Only the command line can name an address on the hub's own loopback interface.")
        }
        return address
    }
}

/// Which media is meant, and who named it. It stays the same while addresses come and go.
package struct MediaRef: Equatable, Sendable {
    package enum Target: Equatable, Sendable {
        /// A file on this machine, by its real path.
        case file(path: String)
        /// A file in the hub's own library, by its `FileID`.
        case sharedFile(id: Int)
        /// An entry of another library: the id of the library's facet, and the path and query that it is served at,
        /// after `:PORT` if that is not the library's own.
        case libraryEntry(library: String, resource: String)
        case station(id: Int)
        case address(String)
        case live(id: String)
    }

    package let target: Target
    package let namedBy: Provenance

    package init(_ target: Target, namedBy: Provenance) {
        self.target = target
        self.namedBy = namedBy
    }

    /// What is remembered of the media is saved under this, so the forms must never change. A file has the same key
    /// by its path and through the library.
    package var key: String {
        switch target {
        case .file(let path): "file:" + String(FileID.file(at: path), radix: 16)
        case .sharedFile(let id): "file:" + String(id, radix: 16)
        case .libraryEntry(let library, let resource): "library:\(library) \(resource)"
        case .station(let id): "station:\(id)"
        case .address(let url): "address:" + url
        case .live(let id): "live:" + id
        }
    }

    /// The `FileID` in a key, if that is a file's.
    package static func file(inKey key: String) -> Int? {
        key.hasPrefix("file:") ? Int(key.dropFirst("file:".count), radix: 16) : nil
    }

    /// The path, if it was named by one.
    package var path: String? { if case .file(let path) = target { path } else { nil } }

    package var isLive: Bool { if case .live = target { true } else { false } }
}
