import HearthBase
import HomeKitHosting
import Hub
import HubCore

/// A hub with the list of who may use it: what both the web server and the command line's socket serve.
package struct Service: Sendable {
    package let hub: Hub
    let pairing: Pairing
    let securePort: SecurePort
    let homeKit: HomeKitHost
    /// Succeeds when the hub must start again, since a backup is ready to replace its state.
    package let restart = Promise<Void>()

    package init(_ options: Hub.Options) throws {
        hub = try Hub(options)
        pairing = try Pairing(hub.core)
        securePort = SecurePort(hub.core)
        homeKit = HomeKitHost(hub)
    }

    /// Runs the hub and its accessories in Apple Home, until cancelled.
    package func run() async throws {
        async let accessories: Void = hub.core.supervisor.keep("Apple Home", homeKit.run)
        try await hub.run()
        await accessories
    }

    func call(by caller: Call.Caller) -> Call {
        Call(hub: hub, caller: caller, pairing: pairing, securePort: securePort, homeKit: homeKit, restart: restart)
    }
}
