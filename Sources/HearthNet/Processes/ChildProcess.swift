import CSpawn
import CSystem
import FoundationEssentials
import Glibc
import HearthBase
import Synchronization

/// Another program, started without a shell. It is killed when its owner lets go of it.
package final class ChildProcess: Sendable {
    /// Its standard input. Close it to signal the end.
    package let input: Descriptor
    package let output: Descriptor
    private let life: Life
    /// Both ends of a pipe that only this process can write to.
    private let lifeline: [Descriptor]

    /// What outlives the owner, so that the process is always reaped.
    private final class Life: Sendable {
        /// Nil once reaped, when the number may already be another process's.
        let id: Mutex<pid_t?>
        let errors = Mutex<[UInt8]>([])
        let status = Promise<Int32>()
        /// The one port that a confined child may connect to.
        let port = Atomic<UInt16>(0)

        init(id: pid_t) { self.id = Mutex(id) }
    }

    /// Starts `arguments[0]`, looked up in `PATH`.
    ///
    /// - Parameters:
    ///   - environment: Without one it gets this process's.
    ///   - proxy: If given, it and its own children can connect to nothing else.
    ///   - isServer: For a program that would not notice if this process were killed. The system then kills it too.
    package init(
        _ arguments: [String], environment: [String: String]? = nil, confinedTo proxy: GuardProxy? = nil,
        isServer: Bool = false
    ) throws {
        let lifeline = isServer ? try Self.pipe() : nil
        self.lifeline = [lifeline?.read, lifeline?.write].compactMap { $0.map(Descriptor.init(taking:)) }
        let input = try Self.pipe()
        let output = try Self.pipe()
        let errors = try Self.pipe()
        defer { for end in [input.read, output.write, errors.write] { close(end) } }
        self.input = Descriptor(taking: input.write)
        self.output = Descriptor(taking: output.read)
        var environment = environment ?? ProcessInfo.processInfo.environment
        if let proxy {
            environment = environment.filter { !$0.key.lowercased().hasSuffix("_proxy") }
            for name in ["http_proxy", "https_proxy"] { environment[name] = proxy.url }
        }
        let child = Self.spawn(
            arguments, environment, pipes: [input.read, output.write, errors.write], lifeline: lifeline?.read,
            isConfined: proxy != nil)
        guard child.error == 0 else {
            close(errors.read)
            let name = arguments.first ?? ""
            throw child.error == ENOENT
                ? Failure(.unsupported, "\(name) is not installed.", hint: "Install it and try again.")
                : Failure(errno: child.error, doing: "start \(name)")
        }
        life = Life(id: child.id)
        if let proxy {
            confine(to: proxy)
            startThread(named: "confinement") { [life, requests = child.requests] in
                Self.judgeConnections(requests, of: life)
            }
        }
        startThread(named: "child") { [life] in Self.watch(life, errors: errors.read) }
    }

    deinit { stop() }

    /// Whether a program is in `PATH`. It is not started.
    package static func isInstalled(_ program: String) -> Bool {
        let folders = ProcessInfo.processInfo.environment["PATH"] ?? "/bin:/usr/bin"
        return folders.split(separator: ":").contains { access("\($0)/\(program)", X_OK) == 0 }
    }

    /// The last of what it wrote to standard error.
    package var errorText: String { life.errors.withLock { String(decoding: $0, as: UTF8.self).trimmed } }

    /// The last line of that.
    package var lastComplaint: String? { errorText.split(whereSeparator: \.isNewline).last?.trimmed }

    /// Waits for the end: the exit code, or 128 plus the signal that ended it.
    package var status: Int32 { get async throws { try await life.status.value } }

    /// Gives a child that was started confined another proxy.
    package func confine(to proxy: GuardProxy) { life.port.store(proxy.port, ordering: .releasing) }

    package func stop(signal: Int32 = SIGKILL) {
        life.id.withLock { id in _ = id.map { kill($0, signal) } }
    }

    /// Runs a program to its end and returns what it printed, or throws its last complaint.
    package static func run(
        _ arguments: [String], input: [UInt8] = [], environment: [String: String]? = nil,
        confinedTo proxy: GuardProxy? = nil, timeout: Duration
    ) async throws -> [UInt8] {
        let child = try ChildProcess(arguments, environment: environment, confinedTo: proxy)
        let name = arguments.first ?? ""
        return try await withDeadline(timeout, waitingFor: name) {
            async let _ = child.feed(input)
            var printed: [UInt8] = []
            while let bytes = try await child.output.read() {
                printed += bytes
                guard printed.count <= Limits.photoBytes else {
                    throw Failure(.limit, "\(name) printed more than \(Limits.describe(bytes: Limits.photoBytes)).")
                }
            }
            let status = try await child.status
            guard status != 0 else { return printed }
            throw Failure(.refused, "\(name) failed: \(child.lastComplaint ?? "exit status \(status)")")
        }
    }

    /// A program that stops reading says why in its exit status.
    private func feed(_ bytes: [UInt8]) async {
        await attempt("Writing to a program") { try await input.write(bytes) }
        input.close()
    }

    private static func pipe() throws -> (read: Int32, write: Int32) {
        var ends: [Int32] = [0, 0]
        guard hc_pipe(&ends, O_CLOEXEC) == 0 else { throw Failure(errno: errno, doing: "make a pipe") }
        return (ends[0], ends[1])
    }

    private static func spawn(
        _ arguments: [String], _ environment: [String: String], pipes: [Int32], lifeline: Int32?, isConfined: Bool
    ) -> hc_child {
        let words = arguments.map { strdup($0) }
        let variables = environment.map { strdup("\($0)=\($1)") }
        defer { for word in words + variables { free(word) } }
        return hc_spawn(words + [nil], variables + [nil], pipes, lifeline ?? -1, isConfined)
    }

    private static func judgeConnections(_ requests: Int32, of life: Life) {
        guard requests >= 0 else {
            return Log.noteOnce(
                "This system allows no seccomp filter, so a playlist could make ffmpeg connect past the hub's proxy.")
        }
        while hc_await_connection(requests) { hc_judge_connection(requests, life.port.load(ordering: .acquiring)) }
        close(requests)
    }

    private static func watch(_ life: Life, errors: Int32) {
        var buffer = [UInt8](repeating: 0, count: 4096)
        while true {
            let count = read(errors, &buffer, buffer.count)
            let wasInterrupted = count < 0 && errno == EINTR
            guard count > 0 || wasInterrupted else { break }
            life.errors.withLock { $0 = Array(($0 + buffer.prefix(max(count, 0))).suffix(4096)) }
        }
        close(errors)
        guard let id = life.id.withLock({ $0 }) else { return }
        var information = siginfo_t()
        var status = Int32(0)
        while waitid(P_PID, id_t(id), &information, WEXITED | WNOWAIT) < 0, errno == EINTR {}
        life.id.withLock { stored in
            waitpid(id, &status, 0)
            stored = nil
        }
        life.status.succeed(status & 0x7F == 0 ? status >> 8 & 0xFF : 128 + status & 0x7F)
    }
}
