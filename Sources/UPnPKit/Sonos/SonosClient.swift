import HearthBase
import HearthNet
import Synchronization

/// One Sonos room. Transport and queue commands go to whichever speaker coordinates its group at the time.
package final class SonosClient: Sendable {
    package let own: SonosSpeaker
    private let topologyService: RemoteService
    private let topologyEvents: Subscription
    private let eventedTopology = Mutex<SonosTopology?>(nil)
    private let lastCoordinator = Mutex<SonosSpeaker?>(nil)
    private let coordinatorChanges = Broadcast<Void>()

    /// Nil if the device is not a Sonos speaker.
    package init?(_ device: DeviceDescription) {
        guard let topology = RemoteService(SonosService.ZoneGroupTopology.self, of: device),
            let own = SonosSpeaker(device)
        else { return nil }
        self.own = own
        topologyService = topology
        topologyEvents = Subscription(to: topology)
    }

    /// In a large household the action can fail, and the last event stands in. Nil if there is neither.
    package func topology() async throws -> SonosTopology? {
        let reply = try await unlessRefused {
            try await topologyService.call(SonosService.ZoneGroupTopology.getZoneGroupState)
        }
        // An unreadable answer counts as a refusal.
        return reply?["ZoneGroupState"].flatMap { try? SonosTopology(parsing: $0) } ?? eventedTopology.withLock { $0 }
    }

    package func coordinator() async throws -> SonosSpeaker {
        let leader = try await topology()?.group(of: own.uid)?.coordinator
        if let last = lastCoordinator.withLock({ $0 }), last.uid == (leader?.uid ?? own.uid) {
            let address = WebAddress(last.transport.service.endpoint.controlURL)
            if last.uid == own.uid || address?.authority == WebAddress(leader?.location ?? "")?.authority {
                return last
            }
        }
        let speaker = if let leader, leader.uid != own.uid { try await speaker(for: leader) } else { own }
        lastCoordinator.withLock { $0 = speaker }
        coordinatorChanges.send(())
        return speaker
    }

    /// Follows the topology and the coordinator's transport and queue until cancelled.
    package func follow(inbox: EventInbox, changed: @escaping @Sendable () -> Void) async {
        await withDiscardingTaskGroup { group in
            group.addTask {
                await self.topologyEvents.run(inbox: inbox) { changes in
                    // After an unreadable event the last topology stands.
                    guard let topology = changes["ZoneGroupState"].flatMap({ try? SonosTopology(parsing: $0) }) else {
                        return
                    }
                    self.eventedTopology.withLock { $0 = topology }
                    changed()
                }
            }
            while !Task.isCancelled {
                let changes = coordinatorChanges.subscribe(keeping: 1)
                let speaker = lastCoordinator.withLock { $0 }
                // Neither job throws.
                try? await race(
                    { for await _ in changes { return } },
                    {
                        await speaker?.follow(inbox: inbox, changed: changed)
                        await untilCancelled()
                    })
            }
        }
    }

    package func join(coordinator uid: String) async throws {
        try await own.transport.load(uri: SonosURI.group(of: uid), metadata: "")
    }

    package func leaveGroup() async throws {
        guard try await topology()?.group(of: own.uid)?.members.count != 1 else { return }
        try await own.transport.service.call(SonosService.Transport.becomeCoordinatorOfStandaloneGroup, 0)
    }

    private func speaker(for member: SonosTopology.Member) async throws -> SonosSpeaker {
        let ownHost = WebAddress(topologyService.endpoint.controlURL)?.host
        func isAtHome(_ location: WebAddress) -> Bool {
            location.address?.isPrivate == true || location.host == ownHost
        }
        guard let location = WebAddress(member.location), isAtHome(location),
            let speaker = SonosSpeaker(try await DeviceDescription.fetch(from: location)), speaker.uid == member.uid
        else {
            throw Failure(
                .refused, "Its group's leader, \(member.room), is not at \(member.location).",
                hint: "Take it out of the group.", remedy: .leaveGroup)
        }
        return speaker
    }
}
