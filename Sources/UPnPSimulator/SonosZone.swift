import HearthBase
import HearthNet
import MediaModel
import SimulatorSupport
import UPnPKit

/// One simulated Sonos room: its queue and its transport, with the refusals of the real thing.
struct SonosZone {
    static let types = ["audio/mpeg", "audio/flac", "audio/wav", "audio/aiff", "audio/mp4", "application/ogg"]

    let name: String
    let address: IPv4Address
    /// Whether it runs the first generation of the software.
    let isS1: Bool
    /// The UID of the room that it follows.
    var leader: String?
    var tuner = SonosTuner()
    let reader: MediaReader
    private(set) var deck: Deck
    /// `OK`, or why it stopped.
    private(set) var status = "OK"
    /// One that it fails on although its maker says that it plays it.
    var brokenCodec: String?
    private(set) var queue: [Deck.Disc] = []
    private(set) var updateID = 1
    private var source = Deck.Disc()
    /// From 0.
    private var place = 0
    private var playMode = "NORMAL"

    init(name: String, address: IPv4Address, isS1: Bool, clock: SimulatedClock) {
        deck = Deck(clock: clock)
        reader = MediaReader(source: address)
        self.name = name
        self.isS1 = isS1
        self.address = address
    }

    var uid: String { "RINCON_0200\(address.octets.hex.uppercased())01400" }
    private var isOnQueue: Bool { SonosURI.isQueue(source.uri) }
    private var isOnStation: Bool { deck.disc.uri.hasPrefix("x-rincon-mp3radio:") }
    private var next: Deck.Disc? { isOnQueue ? queue.dropFirst(place + 1).first : nil }

    var facts: PlayerFacts {
        var facts = deck.facts
        facts.url = facts.url.map(SonosURI.plain)
        facts.fetched = reader.head(of: facts.url)
        facts.nextURL = next?.uri
        facts.queue = queue.map(\.title)
        return facts
    }

    var variables: [String: any UPnPValue] {
        let more: [String: any UPnPValue] = [
            "AVTransportURI": source.uri, "AVTransportURIMetaData": source.metadata, "CurrentPlayMode": playMode,
            "NumberOfTracks": queue.count, "NextAVTransportURI": next?.uri ?? "",
            "NextAVTransportURIMetaData": next?.metadata ?? "", "TransportStatus": status,
        ]
        return deck.variables.merging(more) { $1 }
    }

    mutating func advance() {
        if deck.state == "STOPPED" { return reader.end() }
        if isOnStation { return followStation() }
        if reader.verdict(on: deck.disc.uri)?.problem != nil {
            status = "ERROR_UNSUPPORTED_FORMAT"
            return deck.stop()
        }
        guard deck.hasRunOut else { return }
        guard isOnQueue, place + 1 < queue.count else { return deck.stop() }
        // If the next entry cannot be played the room stays stopped; there is no caller to tell.
        try? select(place + 1)
    }

    mutating func perform(_ action: AVTransport, _ call: ActionCall) throws -> [any UPnPValue] {
        if let leader, action != .setAVTransportURI { return try answerAsMember(action, of: leader) }
        switch action {
        case .setAVTransportURI: try load(Deck.Disc(uri: call["CurrentURI"], metadata: call["CurrentURIMetaData"]))
        case .play: try play()
        // What is live can neither wait nor be sought.
        case .pause where isOnStation: deck.stop()
        case .seek where isOnStation: throw UPnPFault(701)
        case .pause: try deck.pause()
        case .stop: deck.stop()
        case .next: try select(place + 1)
        case .previous: try select(place - 1)
        case .seek where call["Unit"] == "TRACK_NR": try select((Int(call["Target"]) ?? 0) - 1)
        case .seek: deck.seek(to: ClockTime.parse(call["Target"]) ?? 0)
        case .setPlayMode:
            guard isOnQueue else { throw UPnPFault(712) }
            playMode = call["NewPlayMode"]
        case .getTransportInfo: return [deck.state, status, "1"]
        case .getTransportSettings: return [playMode, "NOT_IMPLEMENTED"]
        case .getPositionInfo: return deck.positionInfo(track: isOnQueue && queue.isEmpty ? 0 : place + 1)
        case .getMediaInfo:
            return [
                queue.count, "NOT_IMPLEMENTED", source.uri, source.metadata, next?.uri ?? "", next?.metadata ?? "",
                "NETWORK", "", "",
            ]
        default: throw UPnPFault.invalidAction
        }
        return []
    }

