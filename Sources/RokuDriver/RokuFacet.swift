import HearthBase
import HearthNet
import HubCore
import MediaModel
import RokuKit
import Synchronization

/// A Roku as the hub sees it: a remote, a player and a source of sound.
final class RokuFacet: Facet {
    private static let wakeTime = Duration.seconds(30)

    let record: FacetRecord
    let client: RokuClient
    let is4K: Bool
    let playing = Mutex(RokuPlaying())
    private let network: Network

    init(record: FacetRecord, client: RokuClient, is4K: Bool = false, network: Network) {
        self.record = record
        self.client = client
        self.is4K = is4K
        self.network = network
    }

    func advice(lacking feature: Feature) -> String? {
        switch feature {
        case .seek: "Use the keys rewind, forward and replay."
        case .listen: RokuAudioStream.unsupported.description
        default: nil
        }
    }

    /// Wakes both cards, since the TV may have moved between cable and Wi-Fi since it was last seen.
    private func sendWakePackets() {
        guard let socket = attempt("Opening a socket", { try UDPSocket() }) else { return }
        for card in record.macAddresses.compactMap(MACAddress.init) {
            for interface in network.lan {
                attempt("Waking by \(interface.name)") {
                    try socket.send(
                        card.wakePacket, to: Endpoint(.broadcast, port: MACAddress.wakePort), via: interface)
                }
            }
        }
    }
}

extension RokuFacet: KeyPad, TextEntry, PowerSwitch {
    func press(_ keys: [String]) async throws {
        let keys = try keys.map(RokuKey.init(checking:))
        // A device without the feature answers OK and does nothing.
        if keys.contains(.findRemote), try await !client.deviceInfo().canFindRemote {
            throw Failure(
                .unsupported, "The Roku cannot make its remote sound.", hint: "That needs a remote with a speaker.")
        }
        try await client.press(keys)
    }

    func hold(_ key: String, while body: () async throws -> Void) async throws {
        try await client.hold(RokuKey(checking: key), while: body)
    }

    func type(_ text: String) async throws { try await client.type(text) }
    func setText(_ text: String) async throws { try await client.setText(text) }

    func setPower(on: Bool) async throws {
        guard on else { return try await client.press([.powerOff]) }
        try await client.powerOn(within: Self.wakeTime) { self.sendWakePackets() }
    }
}

extension RokuFacet: AppLauncher {
    func apps() async throws -> [RemoteApp] { try await client.apps().map(RemoteApp.init) }

    func app(withID text: String) -> RemoteApp? {
        let isInput = text.hasPrefix("tvinput.")
        return isInput || text == "dev" || UInt32(text) != nil ? RemoteApp(id: text, name: text, isInput: isInput) : nil
    }

    func icon(of app: String) async throws -> AppIcon {
        let icon = try await client.icon(of: app)
        return AppIcon(mimeType: icon.mimeType, bytes: icon.bytes)
    }

    func launch(_ app: String, contentID: String?, mediaType: String?) async throws {
        let link = ["contentId": contentID, "mediaType": mediaType].compactMapValues { $0?.nonEmpty }
        try await client.launch(app, parameters: link)
    }
}

extension RokuFacet: Tuner, StateReporter {
    func channels() async throws -> [RemoteChannel] {
        do {
            return try await client.channels().filter { !$0.isHidden }.map(RemoteChannel.init)
        } catch let failure as Failure where failure == RokuFailure.notFound {
            return []
        }
    }

    func tune(to number: String) async throws { try await client.perform(TVChannel.request(tuningTo: number)) }
    func state() async throws -> RemoteState { RemoteState(try await client.state()) }

    func watch(_ report: @escaping @Sendable (Result<RemoteState, Failure>) async -> Void) async {
        await attempt("Watching the Roku") { try await client.watch { await report($0.map(RemoteState.init)) } }
    }
}

extension RokuFacet: SoundSource {
    private struct Sound: LiveSource {
        let client: RokuClient
        let videoDelay: @Sendable () -> Duration

        func run(into output: any LiveOutput) async throws {
            try await RokuAudioStream(from: client, videoDelay: videoDelay).run {
                output.send(LiveSound(opus: $0, number: $1))
            }
        }
    }

    func sound(videoDelay: @escaping @Sendable () -> Duration) -> any LiveSource {
        Sound(client: client, videoDelay: videoDelay)
    }
}
