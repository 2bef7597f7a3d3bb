import HearthNet

extension OpenHome {
    /// One of a player's inputs.
    package struct Source: Equatable, Sendable {
        /// Hidden sources keep their place in the count.
        package let index: Int
        package let name: String
        /// `Playlist`, `Radio`, `UpnpAv`, `Receiver`, or a vendor's word.
        package let type: String
        package let isVisible: Bool

        /// Reads Product's `SourceXml`.
        package static func list(parsing text: String) throws(XMLError) -> [Source] {
            try XMLElement.parse(text).children("Source").enumerated().map { index, source in
                let type = source.text(of: "Type") ?? ""
                return Source(
                    index: index, name: source.text(of: "Name") ?? type, type: type,
                    isVisible: source.text(of: "Visible").flatMap { Bool(upnpText: $0) } ?? true)
            }
        }
    }

    /// A track in a player's playlist.
    package struct Entry: Equatable, Sendable {
        package let id: UInt32
        package let uri: String
        /// DIDL-Lite, exactly as the controller that added the track gave it.
        package let metadata: String

        package init(id: UInt32, uri: String, metadata: String) {
            self.id = id
            self.uri = uri
            self.metadata = metadata
        }

        /// Reads the result of Playlist's `ReadList`.
        package static func list(parsing text: String) throws(XMLError) -> [Entry] {
            try XMLElement.parse(text).children("Entry").compactMap { entry in
                entry.text(of: "Id").flatMap { UInt32($0) }.map {
                    Entry(id: $0, uri: entry.text(of: "Uri") ?? "", metadata: entry.child("Metadata")?.value ?? "")
                }
            }
        }
    }
}
