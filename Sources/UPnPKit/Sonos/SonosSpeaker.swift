import HearthBase

/// The transport, queue and group volume of one Sonos speaker. Places in the queue count from 0.
package struct SonosSpeaker: Sendable {
    private static let queueID = "Q:0"
    private static let queueIsEmpty = 804

    package let uid: String
    package let transport: TransportClient
    private let directory: DirectoryClient
    private let groupRendering: RemoteService?

    init?(_ device: DeviceDescription) {
        guard let transport = RemoteService(AVTransport.self, of: device),
            let directory = RemoteService(ContentDirectory.self, of: device)
        else { return nil }
        uid = String(device.udn.trimmingPrefix("uuid:"))
        self.transport = TransportClient(transport)
        self.directory = DirectoryClient(directory)
        groupRendering = RemoteService(SonosService.GroupRenderingControl.self, of: device)
    }

    func follow(inbox: EventInbox, changed: @escaping @Sendable () -> Void) async {
        async let queue: Void = Subscription(to: directory.service).run(inbox: inbox) { _ in changed() }
        await transport.follow(inbox: inbox, changed: changed)
        await queue
    }

    package func queue(limit: Int) async throws -> DirectoryClient.Page {
        try await directory.children(of: Self.queueID, limit: limit)
    }

    /// Adds a track at `index`, or at the end for nil.
    package func enqueue(uri: String, metadata: String, at index: Int?) async throws {
        try await transport.service.call(
            SonosService.Transport.addURIToQueue, 0, uri, metadata, index.map { $0 + 1 } ?? 0, false)
    }

    package func remove(at index: Int) async throws {
        try await transport.service.call(
            SonosService.Transport.removeTrackFromQueue, 0, "\(Self.queueID)/\(index + 1)", 0)
    }

    package func move(from index: Int, to destination: Int) async throws {
        // Sonos wants the entry to insert before, counted from 1 and before the move.
        let before = destination > index ? destination + 2 : destination + 1
        try await transport.service.call(SonosService.Transport.reorderTracksInQueue, 0, index + 1, 1, before, 0)
    }

    package func clearQueue() async throws {
        do {
            try await transport.service.call(SonosService.Transport.removeAllTracksFromQueue, 0)
        } catch let refusal as Failure where refusal.code == Self.queueIsEmpty {}
    }

    /// Adding to the queue does not make it the source, and play modes are refused until it is.
    package func selectQueue() async throws {
        let source = try await transport.service.call(AVTransport.getMediaInfo, 0)["CurrentURI"]
        if source != SonosURI.queue(of: uid) { try await transport.load(uri: SonosURI.queue(of: uid), metadata: "") }
    }

    package func playQueue(at index: Int) async throws {
        try await selectQueue()
        try await transport.service.call(AVTransport.seek, 0, "TRACK_NR", String(index + 1))
        try await transport.resume()
    }

    package func groupVolume() async throws -> Int? {
        try await groupRendering?.call(SonosService.GroupRenderingControl.getGroupVolume, 0).int(
            "CurrentVolume", as: .volume)
    }

    /// False if the speaker has no group volume.
    package func setGroupVolume(_ level: Int) async throws -> Bool {
        // The rooms are scaled from their levels at the last snapshot, which may be long out of date.
        try await groupRendering?.call(SonosService.GroupRenderingControl.snapshotGroupVolume, 0)
        return try await groupRendering?.call(SonosService.GroupRenderingControl.setGroupVolume, 0, level) != nil
    }
}
