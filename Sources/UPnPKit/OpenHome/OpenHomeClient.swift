import HearthBase
import HearthNet

/// An OpenHome player of any version. Only version 1's actions are used, and only Product is required.
package final class OpenHomeClient: Sendable {
    package struct State: Sendable {
        package var source: OpenHome.Source?
        /// `Playing`, `Paused`, `Stopped`, `Buffering` or `Waiting`.
        package var transport: String?
        package var uri: String?
        package var track: DIDLObject?
        /// What a radio station says it is playing.
        package var streamTitle: String?
        package var position: Int?
        package var duration: Int?
    }

    package enum Command: Sendable { case play, pause, stop, next, previous }

    package let playlist: OpenHomePlaylist?
    package let volume: OpenHomeVolume?
    package let songcast: Songcast
    private let device: DeviceDescription
    private let product: RemoteService
    private let subscriptions: [Subscription]

    /// Nil if the device has no Product service.
    package init?(_ device: DeviceDescription) {
        guard let product = RemoteService(OpenHome.Product.self, of: device) else { return nil }
        self.device = device
        self.product = product
        playlist = RemoteService(OpenHome.Playlist.self, of: device).map(OpenHomePlaylist.init)
        volume = RemoteService(OpenHome.Volume.self, of: device).map(OpenHomeVolume.init)
        songcast = Songcast(device)
        // Not Time, which would send an event every second.
        let followed: [any UPnPService.Type] = [
            OpenHome.Product.self, OpenHome.Playlist.self, OpenHome.Info.self, OpenHome.Volume.self,
            OpenHome.Radio.self,
            OpenHome.Transport.self, OpenHome.Receiver.self,
        ]
        subscriptions = followed.compactMap { RemoteService($0, of: device) }.map { Subscription(to: $0) }
    }

    package var isLive: Bool { subscriptions.allSatisfy(\.isLive) }

    package func offers(_ service: (some UPnPService).Type) -> Bool { device.service(service) != nil }

    package func follow(inbox: EventInbox, changed: @escaping @Sendable () -> Void) async {
        await withDiscardingTaskGroup { group in
            for subscription in subscriptions {
                group.addTask {
                    await subscription.run(inbox: inbox) { changes in
                        if changes.isEmpty { self.playlist?.forgetTracks() }
                        changed()
                    }
                }
            }
        }
    }

    package func sources() async throws -> (all: [OpenHome.Source], current: OpenHome.Source?) {
        // A player whose list is unreadable is used as one without sources.
        let all =
            try await ask(OpenHome.Product.sourceXml)?["Value"].flatMap { try? OpenHome.Source.list(parsing: $0) } ?? []
        let index = try await ask(OpenHome.Product.sourceIndex)?.int("Value")
        return (all, all.first { $0.index == index })
    }

    package func select(_ source: OpenHome.Source) async throws {
        try await product.call(OpenHome.Product.setSourceIndex, source.index)
    }

    package func isInStandby() async throws -> Bool { try await ask(OpenHome.Product.standby)?.bool("Value") ?? false }

    package func setStandby(_ isOn: Bool) async throws { try await product.call(OpenHome.Product.setStandby, isOn) }

    package func read() async throws -> State {
        do {
            let source = try await sources().current
            let track = try await ask(OpenHome.Info.track)
            let time = try await ask(OpenHome.Time.time)
            let text = try await ask(OpenHome.Info.metatext)?["Value"]?.trimmed.nonEmpty
            return State(
                source: source, transport: try await transportState(of: source), uri: track?["Uri"]?.trimmed.nonEmpty,
                track: track?["Metadata"].flatMap(DIDL.first)?.resolvingAddresses(against: WebAddress(device.location)),
                streamTitle: text.flatMap { $0.hasPrefix("<") ? DIDL.first(in: $0)?.title.nonEmpty : $0 },
                position: time?.int("Seconds", as: .seconds),
                duration: time?.int("Duration", as: .seconds).flatMap { $0 > 0 ? $0 : nil })
        } catch {
            for subscription in subscriptions { subscription.restart() }
            throw error
        }
    }

    /// Sends a command to whichever source is current.
    package func send(_ command: Command) async throws {
        let source = try await sources().current
        // Play would start the track again.
        if command == .play, try await transportState(of: source) == "Playing" { return }
        let actions: [Command: any UPnPService] =
            switch control(of: source) {
            case .radio: [.play: OpenHome.Radio.play, .pause: OpenHome.Radio.pause, .stop: OpenHome.Radio.stop]
            case .receiver:
                [.play: OpenHome.Receiver.play, .pause: OpenHome.Receiver.stop, .stop: OpenHome.Receiver.stop]
            case .transport:
                [
                    .play: OpenHome.Transport.play, .pause: OpenHome.Transport.pause, .stop: OpenHome.Transport.stop,
                    .next: OpenHome.Transport.skipNext, .previous: OpenHome.Transport.skipPrevious,
                ]
            case .playlist:
                [
                    .play: OpenHome.Playlist.play, .pause: OpenHome.Playlist.pause, .stop: OpenHome.Playlist.stop,
                    .next: OpenHome.Playlist.next, .previous: OpenHome.Playlist.previous,
                ]
            case .none: command == .play ? [.play: OpenHome.Playlist.play] : [:]
            }
        guard let action = actions[command] else { throw Self.cannot(source) }
        try await service(of: action).call(action)
    }

    package func seek(to seconds: Int) async throws {
        let source = try await sources().current
        switch control(of: source) {
        case .playlist:
            try await service(of: OpenHome.Playlist.play).call(OpenHome.Playlist.seekSecondAbsolute, seconds)
        case .radio: try await service(of: OpenHome.Radio.play).call(OpenHome.Radio.seekSecondAbsolute, seconds)
        case .transport:
            let stream = try await ask(OpenHome.Transport.streamId)?["StreamId"].flatMap { UInt32($0.trimmed) } ?? 0
            try await service(of: OpenHome.Transport.play).call(OpenHome.Transport.seekSecondAbsolute, stream, seconds)
        case .receiver, .none: throw Self.cannot(source)
        }
    }

    package func playRadio(uri: String, metadata: String) async throws {
        let radio = try service(of: OpenHome.Radio.play)
        try await radio.call(OpenHome.Radio.setChannel, uri, metadata)
        try await radio.call(OpenHome.Radio.play)
    }

    private enum Control { case playlist, radio, receiver, transport, none }

    private func control(of source: OpenHome.Source?) -> Control {
        switch source?.type {
        case "Playlist", nil: .playlist
        case "Radio" where offers(OpenHome.Radio.self): .radio
        case "Receiver" where offers(OpenHome.Receiver.self): .receiver
        default: offers(OpenHome.Transport.self) ? .transport : .none
        }
    }

    private func transportState(of source: OpenHome.Source?) async throws -> String? {
        switch control(of: source) {
        case .playlist: try await ask(OpenHome.Playlist.transportState)?["Value"]
        case .radio: try await ask(OpenHome.Radio.transportState)?["Value"]
        case .receiver: try await ask(OpenHome.Receiver.transportState)?["Value"]
        case .transport: try await ask(OpenHome.Transport.transportState)?["State"]
        case .none: nil
        }
    }

    /// Nil if the service is missing or refuses.
    private func ask<Service: UPnPService>(_ query: Service) async throws -> SOAPArguments? {
        guard let service = RemoteService(Service.self, of: device) else { return nil }
        return try await unlessRefused { try await service.call(query) }
    }

    private func service<Service: UPnPService>(of _: Service) throws -> RemoteService {
        guard let service = RemoteService(Service.self, of: device) else {
            throw Failure(
                .unsupported, "It has no \(Service.declaration.name) service.", hint: "Use its own app for that.")
        }
        return service
    }

    private static func cannot(_ source: OpenHome.Source?) -> Failure {
        Failure(
            .conflict, "Its present source, \(source?.name ?? "unnamed"), cannot do that.",
            hint: "Choose another source.", remedy: .chooseSource)
    }
}
