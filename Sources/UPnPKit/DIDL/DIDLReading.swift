import HearthBase
import HearthNet
import MediaModel

extension DIDL {
    /// The objects of a document, in order. An empty string has none.
    package static func parse(_ text: String) throws(XMLError) -> [DIDLObject] {
        var text = text.trimmed
        guard !text.isEmpty else { return [] }
        // Some devices escape the document once too often.
        if text.hasPrefix("&lt;") { text = try XMLElement.parse("<escaped>\(text)</escaped>").text }
        let root = try XMLElement.parse(text)
        return ([root] + root.children).compactMap(DIDLObject.init(element:))
    }

    /// The object that a track's metadata describes. Nil for `NOT_IMPLEMENTED` and anything else unreadable, since
    /// a track plays without its metadata.
    package static func first(in metadata: String) -> DIDLObject? { try? parse(metadata).first }
}

extension DIDLObject {
    fileprivate init?(element: XMLElement) {
        let isContainer = element.name.equalsIgnoringCase("container")
        guard isContainer || element.name.equalsIgnoringCase("item") else { return nil }
        self.init(
            id: element[attribute: "id"] ?? "", parentID: element[attribute: "parentID"] ?? "", title: "", upnpClass: ""
        )
        refID = element[attribute: "refID"]
        childCount = Quantity.count.read(element[attribute: "childCount"])
        for property in element.children.prefix(256) { read(property) }
        // The element's name is more reliable than the class.
        if upnpClass.isEmpty || isContainer != self.isContainer {
            upnpClass = isContainer ? DIDLClass.container : DIDLClass.item
        }
    }

    private mutating func read(_ property: XMLElement) {
        let text = property.text
        guard !text.isEmpty, text.utf8.count <= Limits.addressBytes else { return }
        switch property.name.lowercased() {
        case "title": if title.isEmpty { title = text }
        case "class": upnpClass = text
        case "creator": creator = creator ?? text
        case "artist": artists.append(Artist(text, role: property[attribute: "role"]))
        case "albumartist": artists.append(Artist(text, role: "AlbumArtist"))
        case "album": album = album ?? text
        case "genre": genre = genre ?? text
        case "date": date = text
        case "originaltracknumber": trackNumber = Quantity.count.read(text.prefix { $0 != "/" })
        case "originaldiscnumber": discNumber = Quantity.count.read(text.prefix { $0 != "/" })
        case "albumarturi": artwork.append(Artwork(text, profile: property[attribute: "profileID"]))
        case "captioninfo", "captioninfoex": subtitleURL = subtitleURL ?? text
        case "dcminfo": samsungInfo = text
        case "streamcontent": streamContent = text
        case "desc": if property[attribute: "id"] == "cdudn" { sonosService = text }
        case "res": readResource(property, url: text)
        default: break
        }
    }

    private mutating func readResource(_ element: XMLElement, url: String) {
        var resource = DIDLResource(url: url, protocolInfo: ProtocolInfo(parsing: ""))
        for attribute in element.attributes where attribute.value.utf8.count <= Limits.addressBytes {
            let value = attribute.value
            switch attribute.name.lowercased() {
            case "protocolinfo": resource.protocolInfo = ProtocolInfo(parsing: value)
            case "size": resource.size = Quantity.bytes.read(value).flatMap { $0 > 0 ? Int64($0) : nil }
            case "duration": resource.duration = ClockTime.parse(value).flatMap { $0 > 0 ? $0 : nil }
            case "bitrate": resource.bitrate = Quantity.count.read(value)
            case "samplefrequency": resource.sampleRate = Quantity.sampleRate.read(value)
            case "bitspersample": resource.bitsPerSample = Quantity.bitsPerSample.read(value)
            case "nraudiochannels": resource.channels = Quantity.channels.read(value)
            case "resolution": resource.resolution = value
            case "pv:subtitlefileuri": subtitleURL = subtitleURL ?? value
            default: break
            }
        }
        let type = resource.protocolInfo.mimeType.lowercased()
        let isSubtitle = type.hasPrefix("text/") || type == "smi/caption" || type == "application/x-subrip"
        if isSubtitle {
            subtitleURL = subtitleURL ?? url
            subtitles.append(SubtitleFile(url: url, language: element[attribute: "language"]))
        } else {
            resources.append(resource)
        }
    }
}

extension DIDLObject {
    /// The object with its relative addresses, such as Sonos's `/getaa?…`, made absolute.
    package func resolvingAddresses(against location: WebAddress?) -> DIDLObject {
        func absolute(_ url: String) -> String {
            // A relative address has no colon in its first segment, unlike Roon's `uri=scd://…`.
            let isRelative = !url.prefix { !"/?#".contains($0) }.contains(":")
            return isRelative ? WebAddress(url, relativeTo: location)?.description ?? url : url
        }
        var object = self
        for index in artwork.indices { object.artwork[index].url = absolute(artwork[index].url) }
        for index in resources.indices { object.resources[index].url = absolute(resources[index].url) }
        for index in subtitles.indices { object.subtitles[index].url = absolute(subtitles[index].url) }
        object.subtitleURL = subtitleURL.map(absolute)
        return object
    }
}
