package struct Station: Codable, Equatable, Sendable {
    /// Never used again for another station.
    package let id: Int
    package let name: String
    /// A stream, or an M3U or PLS file that names one.
    package let url: String
    /// A path on the web port.
    package let artwork: String?

    package init(id: Int, name: String, url: String, artwork: String? = nil) {
        self.id = id
        self.name = name
        self.url = url
        self.artwork = artwork
    }
}
