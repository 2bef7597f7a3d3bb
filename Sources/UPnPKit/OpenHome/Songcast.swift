import HearthBase

/// Groups OpenHome players by pointing one's Receiver at another's Sender. The sound goes between them directly.
package struct Songcast: Sendable {
    private let sender: RemoteService?
    private let receiver: RemoteService?

    init(_ device: DeviceDescription) {
        sender = RemoteService(OpenHome.Sender.self, of: device)
        receiver = RemoteService(OpenHome.Receiver.self, of: device)
    }

    /// What a follower must be given. Nil if the player cannot lead.
    package func channel() async throws -> (uri: String, metadata: String)? {
        guard let metadata = try await sender?.call(OpenHome.Sender.metadata)["Value"],
            let uri = DIDL.first(in: metadata)?.resources.first?.url
        else { return nil }
        return (uri, metadata)
    }

    /// The address of the channel that the player follows, if any.
    package func followedChannel() async throws -> String? {
        guard let receiver, try await receiver.call(OpenHome.Receiver.transportState)["Value"] != "Stopped" else {
            return nil
        }
        return try await receiver.call(OpenHome.Receiver.sender)["Uri"]?.trimmed.nonEmpty
    }

    package func follow(uri: String, metadata: String) async throws {
        guard let receiver else {
            throw Failure(.unsupported, "It cannot follow another room.", hint: "Make it the group's leader instead.")
        }
        try await receiver.call(OpenHome.Receiver.setSender, uri, metadata)
        try await receiver.call(OpenHome.Receiver.play)
    }

    package func leave() async throws {
        try await receiver?.call(OpenHome.Receiver.stop)
        try await receiver?.call(OpenHome.Receiver.setSender, "", "")
    }
}
