import HearthBase
import HearthNet
import Synchronization

/// Follows what devices announce by SSDP and by mDNS.
extension Discovery {
    private static let probesPerHost = 256
    private static let probesInAll = 768

    func heard(_ sighting: SSDPSighting) {
        tasks.spawn { [self] in
            let known = state.withLock { $0.announced[sighting.udn] }
            switch sighting.change {
            case .gone:
                state.withLock { $0.announced[sighting.udn] = nil }
                for id in known ?? [] { devices?.lost(id) }
            case .repeated where known?.allSatisfy(isOnline) == true:
                break
            default:
                let ids = try await probe(sighting).value
                state.withLock { $0.announced[sighting.udn] = ids }
            }
        }
    }

    private func isOnline(_ facetID: String) -> Bool {
        devices?.device(owning: facetID)?.facets.contains { $0.record.id == facetID } ?? false
    }

    /// The facets behind an announcement, or nil if they could not be read and it is worth asking again.
    private func probe(_ sighting: SSDPSighting) -> Promise<[String]?> {
        let (probe, isNew) = state.withLock { state in
            if let probe = state.probes[sighting.location] { return (probe, false) }
            let probe = Promise<[String]?>()
            // One machine that keeps announcing new locations must not keep the hub fetching them all.
            guard state.probesByHost[sighting.address, default: 0] < Self.probesPerHost,
                state.probes.count < Self.probesInAll
            else {
                probe.succeed(nil)
                return (probe, false)
            }
            state.probesByHost[sighting.address, default: 0] += 1
            state.probes[sighting.location] = probe
            return (probe, true)
        }
        guard isNew else { return probe }
        tasks.spawn { [self] in
            let found = await follow(
                .sighting(sighting), within: Self.probeTime, hasRestarted: sighting.change == .restarted
            )
            state.withLock { state in
                state.probes[sighting.location] = nil
                state.probesByHost[sighting.address] = state.probesByHost[sighting.address].flatMap {
                    $0 > 1 ? $0 - 1 : nil
                }
                if state.probes.isEmpty { idleness.send(()) }
            }
            probe.succeed(found.ids.isEmpty && found.failure != nil ? nil : found.ids)
        }
        return probe
    }

    /// Keeps the facets of one mDNS type in step with its announcements, until cancelled.
    func followServices(of type: String) async {
        var followed: [String: (sighting: MDNSSighting, task: Task<Void, Never>)] = [:]
        for await sightings in mdns.sightings(of: type) {
            state.withLock { $0.announcers[type] = Set(sightings.map(\.address)) }
            let present = Dictionary(sightings.map { ("\($0.service.name).\(type)@\($0.address)", $0) }) { $1 }
            for key in Set(followed.keys).union(present.keys) where followed[key]?.sighting != present[key] {
                // The changes of one service are taken in order.
                let earlier = followed[key]?.task
                earlier?.cancel()
                let task = tasks.spawn { [self] in
                    await earlier?.value
                    await update(service: key, to: present[key])
                }
                followed[key] = present[key].map { ($0, task) }
            }
        }
    }

    private func update(service key: String, to sighting: MDNSSighting?) async {
        var pause = Duration.seconds(1)
        while true {
            var found: (ids: [String], failure: Failure?)?
            if let sighting { found = await follow(.service(sighting), within: Self.probeTime) }
            // A facet that has moved is behind another announcement by now.
            let gone = state.withLock { state in
                let former = exchange(&state.announced[key], with: found?.ids) ?? []
                return former.filter { id in !state.announced.values.contains { $0.contains(id) } }
            }
            for id in gone { devices?.lost(id) }
            // A device may be announced before it answers, and is not announced again.
            guard found?.failure != nil, await nap(for: pause) else { return }
            pause = min(pause * 2, .seconds(60))
        }
    }
}
