import HearthNet
import MediaModel

/// Reads and writes DIDL-Lite documents.
package enum DIDL {
    /// Writes a document an object at a time, with the customary prefixes, which VLC matches literally.
    package struct Writer {
        private var xml: XMLWriter

        /// - Parameters:
        ///   - count: About how many objects will be added.
        ///   - videoExtras: Whether any may have subtitles or Samsung's details.
        ///   - sonosExtras: Whether any may have a stream's content.
        package init(count: Int, videoExtras: Bool, sonosExtras: Bool = false) {
            xml = XMLWriter(declaration: false, capacity: 512 + count * 1024)
            xml.open(
                "DIDL-Lite",
                [
                    "xmlns": "urn:schemas-upnp-org:metadata-1-0/DIDL-Lite/",
                    "xmlns:dc": "http://purl.org/dc/elements/1.1/",
                    "xmlns:upnp": "urn:schemas-upnp-org:metadata-1-0/upnp/",
                    "xmlns:dlna": "urn:schemas-dlna-org:metadata-1-0/",
                    "xmlns:sec": videoExtras ? "http://www.sec.co.kr/" : nil,
                    "xmlns:pv": videoExtras ? "http://www.pv.com/pvns/" : nil,
                    "xmlns:r": sonosExtras ? sonosNamespace : nil,
                ])
        }

        package mutating func add(_ object: DIDLObject) { object.write(to: &xml) }

        package consuming func finish() -> String {
            xml.close()
            return xml.string
        }
    }

    package static func document(_ objects: [DIDLObject]) -> String {
        var writer = Writer(
            count: objects.count, videoExtras: objects.contains { $0.subtitleURL != nil || $0.samsungInfo != nil },
            sonosExtras: objects.contains { $0.streamContent != nil })
        for object in objects { writer.add(object) }
        return writer.finish()
    }

    fileprivate static let sonosNamespace = "urn:schemas-rinconnetworks-com:metadata-1-0/"
}

extension DIDLObject {
    fileprivate func write(to writer: inout XMLWriter) {
        let isContainer = isContainer
        writer.open(
            isContainer ? "container" : "item",
            [
                "id": id, "parentID": parentID, "restricted": "1", "refID": refID,
                "searchable": isContainer ? "1" : nil, "childCount": childCount.map { String($0) },
            ])
        writer.element("dc:title", text: title)
        writer.element("upnp:class", text: upnpClass)
        writer.element("dc:creator", text: creator)
        for artist in artists { writer.element("upnp:artist", ["role": artist.role], text: artist.name) }
        writer.element("upnp:album", text: album)
        writer.element("upnp:genre", text: genre)
        writer.element("dc:date", text: date)
        writer.element("upnp:originalTrackNumber", text: trackNumber.map { String($0) })
        writer.element("upnp:originalDiscNumber", text: discNumber.map { String($0) })
        // The standard requires it of folders; -1 is "unknown".
        if isContainer, upnpClass == DIDLClass.folder { writer.element("upnp:storageUsed", text: "-1") }
        for art in artwork { writer.element("upnp:albumArtURI", ["dlna:profileID": art.profile], text: art.url) }
        for (index, resource) in resources.enumerated() {
            resource.write(to: &writer, subtitleURL: index == 0 ? subtitleURL : nil)
        }
        writeVendorElements(to: &writer)
        writer.close()
    }

    private func writeVendorElements(to writer: inout XMLWriter) {
        for file in subtitles.isEmpty ? subtitleURL.map({ [SubtitleFile(url: $0)] }) ?? [] : subtitles {
            writer.element(
                "res", ["protocolInfo": "http-get:*:text/srt:*", "dc:language": file.language], text: file.url)
        }
        writer.element("sec:CaptionInfoEx", ["sec:type": "srt"], text: subtitleURL)
        writer.element("sec:dcmInfo", text: samsungInfo)
        writer.element("r:streamContent", text: streamContent)
        if let sonosService {
            writer.element("desc", ["id": "cdudn", "nameSpace": DIDL.sonosNamespace], text: sonosService)
        }
    }
}

extension DIDLResource {
    fileprivate func write(to writer: inout XMLWriter, subtitleURL: String?) {
        writer.element(
            "res",
            [
                "protocolInfo": protocolInfo.description,
                "size": size.map { String($0) },
                "duration": duration.map { UPnPTime.format($0, milliseconds: true) },
                "bitrate": bitrate.map { String($0) },
                "sampleFrequency": sampleRate.map { String($0) },
                "bitsPerSample": bitsPerSample.map { String($0) },
                "nrAudioChannels": channels.map { String($0) },
                "resolution": resolution,
                "pv:subtitleFileUri": subtitleURL,
                "pv:subtitleFileType": subtitleURL == nil ? nil : "SRT",
            ], text: url)
    }
}
