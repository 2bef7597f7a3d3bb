import HearthBase
import HubCore
import MediaModel
import UPnPKit

/// A plain UPnP renderer: a TV, a receiver, gmediarender.
final class RendererPlayer: SeekingPlayer, GaplessPlayer, ExactlyPlaced, UPnPVolumeControl {
    let record: FacetRecord
    let volume: VolumeClient?
    private let transport: TransportClient
    private let sink: SinkList
    private let make: RendererMake
    private let inbox: EventInbox

    init?(_ device: DeviceDescription, record: FacetRecord, inbox: EventInbox) {
        guard let service = RemoteService(AVTransport.self, of: device) else { return nil }
        transport = TransportClient(service)
        sink = SinkList(of: device)
        make = .of(device)
        self.inbox = inbox
        self.record = record
        volume = RemoteService(RenderingControl.self, of: device).map(VolumeClient.init)
    }

    func profile() async -> PlayerProfile { make.profile(accepting: await sink.entries()) }

    func report() async throws -> PlayerReport {
        var report = PlayerReport(try await transport.read())
        report.isFollowed = transport.isLive
        return report
    }

    func exactPosition() async throws -> Double? {
        guard make.isComplete else { return nil }
        let reply = try await transport.service.call(AVTransport.getExactPosition, 0)
        return Quantity.seconds.checked(reply["Position"].flatMap(Double.init))
    }

    func follow(changed: @escaping @Sendable () -> Void) async {
        async let loudness: Void? = volume?.follow(inbox: inbox, changed: changed)
        await transport.follow(inbox: inbox, changed: changed)
        await loudness
    }

    func play(_ track: Track) async throws { try await transport.play(uri: track.url, metadata: track.metadata) }

    func preload(_ track: Track?) async throws {
        guard track != nil || make.withdrawsNext else {
            throw Failure(.unsupported, "It cannot be told to forget its next track.")
        }
        guard try await transport.setNext(uri: track?.url ?? "", metadata: track?.metadata ?? "") else {
            throw Failure(.unsupported, "It refused its next track.")
        }
    }

    func pause() async throws { try await transport.pause() }
    func resume() async throws { try await transport.resume() }
    func stop() async throws { try await transport.stop() }
    func seek(to seconds: Double) async throws { try await transport.seek(to: seconds) }
}
