import HearthBase

/// A stand-in for a device, which a test in another process can steer.
package protocol Simulator: Sendable {
    /// Serves until cancelled. The ports are taken before this, when the simulator is made.
    func run() async throws
    /// Obeys a line of a test's script, such as `mode limited`, and returns what the test should see.
    func obey(_ verb: String, _ argument: String) async throws -> JSON
}

extension Failure {
    package static func unknownVerb(_ verb: String) -> Failure { Failure(.invalid, "There is no verb \(verb).") }
}
