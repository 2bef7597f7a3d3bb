import HearthBase
import HearthNet
import HubCore
import MediaModel
import UPnPKit

// The kit's values in the hub's terms.

extension PlayerReport {
    init(_ renderer: RendererState) {
        let states: [RendererState.Transport?: PlaybackState] = [
            .playing: .playing, .paused: .paused, .transitioning: .buffering,
        ]
        self.init(
            state: states[renderer.transport] ?? .stopped,
            track: Track(reported: renderer.trackURI ?? renderer.transportURI, object: renderer.track),
            position: renderer.position)
        track?.duration = renderer.duration
        next = renderer.nextURI.flatMap { Track(reported: $0, object: renderer.nextTrack) }
        mode = renderer.playMode.map {
            PlayMode(shuffle: $0.shuffles, repeats: $0.repeatsOne ? .one : $0.repeatsAll ? .all : .off)
        }
        if renderer.hasFailed, state == .stopped {
            problem = renderer["X_ErrorReason"] ?? "It could not fetch or decode the media."
        }
    }
}

extension LibraryNode {
    private static let containers: KeyValuePairs<String, Container> = [
        "object.container.album": .album, "object.container.person": .artist, "object.container.genre": .genre,
        DIDLClass.playlist: .playlist,
    ]

    init(_ object: DIDLObject) {
        let container = Self.containers.first { object.upnpClass.hasPrefix($0.key) }?.value ?? .folder
        self.init(
            id: object.id, parentID: object.parentID, title: object.title,
            container: object.isContainer ? container : nil)
        childCount = object.childCount
        // A video's or song's further resources may be its pictures.
        let kind = MediaKind(object)
        let usable = object.resources.filter { kind == .image || !$0.protocolInfo.mimeType.hasPrefix("image/") }
        let isOriginal = { (resource: DIDLResource) in !resource.protocolInfo.features.isConverted }
        let resources = usable.filter(isOriginal) + usable.filter { !isOriginal($0) }
        forms = resources.map { MediaItem.Form(Track(object, resource: $0)) }

        let best = Track(object, resource: resources.first)
        info = MediaInfo(
            kind: kind, title: best.title, duration: best.duration, streams: resources.first?.streams ?? [])
        info.artist = best.artist
        info.album = best.album
        artwork = best.artwork
        subtitles = object.subtitleFiles
    }
}

extension DIDLObject {
    /// Those that a hub has taken out of a film are left out, since they are found in the film itself.
    fileprivate var subtitleFiles: [SubtitleFile] {
        let listed = subtitles.contains { $0.url == subtitleURL } ? [] : [subtitleURL].compactMap(\.self)
        return (listed.map { SubtitleFile(url: $0) } + subtitles).compactMap { given in
            let path = WebAddress(given.url)?.path.percentDecoded ?? ""
            guard !path.hasPrefix(MediaPort.embeddedSubtitlesPrefix) else { return nil }
            var file = SubtitleFile(url: given.url, name: path, after: title)
            file.language = given.language.flatMap { Language($0) }?.code ?? file.language
            return file
        }
    }
}

extension DIDLResource {
    fileprivate var streams: [MediaStream] {
        let size = resolution?.split(once: "x")
        return MediaStream.described(
            width: Quantity.pixels.read(size?.before), height: Quantity.pixels.read(size?.after),
            sampleRate: sampleRate,
            channels: channels, bitsPerSample: bitsPerSample)
    }
}

extension InspectedService.Description {
    init(_ scpd: ServiceDescription) {
        func arguments(_ all: [ServiceDescription.Argument]) -> [InspectedService.Argument] {
            all.map { InspectedService.Argument(name: $0.name, variable: $0.variable) }
        }
        let actions = scpd.actions.map {
            InspectedService.Action(name: $0.name, inputs: arguments($0.inputs), outputs: arguments($0.outputs))
        }
        let variables = scpd.variables.map { given in
            var variable = InspectedService.Variable(name: given.name, type: given.type)
            variable.isEvented = given.isEvented
            variable.allowedValues = given.allowedValues
            variable.minimum = given.minimum
            variable.maximum = given.maximum
            return variable
        }
        self.init(actions: actions, variables: variables)
    }
}
