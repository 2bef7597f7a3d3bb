import HearthBase
import HubCore
import MediaModel
import Synchronization
import UPnPKit

/// Finds out what a UPnP device can do: from the services in its description, the actions that they list, and the
/// formats that it takes. What a device will not tell is taken to work, so that it can be tried.
final class FeatureSurvey: Sendable {
    /// A device that is slower is listed without waiting, and asked again at its next probe.
    private static let patience = Duration.seconds(1)
    private static let everyKind: Set<Feature> = [.audio, .video, .photos]

    private let devices: Devices
    private let trustsSaved: Bool
    /// What players have answered, by facet.
    private let answers = Mutex<[String: Set<Feature>]>([:])

    /// - Parameter trustsSaved: Whether a known player is spared the questions, as a lone command's time requires.
    init(devices: Devices, trustsSaved: Bool) {
        self.devices = devices
        self.trustsSaved = trustsSaved
    }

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
            features.formUnion([.play, .live])
            add([.volume], ifItHas: RenderingControl.self)
            features.formUnion(
                await ask(device, facetID: facetID, assuming: Self.everyKind.union([.seek, .gapless])) {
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
        if RendererQuirks.of(device).isComplete { return assumed }
        if let known = answers.withLock({ $0[facetID] }) { return known }
        // A record from before features were declared has no `inspect`.
        let saved = devices.device(owning: facetID)?.records.first {
            $0.id == facetID && $0.features.contains(.inspect)
        }
        let former = saved?.features.intersection(assumed)
        if trustsSaved, let former { return former }
        let answer = await attempt("Asking what \(device.name) can do") {
            try await withDeadline(Self.patience, waitingFor: device.name, questions)
        }
        answers.withLock { if $0.count < Limits.devices { $0[facetID] = answer } }
        return answer ?? former ?? assumed
    }

    private static func kinds(in sink: [ProtocolInfo]?) -> Set<Feature> {
        Feature.implied(by: PlayerFormats(sink: sink ?? [], fetchesHTTPS: false))
    }

    private static func actions(of device: DeviceDescription) async throws -> Set<Feature> {
        guard let service = RemoteService(AVTransport.self, of: device), service.endpoint.scpdURL != nil,
            let scpd = try await unlessRefused(service.describe), scpd.action(named: AVTransport.play.name) != nil
        else { return [.seek, .gapless] }
        let needs: [Feature: AVTransport] = [.seek: .seek, .gapless: .setNextAVTransportURI]
        return Set(needs.filter { scpd.action(named: $0.value.name) != nil }.keys)
    }
}
