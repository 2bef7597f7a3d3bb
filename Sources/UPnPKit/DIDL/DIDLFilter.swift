import HearthBase

/// The optional properties that a client has asked for, by the `Filter` of Browse or Search.
package struct DIDLFilter: Equatable, Sendable {
    /// By their names in a filter, in lower case. An attribute brings its element with it.
    enum Property: String, CaseIterable {
        case refID = "@refid"
        case searchable = "@searchable"
        case childCount = "@childcount"
        case creator = "dc:creator"
        case date = "dc:date"
        case artist = "upnp:artist"
        case role = "upnp:artist@role"
        case album = "upnp:album"
        case genre = "upnp:genre"
        case track = "upnp:originaltracknumber"
        case disc = "upnp:originaldiscnumber"
        case series = "upnp:seriestitle"
        case season = "upnp:episodeseason"
        case episode = "upnp:episodenumber"
        case artwork = "upnp:albumarturi"
        case artworkProfile = "upnp:albumarturi@dlna:profileid"
        case resource = "res"
        case size = "res@size"
        case duration = "res@duration"
        case bitrate = "res@bitrate"
        case sampleRate = "res@samplefrequency"
        case bitsPerSample = "res@bitspersample"
        case channels = "res@nraudiochannels"
        case resolution = "res@resolution"
        case language = "res@dc:language"
        case subtitleAddress = "res@pv:subtitlefileuri"
        case subtitleType = "res@pv:subtitlefiletype"
        case captions = "sec:captioninfoex"
        case samsungInfo = "sec:dcminfo"
    }

    package static let all = DIDLFilter(properties: nil)

    /// Other spellings that clients use.
    private static let aliases: [String: Property] = [
        "childcount": .childCount, "searchable": .searchable, "refid": .refID, "dlna:profileid": .artworkProfile,
        "sec:captioninfo": .captions, "pv:subtitlefileuri": .subtitleAddress, "pv:subtitlefiletype": .subtitleType,
    ]

    /// Nil for all.
    private let properties: Set<Property>?

    private init(properties: Set<Property>?) { self.properties = properties }

    /// An empty filter gives all too: by the standard it asks for nothing, but clients that send one expect addresses.
    package init(_ text: String) {
        let names = text.lowercasedASCII.split { $0 == "," || $0.isWhitespace }
        guard !names.isEmpty, !names.contains("*") else {
            self = .all
            return
        }
        var properties = Set<Property>()
        for name in names {
            let bare = String(name.trimmingPrefix("item").trimmingPrefix("container"))
            if let property = Property(rawValue: bare) ?? Self.aliases[bare] { properties.insert(property) }
            if let element = Property(rawValue: String(bare.prefix { $0 != "@" })) { properties.insert(element) }
        }
        self.init(properties: properties)
    }

    /// The same for filters that ask for the same.
    package var name: String { properties?.map(\.rawValue).sorted().joined(separator: ",") ?? "*" }

    func has(_ property: Property) -> Bool { properties?.contains(property) ?? true }

    /// The value if it is asked for.
    subscript<Value>(property: Property, value: @autoclosure () -> Value?) -> Value? { has(property) ? value() : nil }
}
