import HearthBase
import HearthNet
import MediaModel

/// A station of the radio directory. Anyone can edit these, so its text is one line and its addresses are a browser's.
package struct DirectoryStation: Codable, Equatable, Sendable {
    /// Its `stationuuid`.
    package let id: String
    package let name: String
    package let url: String
    /// Its code of two letters.
    package let country: String?
    package let genres: [String]
    package let codec: String?
    /// In kbit/s.
    package let bitrate: Int?
    /// A path on the web port.
    package var artwork: String?

    /// Nil for an entry without an id, a name or an address that may be played. `logo` is its picture's address.
    static func read(_ entry: JSON) -> (station: DirectoryStation, logo: String?)? {
        func address(_ key: String) -> String? {
            guard let text = entry[key]?.string?.trimmed, text.utf8.count <= 2048, let address = WebAddress(text),
                Provenance.network.mayName(address)
            else { return nil }
            return address.description
        }
        guard let id = entry["stationuuid"]?.string, isID(id), let name = entry["name"]?.line,
            let url = address("url_resolved") ?? address("url")
        else { return nil }
        let genres = entry["tags"]?.string?.split(separator: ",").prefix(8).compactMap { JSON.string(String($0)).line }
        let station = DirectoryStation(
            id: id, name: name, url: url, country: entry["countrycode"]?.countryCode, genres: genres ?? [],
            codec: entry["codec"]?.line.flatMap { $0 == "UNKNOWN" ? nil : $0 }, bitrate: entry["bitrate"]?.count)
        return (station, address("favicon"))
    }

    /// Whether some text has the form of a UUID.
    package static func isID(_ text: String) -> Bool {
        text.wholeMatch(of: #/[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}/#) != nil
    }
}

/// A country or a genre of the directory.
package struct DirectoryHeading: Codable, Equatable, Sendable {
    /// What a search takes: a country's code, or the genre's name.
    package let id: String
    package let name: String
    package let stations: Int

    init?(_ entry: JSON, isCountry: Bool) {
        guard let name = entry["name"]?.line, let stations = entry["stationcount"]?.count,
            let id = isCountry ? entry["iso_3166_1"]?.countryCode : name
        else { return nil }
        self.id = id
        self.name = name
        self.stations = stations
    }
}

extension JSON {
    fileprivate var line: String? { string?.trimmed.line() }

    fileprivate var countryCode: String? { string?.wholeMatch(of: #/[A-Za-z]{2}/#)?.0.uppercased() }

    /// The directory says 0 for what it does not know, and some of its lists give numbers as text.
    fileprivate var count: Int? {
        (number ?? string.flatMap(Double.init)).flatMap { (1..<1e9).contains($0) ? Int($0) : nil }
    }
}
