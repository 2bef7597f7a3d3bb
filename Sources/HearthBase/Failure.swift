import Glibc

/// An error worded for the person who meets it: what went wrong, and what to do next.
public struct Failure: Error, Codable, Equatable, Sendable, CustomStringConvertible {
    /// What sort of thing went wrong. It decides the HTTP status and the exit code.
    package enum Kind: String, Codable, CaseIterable, Sendable {
        /// The request is malformed.
        case invalid
        case unpaired, forbidden, notFound
        /// The request is sound but does not fit the present state.
        case conflict
        /// The device or this machine cannot do that at all.
        case unsupported
        /// One of the `Limits` was passed.
        case limit
        case tooFrequent
        /// A disk is away, or the hub has no room just now. The same request may work later.
        case unavailable
        /// A device answered, and said no or made no sense.
        case refused
        /// Nothing was sent, since no connection could be made.
        case unreachable
        /// The connection broke, so what was sent may or may not have arrived.
        case disconnected
        case timeout
        /// This machine failed: a disk, a port, a missing program.
        case system
    }

    /// What a hint asks for, so that an app can word it with its own commands.
    package enum Remedy: Sendable {
        case startPlayback
        /// As `startPlayback`, on a device that may first ask for permission on its screen.
        case startPlaybackAndConfirm
        case reloadQueue, shortenQueue
        case askGroupLeader, leaveGroup
        case chooseSource, listSources
        case inspectDevice
    }

    package let kind: Kind
    /// The cause, as a sentence.
    public let message: String
    /// The next step, where there is one.
    public let hint: String?
    /// A device's own number for its refusal, for deciding what to try next. It stays within this process.
    package private(set) var code: Int?
    /// What `hint` asks for, where an app may have a command for it. It stays within this process.
    package private(set) var remedy: Remedy?

    private enum CodingKeys: CodingKey { case kind, message, hint }

    /// Whether the device was out of reach, as opposed to having answered no.
    public var isAboutConnection: Bool { [.unreachable, .disconnected, .timeout].contains(kind) }

    package init(_ kind: Kind, _ message: String, hint: String? = nil, code: Int? = nil, remedy: Remedy? = nil) {
        self.kind = kind
        self.message = message
        self.hint = hint
        self.code = code
        self.remedy = remedy
    }

    /// A player's answer when another sender's track has taken the place of the one that it was starting.
    package static let overtaken = Failure(.conflict, "Someone else has started something on it.")

    /// Any error as a `Failure`.
    package init(_ error: any Error) {
        self = error as? Failure ?? Failure(.system, error is CancellationError ? "It was cancelled." : "\(error)")
    }

    /// A failed system call, as in "Cannot open a.flac: Permission denied."
    package init(errno code: Int32, doing action: String, hint: String? = nil) {
        let kind: Kind =
            switch code {
            case ENOENT, ENOTDIR: .notFound
            case EACCES, EPERM: .forbidden
            case EADDRINUSE: .conflict
            case ECONNREFUSED, EHOSTUNREACH, ENETUNREACH, ENETDOWN: .unreachable
            case ECONNRESET, EPIPE, ENOTCONN: .disconnected
            case ETIMEDOUT: .timeout
            default: .system
            }
        self.init(kind, "Cannot \(action): \(String(cString: strerror(code))).", hint: hint)
    }

    /// The cause and the next step together.
    public var description: String { hint.map { "\(message) \($0)" } ?? message }

    /// The same failure, saying which device or file it concerns.
    package func concerning(_ subject: String, hint fallback: String? = nil) -> Failure {
        Failure(
            kind, message.contains(subject) ? message : "\(subject): \(message)", hint: hint ?? fallback, code: code,
            remedy: remedy)
    }
}
