import HearthBase

/// The protocol's names and limits.
package enum Sendspin {
    /// A player announces the first and is dialled, or dials a leader that announces the second.
    package static let playerService = "_sendspin._tcp"
    package static let leaderService = "_sendspin-server._tcp"
    package static let playerPort: UInt16 = 8928
    package static let leaderPort: UInt16 = 8927
    package static let path = "/sendspin"

    static let version = 1
    static let playerRole = "player@v1"
    static let metadataRole = "metadata@v1"
    static let controllerRole = "controller@v1"

    /// For a message of JSON, and for any other. A longer one ends its connection.
    static let textBytes = 64 << 10
    package static let messageBytes = 1 << 20

    /// How long the other side may take over a greeting, and be silent afterwards.
    package static let greetingTime = Duration.seconds(10)
    static let patience = Duration.seconds(12)
}

/// The forms of the protocol that players speak.
package enum Dialect: Sendable {
    case current
    /// Encrypted, with a shorter header on sound and some older names.
    case earlyNoise
    /// The same without encryption, from before June 2026.
    case clearText
}

extension Failure {
    static func malformed(_ what: String) -> Failure { Failure(.refused, "It sent \(what).") }

    static let hungUp = Failure(.disconnected, "It has hung up.")
}
