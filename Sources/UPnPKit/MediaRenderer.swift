import HearthBase
import HearthNet

/// What every call throws, unless it is cancelled.
public typealias Failure = HearthBase.Failure

/// A TV, speaker or other UPnP renderer on the home network.
///
///     for renderer in await MediaRenderer.discover() where renderer.name == "Kitchen" {
///         try await renderer.play("http://192.168.1.2/song.mp3", title: "Song", mimeType: "audio/mpeg")
///     }
///
/// Every call has a deadline and can be cancelled. The description of an error gives its cause and the next step.
public struct MediaRenderer: Sendable {
    /// What a renderer is doing. Times are in seconds, and whatever it does not tell is nil.
    public struct Status: Equatable, Sendable {
        /// False when it is paused, stopped or still loading.
        public let isPlaying: Bool
        /// The title of the current track.
        public let title: String?
        /// How far into the track it is.
        public let position: Double?
        /// How long the track lasts.
        public let duration: Double?
    }

    /// What it calls itself.
    public let name: String
    private let transport: TransportClient
    private let volume: VolumeClient?

    /// Searches the home network for `duration`, and returns the renderers that answered, in order of name.
    public static func discover(for duration: Duration = .milliseconds(1500)) async -> [MediaRenderer] {
        let browser = SSDPBrowser(network: Network(), targets: [AVTransport.declaration.type])
        let (locations, heard) = AsyncStream<String>.makeStream()
        do {
            try await race(
                { try await browser.run { heard.yield($0.location) } }, { try await Task.sleep(for: duration) })
        } catch {
            Log.detail("The search for renderers ended early. \(Failure(error))")
        }
        heard.finish()
        return await withTaskGroup(of: MediaRenderer?.self) { group in
            for location in await locations.reduce(into: Set<String>(), { $0.insert($1) }) {
                // A device that cannot be read, or is no renderer, is left out.
                group.addTask { try? await MediaRenderer(descriptionURL: location) }
            }
            return await group.reduce(into: []) { $0.append($1) }.compactMap(\.self).sorted { $0.name < $1.name }
        }
    }

    /// The renderer whose UPnP description is at that address.
    public init(descriptionURL: String) async throws {
        guard let location = WebAddress(descriptionURL) else {
            throw Failure(.invalid, "\(descriptionURL) is not an HTTP address.")
        }
        let device = try await DeviceDescription.fetch(from: location)
        guard let service = RemoteService(AVTransport.self, of: device) else {
            throw Failure(.unsupported, "\(device.name) is not a renderer.")
        }
        name = device.name
        transport = TransportClient(service)
        volume = RemoteService(RenderingControl.self, of: device).map(VolumeClient.init)
    }

    /// Replaces whatever is playing. The renderer fetches `url` itself, and many refuse it without its `mimeType`.
    public func play(_ url: String, title: String, mimeType: String? = nil) async throws {
        let classes: [Substring?: String] = ["video": DIDLClass.video, "image": DIDLClass.photo]
        var object = DIDLObject(
            id: "1", parentID: "0", title: title, upnpClass: classes[mimeType?.prefix(5)] ?? DIDLClass.track)
        object.resources = [DIDLResource(url: url, protocolInfo: ProtocolInfo(mimeType: mimeType ?? "*"))]
        try await transport.play(uri: url, metadata: DIDL.document([object]))
    }

    /// Pauses. It is no error if it is paused already.
    public func pause() async throws { try await transport.pause() }

    /// Plays on after a pause.
    public func resume() async throws { try await transport.resume() }

    /// Stops. It is no error if it is stopped already.
    public func stop() async throws { try await transport.stop() }

    /// Goes to that many seconds from the start.
    public func seek(to seconds: Double) async throws { try await transport.seek(to: seconds) }

    /// Sets the volume, from 0 to 100 whatever the renderer's own scale.
    public func setVolume(_ percent: Int) async throws {
        guard let volume else { throw Failure(.unsupported, "The volume of \(name) is fixed.") }
        try await volume.setVolume(percent)
    }

    /// Asks what it is doing.
    public func status() async throws -> Status {
        let state = try await transport.read()
        return Status(
            isPlaying: state.transport == .playing, title: state.track?.displayTitle, position: state.position,
            duration: state.duration)
    }
}
