import HearthBase

extension RokuClient {
    /// Switches the TV on and waits until it says so. The toggling `Power` key is never used.
    ///
    /// - Parameter wake: Sends Wake-on-LAN, for a TV so deeply asleep that it has left the network. It is called each
    ///   second for as long as the TV is not on.
    package func powerOn(within limit: Duration, wake: @escaping @Sendable () -> Void) async throws {
        try await race(
            { while try await !self.tryPowerOn() { try await Task.sleep(for: .milliseconds(500)) } },
            {
                for _ in 0..<limit.components.seconds {
                    try await Task.sleep(for: .seconds(1))
                    wake()
                }
                throw Failure(
                    .timeout, "The Roku did not switch on within \(limit.components.seconds) s.",
                    hint: "Switch it on by hand, and turn on Settings > System > Power > Fast TV start.")
            })
    }

    private func tryPowerOn() async throws -> Bool {
        do {
            try await press([.powerOn])
            return try await deviceInfo().power == .on
        } catch let failure as Failure where failure.isAboutConnection {
            return false
        } catch let failure as Failure where failure == RokuFailure.limited {
            guard try await deviceInfo().power == .on else { throw failure }
            return true
        }
    }
}
