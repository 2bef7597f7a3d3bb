import HearthBase
import HubCore
import MediaModel
import UPnPKit

/// An OpenHome player, played through its own playlist.
final class OpenHomePlayer: QueueKeeper, SeekingPlayer, UPnPVolumeControl {
    /// What Linn's players hold, for one that does not say.
    private static let usualCapacity = 1_000

    let record: FacetRecord
    private let client: OpenHomeClient
    private let sink: SinkList
    private let make: RendererMake
    private let inbox: EventInbox

    init?(_ device: DeviceDescription, record: FacetRecord, inbox: EventInbox) {
        guard let client = OpenHomeClient(device) else { return nil }
        self.record = record
        self.client = client
        make = .of(device)
        self.inbox = inbox
        sink = SinkList { try await client.playlist?.formats() ?? [] }
    }

    var volume: OpenHomeVolume? { client.volume }

    private var playlist: OpenHomePlaylist {
        get throws {
            guard let playlist = client.playlist else {
                throw Failure(
                    .unsupported, "It has no playlist.", hint: "Choose one of its inputs with `hearthcast source`.")
            }
            return playlist
        }
    }

    func profile() async -> PlayerProfile { make.profile(accepting: await sink.entries()) }

    func report() async throws -> PlayerReport {
        let state = try await client.read()
        let states: [String?: PlaybackState] = [
            "Playing": .playing, "Paused": .paused, "Buffering": .buffering, "Waiting": .buffering,
        ]
        var track = Track(reported: state.uri, object: state.track)
        if let duration = state.duration { track?.duration = Double(duration) }
        if state.source?.type == "Radio", state.duration == nil { track?.kind = .radio }
        if let text = state.streamTitle { track?.show(StreamTitle(parsing: text)) }
        var report = PlayerReport(
            state: states[state.transport] ?? .stopped, track: track, position: state.position.map(Double.init))
        report.isFollowed = client.isLive
        report.group = state.source?.type == "Receiver" ? state.transport : nil
        guard let playlist = client.playlist else { return report }
        if let modes = try await unlessRefused({ try await playlist.modes() }) {
            report.mode = PlayMode(shuffle: modes.shuffles, repeats: modes.repeats ? .all : .off)
        }
        _ = try await unlessRefused {
            let ids = try await playlist.ids()
            let current = try await playlist.currentID()
            report.queueVersion = Digest.sha1(OpenHome.IdArray(ids).upnpText.utf8).prefix(6).hex
            report.queueLength = ids.count
            guard (state.source?.type ?? "Playlist") == "Playlist", let index = ids.firstIndex(where: { $0 == current })
            else { return }
            report.queueIndex = index
            // The order of a shuffle is the player's secret.
            guard report.mode?.shuffle != true,
                let next = ids.dropFirst(index + 1).first ?? (report.mode?.repeats == .all ? ids.first : nil)
            else { return }
            report.next = Self.track(try await playlist.entry(next))
        }
        return report
    }

    func follow(changed: @escaping @Sendable () -> Void) async { await client.follow(inbox: inbox, changed: changed) }

    func play(_ track: Track) async throws {
        if track.kind == .radio, client.offers(OpenHome.Radio.self) {
            return try await client.playRadio(uri: track.url, metadata: track.metadata)
        }
        try await clear()
        try await insert([track], at: nil)
        try await jump(to: 0)
    }

    func pause() async throws { try await client.send(.pause) }
    func resume() async throws { try await client.send(.play) }
    func stop() async throws { try await client.send(.stop) }
    func next() async throws { try await client.send(.next) }
    func previous() async throws { try await client.send(.previous) }
    func seek(to seconds: Double) async throws { try await client.seek(to: Int(clamping: seconds)) }

    func capacity() async -> Int {
        await attempt("Asking for the queue's capacity") { try await playlist.capacity() } ?? Self.usualCapacity
    }
    func queue() async throws -> [Track] { try await playlist.entries(playlist.ids()).map(Self.track) }

    func insert(_ tracks: [Track], at index: Int?) async throws {
        try await playlist.insert(tracks.map { ($0.url, $0.metadata) }, at: index)
    }

    func remove(at index: Int) async throws { try await playlist.remove(at: index) }
    func move(from index: Int, to destination: Int) async throws {
        try await playlist.move(from: index, to: destination)
    }
    func clear() async throws { try await playlist.clear() }
    func jump(to index: Int) async throws { try await playlist.play(at: index) }

    func setMode(_ mode: PlayMode) async throws {
        guard mode.repeats != .one else {
            throw Failure(
                .unsupported, "OpenHome players repeat only their whole queue.", hint: "Use `queue repeat all`.")
        }
        try await playlist.setModes(shuffles: mode.shuffle, repeats: mode.repeats == .all)
    }

    private static func track(_ entry: OpenHome.Entry) -> Track {
        Track(reported: entry.uri, object: DIDL.first(in: entry.metadata)) ?? Track(url: "")
    }
}

extension OpenHomePlayer: SourceSelector {
    func sources() async throws -> SourceList {
        let (all, current) = try await client.sources()
        return SourceList(
            names: all.filter(\.isVisible).map(\.name), current: current?.name, standby: try await client.isInStandby())
    }

    func select(source name: String) async throws {
        guard let source = try await client.sources().all.first(where: { $0.name == name && $0.isVisible }) else {
            throw Failure(.notFound, "It has no source called \(name).", hint: "`hearthcast source` lists them.")
        }
        try await client.select(source)
    }

    func setStandby(_ isOn: Bool) async throws { try await client.setStandby(isOn) }
}

extension OpenHomePlayer: Room {
    private var songcast: Songcast { client.songcast }

    func membership() async throws -> Membership {
        if let followed = try await songcast.followedChannel() {
            return Membership(family: "songcast", group: followed, isLeader: false)
        }
        return Membership(family: "songcast", group: try await songcast.channel()?.uri, isLeader: true)
    }

    func join(_ leader: any Room) async throws {
        guard let channel = try await (leader as? OpenHomePlayer)?.songcast.channel() else {
            throw Failure(
                .unsupported, "It can only follow an OpenHome player that has a Songcast sender.",
                hint: "Choose one of those.")
        }
        try await songcast.follow(uri: channel.uri, metadata: channel.metadata)
    }

    func leave() async throws { if try await songcast.followedChannel() != nil { try await songcast.leave() } }
}
