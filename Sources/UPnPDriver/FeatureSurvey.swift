import HearthBase
import HubCore
import MediaModel
import Synchronization
import UPnPKit

/// Finds out what a UPnP device can do: from the services in its description, the actions that they list, and the
/// formats that it takes. What a device will not tell is taken to work, so that it can be tried.
final class FeatureSurvey: Sendable {
    /// A device that is slower is listed without waiting, and probed again once it has answered.
    private static let patience = Duration.milliseconds(300)
    /// How long an answer serves for a device that is only being checked on.
    private static let lifetime = Duration.seconds(600)
    private static let everyKind: Set<Feature> = [.audio, .video, .photos]

    private let core: Core
    /// The latest questions to each player, by facet. Nil is no answer.
    private let inquiries = Mutex<[String: (answer: Promise<Set<Feature>?>, at: ContinuousClock.Instant)]>([:])

    init(_ core: Core) { self.core = core }

    /// For a device that has appeared or restarted, and may have changed.
    func forget(_ facetID: String) { inquiries.withLock { $0[facetID] = nil } }

    func features(of device: DeviceDescription, as kind: FacetKind, facetID: String) async -> Set<Feature> {
        var features: Set<Feature> = [.inspect]
        func add(_ more: Set<Feature>, ifItHas service: (some UPnPService).Type) {
            if device.service(service) != nil { features.formUnion(more) }
        }
        switch kind {
        case .server:
            features.insert(.browse)
        case .sonos:
            features.formUnion([.play, .audio, .live, .seek, .gapless, .queue, .group])
            add([.volume], ifItHas: RenderingControl.self)
            add([.groupVolume], ifItHas: SonosService.GroupRenderingControl.self)
        case .openhome:
            features.formUnion([.play, .sources])
            add([.volume], ifItHas: OpenHome.Volume.self)
            add([.group], ifItHas: OpenHome.Sender.self)
            add([.group], ifItHas: OpenHome.Receiver.self)
            add([.audio, .live], ifItHas: OpenHome.Radio.self)
            add([.live, .seek, .gapless, .queue], ifItHas: OpenHome.Playlist.self)
            if let playlist = OpenHomeClient(device)?.playlist {
                features.formUnion(
                    await ask(device, facetID: facetID, assuming: Self.everyKind) {
                        Self.kinds(in: try await unlessRefused(playlist.formats))
                    })
            }
        case .renderer:
            features.formUnion([.play, .live, .seek])
            add([.volume], ifItHas: RenderingControl.self)
            features.formUnion(
                await ask(device, facetID: facetID, assuming: Self.everyKind.union([.gapless])) {
                    async let sink = unlessRefused { try await SinkList.fetch(from: device) }
                    return try await Self.actions(of: device).union(Self.kinds(in: sink))
                })
        }
        return features
    }

    /// Which of `assumed` the player says that it has.
    private func ask(
        _ device: DeviceDescription, facetID: String, assuming assumed: Set<Feature>,
        _ questions: @escaping @Sendable () async throws -> Set<Feature>
    ) async -> Set<Feature> {
        if RendererMake.of(device).isComplete { return assumed }
        let answer = inquiry(facetID, of: device.name, questions)
        let former = core.devices.device(owning: facetID)?.records.first { $0.id == facetID }?.features
        // A record from before features were declared has no `inspect`.
        let meanwhile = former.flatMap { $0.contains(.inspect) ? $0.intersection(assumed) : nil } ?? assumed
        do {
            return try await withDeadline(Self.patience, waitingFor: device.name) { try await answer.value }
                ?? meanwhile
        } catch {
            if core.options.isServing { probeAgain(facetID, after: answer) }
            return meanwhile
        }
    }

    private func inquiry(
        _ facetID: String, of name: String, _ questions: @escaping @Sendable () async throws -> Set<Feature>
    ) -> Promise<Set<Feature>?> {
        inquiries.withLock { inquiries in
            if let known = inquiries[facetID], known.at.duration(to: .now) < Self.lifetime { return known.answer }
            if inquiries.count >= Limits.devices { inquiries = [:] }
            let answer = Promise<Set<Feature>?>()
            inquiries[facetID] = (answer, .now)
            core.tasks.spawn { answer.succeed(await attempt("Asking what \(name) can do", questions)) }
            return answer
        }
    }

    private func probeAgain(_ facetID: String, after answer: Promise<Set<Feature>?>) {
        core.tasks.spawn { [devices = core.devices] in
            guard try await answer.value != nil else { return }
            // The probe that did not wait may be only just ending.
            try await Task.sleep(for: Self.patience)
            if let device = devices.device(owning: facetID) { await devices.discovery.confirm([device]) }
        }
    }

    private static func kinds(in sink: [ProtocolInfo]?) -> Set<Feature> {
        Feature.implied(by: PlayerProfile(sink: sink ?? []))
    }

    /// A list that lacks the required action Stop, or the variables, was cut short and proves nothing.
    private static func actions(of device: DeviceDescription) async throws -> Set<Feature> {
        guard let service = RemoteService(AVTransport.self, of: device), service.endpoint.scpdURL != nil,
            let scpd = try await unlessRefused(service.describe)
        else { return [.gapless] }
        let isWhole = scpd.action(named: AVTransport.stop.name) != nil && !scpd.variables.isEmpty
        return isWhole && scpd.action(named: AVTransport.setNextAVTransportURI.name) == nil ? [] : [.gapless]
    }
}
