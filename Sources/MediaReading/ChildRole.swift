import Synchronization

/// A job for a child process that is this same executable, started with a hidden argument.
final class ChildRole: Sendable {
    private let argument: String
    private let isOffered = Atomic(false)

    init(argument: String) { self.argument = argument }

    /// How to start the child, or nil in a program, such as a test, that never called `offer`.
    var command: [String]? { isOffered.load(ordering: .relaxed) ? ["/proc/self/exe", argument] : nil }

    /// Whether this process is the child.
    var isRequested: Bool { CommandLine.arguments.dropFirst().elementsEqual([argument]) }

    /// Says that this executable plays the role when it is requested.
    func offer() { isOffered.store(true, ordering: .relaxed) }
}
