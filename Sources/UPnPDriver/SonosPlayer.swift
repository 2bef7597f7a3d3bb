import HearthBase
import HubCore
import MediaModel
import UPnPKit

/// A Sonos room, played through its group's own queue.
final class SonosPlayer: QueueKeeper, SeekingPlayer, UPnPVolumeControl {
    /// A Sonos queue's places are 16-bit numbers.
    private static let queueLimit = 65_535

    let record: FacetRecord
    let volume: VolumeClient?
    private let client: SonosClient
    private let sink: SinkList
    private let isS1: Bool
    private let inbox: EventInbox

    init(_ device: DeviceDescription, client: SonosClient, record: FacetRecord, inbox: EventInbox) {
        self.record = record
        volume = RemoteService(RenderingControl.self, of: device).map(VolumeClient.init)
        self.client = client
        sink = SinkList(of: device)
        // Software from before there were two generations names none.
        isS1 = (device.generation ?? 1) < 2
        self.inbox = inbox
    }

    func profile() async -> PlayerProfile { .sonos(sink: await sink.entries(), isS1: isS1) }

    func report() async throws -> PlayerReport {
        let speaker = try await client.coordinator()
        let state = try await speaker.transport.read()
        let queue = try await unlessRefused { try await speaker.queue(limit: 1) }
        var report = PlayerReport(state)
        report.isFollowed = speaker.transport.isLive
        report.queueLength = queue?.total
        report.group = speaker.uid
        report.queueVersion = "\(speaker.uid) \(queue?.updateID ?? "") \(queue?.total ?? 0)"
        if let source = state.transportURI, SonosURI.isQueue(source) {
            report.queueIndex = state.trackNumber.flatMap { $0 > 0 ? $0 - 1 : nil }
            // The queue's own address is no track.
            if report.track?.url == source { report.track = nil }
        } else if let source = state.transportURI, SonosURI.plain(source) != source {
            // The station's name is in the source's metadata, and the song in the track's.
            var station = Track(url: SonosURI.plain(source), kind: .radio, title: state.transportObject?.displayTitle)
            station.show(StreamTitle(parsing: state.track?.streamContent ?? ""))
            station.artwork = report.track?.artwork
            report.track = station
        }
        return report
    }

    func follow(changed: @escaping @Sendable () -> Void) async {
        async let loudness: Void? = volume?.follow(inbox: inbox, changed: changed)
        await client.follow(inbox: inbox, changed: changed)
        await loudness
    }

    func play(_ track: Track) async throws {
        let (uri, metadata) = Self.address(track)
        try await client.coordinator().transport.play(uri: uri, metadata: metadata)
    }

    func pause() async throws { try await client.coordinator().transport.pause() }
    func resume() async throws { try await client.coordinator().transport.resume() }
    func stop() async throws { try await client.coordinator().transport.stop() }
    func seek(to seconds: Double) async throws { try await client.coordinator().transport.seek(to: seconds) }
    func next() async throws { try await client.coordinator().transport.service.call(AVTransport.next, 0) }
    func previous() async throws { try await client.coordinator().transport.service.call(AVTransport.previous, 0) }

    func capacity() -> Int { Self.queueLimit }

    func queue() async throws -> [Track] {
        try await client.coordinator().queue(limit: Self.queueLimit).objects.map {
            Track($0, resource: $0.resources.first)
        }
    }

    func insert(_ tracks: [Track], at index: Int?) async throws {
        let speaker = try await client.coordinator()
        for (offset, track) in tracks.enumerated() {
            let (uri, metadata) = Self.address(track)
            try await speaker.enqueue(uri: uri, metadata: metadata, at: index.map { $0 + offset })
        }
    }

    func remove(at index: Int) async throws { try await client.coordinator().remove(at: index) }
    func move(from index: Int, to destination: Int) async throws {
        try await client.coordinator().move(from: index, to: destination)
    }
    func clear() async throws { try await client.coordinator().clearQueue() }
    func jump(to index: Int) async throws { try await client.coordinator().playQueue(at: index) }

    func setMode(_ mode: PlayMode) async throws {
        let speaker = try await client.coordinator()
        try await speaker.selectQueue()
        try await speaker.transport.setPlayMode(
            UPnPPlayMode(shuffles: mode.shuffle, repeatsAll: mode.repeats == .all, repeatsOne: mode.repeats == .one))
    }

    private static func address(_ track: Track) -> (uri: String, metadata: String) {
        var track = track
        if track.kind == .radio { track.url = SonosURI.radio(track.url) }
        var object = track.didl
        object.sonosService = track.kind == .radio ? "SA_RINCON65031_" : "RINCON_AssociatedZPUDN"
        return (track.url, DIDL.document([object]))
    }
}

extension SonosPlayer: GroupVolumeControl {
    func membership() async throws -> Membership {
        let leader = try await client.topology()?.group(of: client.own.uid)?.coordinator.uid ?? client.own.uid
        return Membership(family: "sonos", group: leader, isLeader: leader == client.own.uid)
    }

    func join(_ leader: any Room) async throws {
        guard let leader = leader as? SonosPlayer else {
            throw Failure(
                .unsupported, "A Sonos can only be grouped with other Sonos speakers.", hint: "Choose one of those.")
        }
        let coordinator = try await leader.client.coordinator().uid
        if try await membership().group != coordinator { try await client.join(coordinator: coordinator) }
    }

    func leave() async throws { try await client.leaveGroup() }

    func groupVolume() async throws -> Int {
        guard let level = try await client.coordinator().groupVolume() else { throw noGroupVolume }
        return level
    }

    func setGroupVolume(_ level: Int) async throws {
        guard try await client.coordinator().setGroupVolume(level) else { throw noGroupVolume }
    }

    private var noGroupVolume: Failure { .cannot(.groupVolume, device: record.name) }
}
