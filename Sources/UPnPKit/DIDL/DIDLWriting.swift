import HearthNet
import MediaModel

/// Reads and writes DIDL-Lite documents. They are written with the customary prefixes, which VLC matches literally.
package enum DIDL {
    package static func document(_ objects: [DIDLObject], filter: DIDLFilter = .all) -> String {
        var xml = opening(
            videoExtras: objects.contains { $0.subtitleURL != nil || $0.samsungInfo != nil },
            sonosExtras: objects.contains { $0.streamContent != nil }, capacity: 512 + objects.count * 1024)
        for object in objects { object.write(to: &xml, filter: filter) }
        xml.close()
        return xml.string
    }

    /// One object as it stands in a reply, where the document is itself text.
    package static func escaped(_ object: DIDLObject, filter: DIDLFilter) -> [UInt8] {
        var xml = XMLWriter(declaration: false, capacity: 4096)
        object.write(to: &xml, filter: filter)
        return XMLWriter.escaped(document: xml.string)
    }

    /// The document around objects that `escaped` has written.
    package static func document(around objects: [UInt8]) -> EscapedDocument {
        EscapedDocument(pieces: [escapedOpening, objects, escapedClosing])
    }

    private static let escapedOpening = XMLWriter.escaped(
        document: opening(videoExtras: true, sonosExtras: false, capacity: 512).string)
    private static let escapedClosing = XMLWriter.escaped(document: "</DIDL-Lite>")

    /// - Parameters:
    ///   - videoExtras: Whether any object may have subtitles or Samsung's details.
    ///   - sonosExtras: Whether any may have a stream's content.
    private static func opening(videoExtras: Bool, sonosExtras: Bool, capacity: Int) -> XMLWriter {
        var xml = XMLWriter(declaration: false, capacity: capacity)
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
        return xml
    }

    fileprivate static let sonosNamespace = "urn:schemas-rinconnetworks-com:metadata-1-0/"
}

extension DIDLObject {
    fileprivate func write(to writer: inout XMLWriter, filter: DIDLFilter) {
        let isContainer = isContainer
        writer.open(
            isContainer ? "container" : "item",
            [
                "id": id, "parentID": parentID, "restricted": "1", "refID": filter[.refID, refID],
                "searchable": filter[.searchable, isContainer ? "1" : nil],
                "childCount": filter[.childCount, childCount?.description],
            ])
        writer.element("dc:title", text: title)
        writer.element("upnp:class", text: upnpClass)
        writeTags(to: &writer, filter: filter)
        // The standard requires it of folders; -1 is "unknown".
        if isContainer, upnpClass == DIDLClass.folder { writer.element("upnp:storageUsed", text: "-1") }
        for art in filter[.artwork, artwork] ?? [] {
            writer.element("upnp:albumArtURI", ["dlna:profileID": filter[.artworkProfile, art.profile]], text: art.url)
        }
        for (index, resource) in resources.enumerated() where filter.has(.resource) {
            resource.write(to: &writer, subtitleURL: index == 0 ? subtitleURL : nil, filter: filter)
        }
        writeVendorElements(to: &writer, filter: filter)
        writer.close()
    }

    private func writeTags(to writer: inout XMLWriter, filter: DIDLFilter) {
        writer.element("dc:creator", text: filter[.creator, creator])
        // Without its role, a composer would be taken for the artist.
        for artist in artists where filter.has(artist.role == nil ? .artist : .role) {
            writer.element("upnp:artist", ["role": artist.role], text: artist.name)
        }
        writer.element("upnp:album", text: filter[.album, album])
        writer.element("upnp:genre", text: filter[.genre, genre])
        for name in filter[.genre, otherGenres] ?? [] { writer.element("upnp:genre", text: name) }
        writer.element("dc:date", text: filter[.date, date])
        writer.element("upnp:originalTrackNumber", text: filter[.track, trackNumber?.description])
        writer.element("upnp:originalDiscNumber", text: filter[.disc, discNumber?.description])
        guard let episode else { return }
        writer.element("upnp:seriesTitle", text: filter[.series, episode.series])
        writer.element("upnp:episodeSeason", text: filter[.season, episode.season?.description])
        writer.element("upnp:episodeNumber", text: filter[.episode, episode.number?.description])
    }

    private func writeVendorElements(to writer: inout XMLWriter, filter: DIDLFilter) {
        let files = subtitles.isEmpty ? subtitleURL.map({ [SubtitleFile(url: $0)] }) ?? [] : subtitles
        for file in filter[.resource, files] ?? [] {
            writer.element(
                "res", ["protocolInfo": "http-get:*:text/srt:*", "dc:language": filter[.language, file.language]],
                text: file.url)
        }
        writer.element("sec:CaptionInfoEx", ["sec:type": "srt"], text: filter[.captions, subtitleURL])
        writer.element("sec:dcmInfo", text: filter[.samsungInfo, samsungInfo])
        writer.element("r:streamContent", text: streamContent)
        if let sonosService {
            writer.element("desc", ["id": "cdudn", "nameSpace": DIDL.sonosNamespace], text: sonosService)
        }
    }
}

extension DIDLResource {
    fileprivate func write(to writer: inout XMLWriter, subtitleURL: String?, filter: DIDLFilter) {
        writer.element(
            "res",
            [
                "protocolInfo": protocolInfo.description,
                "size": filter[.size, size?.description],
                "duration": filter[.duration, duration.map { ClockTime.format($0, milliseconds: true) }],
                "bitrate": filter[.bitrate, bitrate?.description],
                "sampleFrequency": filter[.sampleRate, sampleRate?.description],
                "bitsPerSample": filter[.bitsPerSample, bitsPerSample?.description],
                "nrAudioChannels": filter[.channels, channels?.description],
                "resolution": filter[.resolution, resolution],
                "pv:subtitleFileUri": filter[.subtitleAddress, subtitleURL],
                "pv:subtitleFileType": filter[.subtitleType, subtitleURL == nil ? nil : "SRT"],
            ], text: url)
    }
}
