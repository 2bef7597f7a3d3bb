import HearthBase
import HubCore

extension Devices {
    private static let pauseAfterFailure = Duration.seconds(5)

    /// Runs `work` whenever a device is online, and `otherwise` when it is not or `work` has failed, until cancelled.
    func whilePresent(
        _ id: String, _ work: @escaping @Sendable (Device) async throws -> Void,
        otherwise: @Sendable () async -> Void
    ) async throws {
        @Sendable func present() -> Device? { device(savedAs: id).flatMap { $0.isOnline ? $0 : nil } }
        while true {
            try Task.checkCancellation()
            let found = present()
            if found == nil { await otherwise() }
            do {
                try await race(
                    {
                        for await _ in self.changes() {
                            let now = present()
                            if now?.id != found?.id || now?.summary.features != found?.summary.features { return }
                        }
                    },
                    {
                        if let found { try await work(found) }
                        await untilCancelled()
                    })
            } catch let failure as Failure {
                Log.detail("Following a device failed: \(failure)")
                await otherwise()
                await laterChanges().waitForNext(atMost: Self.pauseAfterFailure)
            }
        }
    }
}
