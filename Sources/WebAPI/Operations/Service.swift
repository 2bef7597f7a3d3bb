import Hub

/// A hub with the list of who may use it: what both the web server and the command line's socket serve.
package struct Service: Sendable {
    package let hub: Hub
    let pairing: Pairing
    let securePort: SecurePort

    package init(_ options: Hub.Options) throws {
        hub = try Hub(options)
        pairing = try Pairing(hub.core)
        securePort = SecurePort(hub.core)
    }

    func call(by caller: Call.Caller) -> Call {
        Call(hub: hub, caller: caller, pairing: pairing, securePort: securePort)
    }
}
