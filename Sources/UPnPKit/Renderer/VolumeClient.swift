import HearthBase
import Synchronization

/// Drives a RenderingControl service, in percent of the range that its SCPD gives.
package final class VolumeClient: Sendable {
    private let service: RemoteService
    private let subscription: Subscription
    private let state = Mutex(RendererState(location: ""))
    private let room: Budget.Claim
    private let knownScale = Mutex<VolumeScale?>(nil)

    package init(_ service: RemoteService) {
        self.service = service
        room = service.claimRoom()
        subscription = Subscription(to: service)
    }

    package func follow(inbox: EventInbox, changed: @escaping @Sendable () -> Void) async {
        await subscription.run(inbox: inbox) { [self] changes in
            state.withLock { state in
                state.merge(event: changes)
                state.fit(within: room)
            }
            changed()
        }
    }

    /// Asks the renderer. What it refuses to tell comes from its events, if any.
    package func read() async throws -> (level: Int?, isMuted: Bool?) {
        for query in [RenderingControl.getVolume, .getMute] {
            let reply = try await unlessRefused { try await service.call(query, 0, "Master") }
            state.withLock { state in
                state.merge(reply: reply ?? [:])
                state.fit(within: room)
            }
        }
        let now = state.withLock { $0 }
        let scale = try await scale()
        return (now.volume.map(scale.percent), now.isMuted)
    }

    package func setVolume(_ percent: Int) async throws {
        try await service.call(RenderingControl.setVolume, 0, "Master", await scale().level(percent))
    }

    package func changeVolume(by percent: Int) async throws {
        let reply = try await service.call(RenderingControl.getVolume, 0, "Master")
        guard let level = reply.int("CurrentVolume", as: .volume) else { throw VolumeScale.unknownLevel }
        try await service.call(RenderingControl.setVolume, 0, "Master", await scale().level(level, changedBy: percent))
    }

    package func setMuted(_ isMuted: Bool) async throws {
        try await service.call(RenderingControl.setMute, 0, "Master", isMuted)
    }

    /// A renderer that did not answer is asked again: taking 0 to 30 for 0 to 100 would mean full volume.
    private func scale() async throws -> VolumeScale {
        if let known = knownScale.withLock({ $0 }) { return known }
        let description = service.endpoint.scpdURL == nil ? nil : try await unlessRefused(service.describe)
        let scale = VolumeScale(maximum: description?.variable(named: "Volume")?.maximum)
        knownScale.withLock { $0 = scale }
        return scale
    }
}

/// Converts between percent and a device's own levels.
package struct VolumeScale: Sendable {
    static let unknownLevel = Failure(
        .unsupported, "It does not tell its volume.", hint: "Give a level from 0 to 100.")

    private let maximum: Int

    /// An SCPD that gives the data type's whole range says nothing about the device.
    package init(maximum: Int?) {
        self.maximum = maximum.flatMap { (1..<Int(Int16.max)).contains($0) ? $0 : nil } ?? 100
    }

    package func percent(_ level: Int) -> Int { (min(max(level, 0), maximum) * 100 + maximum / 2) / maximum }

    package func level(_ percent: Int) -> Int { (min(max(percent, 0), 100) * maximum + 50) / 100 }

    /// A step always moves the level, however coarse the device's scale.
    package func level(_ current: Int, changedBy percent: Int) -> Int {
        let step = percent.signum() * max(1, level(Int(min(percent.magnitude, 100))))
        return min(max(min(max(current, 0), maximum) + step, 0), maximum)
    }
}