    mutating func perform(_ action: SonosService.Transport, _ call: ActionCall) throws -> [any UPnPValue] {
        guard leader == nil || action == .becomeCoordinatorOfStandaloneGroup else { throw UPnPFault(800) }
        updateID += 1
        switch action {
        case .becomeCoordinatorOfStandaloneGroup:
            leader = nil
        case .addURIToQueue:
            let disc = try Self.checked(Deck.Disc(uri: call["EnqueuedURI"], metadata: call["EnqueuedURIMetaData"]))
            let wanted = call.int("DesiredFirstTrackNumberEnqueued")
            let index = wanted == 0 ? queue.count : min(wanted - 1, queue.count)
            if index <= place, !queue.isEmpty { place += 1 }
            queue.insert(disc, at: index)
            return [index + 1, 1, queue.count]
        case .removeTrackFromQueue:
            guard let number = Int(call["ObjectID"].trimmingPrefix("Q:0/")), number > 0, number <= queue.count else {
                throw UPnPFault(701)
            }
            queue.remove(at: number - 1)
            if number - 1 < place {
                place -= 1
            } else if number - 1 == place, isOnQueue {
                // The next entry takes its place, if there is one that can be played.
                do { try select(place) } catch { rewind() }
            }
        case .reorderTracksInQueue:
            let from = call.int("StartingIndex") - 1
            let before = call.int("InsertBefore") - 1
            guard queue.indices.contains(from), (0...queue.count).contains(before) else {
                throw UPnPFault.invalidArguments
            }
            var order = Array(queue.indices)
            order.insert(order.remove(at: from), at: before > from ? before - 1 : before)
            queue = order.map { queue[$0] }
            place = order.firstIndex(of: place) ?? 0
        case .removeAllTracksFromQueue:
            guard !queue.isEmpty else { throw UPnPFault(804) }
            queue = []
            if isOnQueue { rewind() }
        }
        return []
    }

    /// The outputs of Browse for `Q:0`.
    func browseQueue(from start: Int, count: Int) -> [any UPnPValue] {
        let objects = queue.enumerated().dropFirst(start).prefix(min(count == 0 ? .max : count, 100)).map {
            index, disc in
            var object =
                DIDL.first(in: disc.metadata)
                ?? DIDLObject(id: "", parentID: "", title: disc.uri, upnpClass: DIDLClass.track)
            object.id = "Q:0/\(index + 1)"
            object.parentID = "Q:0"
            if object.resources.isEmpty {
                object.resources = [DIDLResource(url: disc.uri, protocolInfo: ProtocolInfo(mimeType: "*"))]
            }
            return object
        }
        return [DIDL.document(objects), objects.count, queue.count, updateID]
    }

    private mutating func load(_ disc: Deck.Disc) throws {
        let joined = disc.uri.hasPrefix("x-rincon:") ? String(disc.uri.dropFirst("x-rincon:".count)) : nil
        source = try Self.checked(disc)
        leader = joined
        status = "OK"
        if isOnQueue { rewind() } else { deck.load(joined == nil ? disc : Deck.Disc()) }
    }

    private var decoder: Decoder {
        Decoder(takes: { [isS1, brokenCodec] stream in
            let deepest = stream.codec?.hasPrefix("pcm") == true || isS1 ? 16 : 24
            let isLossless = ["flac", "alac"].contains(stream.codec) || stream.codec?.hasPrefix("pcm") == true
            let isWithinLimits = (stream.channels ?? 0) <= 2 && stream.sampleRate <= 48_000
            return stream.kind == "audio" && !["opus", brokenCodec].contains(stream.codec) && isWithinLimits
                && (!isLossless || stream.depth <= deepest)
        })
    }

    private mutating func play() throws {
        if deck.state == "TRANSITIONING" { return }
        let isNew = deck.state == "STOPPED"
        try deck.play()
        guard isNew else { return }
        status = "OK"
        reader.begin(
            SonosURI.plain(deck.disc.uri), limit: isOnStation ? .max : MediaReader.sampleSize,
            decoder: isOnStation ? nil : decoder)
        if isOnStation { deck.buffer() }
    }

    private mutating func followStation() {
        guard let reading = reader.reading else { return }
        switch tuner.judge(reading) {
        case .filling:
            break
        case .playable(let seconds):
            // It has a disc, so this cannot fail.
            if deck.state == "TRANSITIONING" { try? deck.play() }
            if deck.position >= (seconds ?? .infinity) { deck.stop() }
        case .failed(let reason):
            status = reason
            deck.stop()
        }
    }

    private mutating func rewind() {
        place = 0
        deck.load(queue.first ?? Deck.Disc())
    }

    private mutating func select(_ index: Int) throws {
        guard isOnQueue, queue.indices.contains(index) else { throw UPnPFault(isOnQueue ? 711 : 701) }
        let wasPlaying = deck.state == "PLAYING"
        place = index
        deck.load(queue[index])
        if wasPlaying { try play() }
    }

    /// A file's address must end in an extension, and its type must be one that is listed.
    private static func checked(_ disc: Deck.Disc) throws -> Deck.Disc {
        guard let address = WebAddress(disc.uri) else { return disc }
        let isListed = disc.mimeType.map { $0 == "*" || types.contains($0) } ?? true
        guard address.path.fileName.contains("."), isListed else { throw UPnPFault(714) }
        return disc
    }

    /// A member always claims to be playing its coordinator, and takes no commands.
    private func answerAsMember(_ action: AVTransport, of leader: String) throws -> [any UPnPValue] {
        var deck = Deck(clock: deck.clock)
        deck.load(Deck.Disc(uri: SonosURI.group(of: leader)))
        switch action {
        case .getTransportInfo: return ["PLAYING", "OK", "1"]
        case .getPositionInfo: return deck.positionInfo(track: 1)
        default: throw UPnPFault(800)
        }
    }
}
