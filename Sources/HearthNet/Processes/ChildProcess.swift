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

    /// What outlives the owner, so that the process is always reaped.
    private final class Life: Sendable {
        /// Nil once reaped, when the number may already be another process's.
        let id: Mutex<pid_t?>
        let errors = Mutex<[UInt8]>([])
        let status = Promise<Int32>()

        init(id: pid_t) { self.id = Mutex(id) }
    }

    /// Starts `arguments[0]`, looked up in `PATH`. It gets `files` as descriptors 3, 4 and so on, and no others.
    /// Without an `environment` it gets this process's.
    package init(_ arguments: [String], passing files: [OpenFile] = [], environment: [String: String]? = nil) throws {
        let input = try Self.pipe()
        let output = try Self.pipe()
        let errors = try Self.pipe()
        defer { for end in [input.read, output.write, errors.write] { close(end) } }
        self.input = Descriptor(taking: input.write)
        self.output = Descriptor(taking: output.read)
        do {
            let descriptors = [input.read, output.write, errors.write] + files.map(\.descriptor)
            life = Life(id: try Self.spawn(arguments, descriptors: descriptors, environment: environment))
        } catch {
            close(errors.read)
            throw error
        }
        startThread(named: "child") { [life] in Self.watch(life, errors: errors.read) }
    }

    deinit { stop() }

    /// The last of what it wrote to standard error.
    package var errorText: String { life.errors.withLock { String(decoding: $0, as: UTF8.self).trimmed } }

    /// Waits for the end: the exit code, or 128 plus the signal that ended it.
    package var status: Int32 { get async throws { try await life.status.value } }

    package func stop(signal: Int32 = SIGKILL) {
        life.id.withLock { id in _ = id.map { kill($0, signal) } }
    }

    /// Runs a program to its end and returns what it printed, or throws its last complaint.
    package static func run(
        _ arguments: [String], input: [UInt8] = [], passing files: [OpenFile] = [],
        environment: [String: String]? = nil, timeout: Duration
    ) async throws -> [UInt8] {
        let child = try ChildProcess(arguments, passing: files, environment: environment)
        let name = arguments.first ?? ""
        return try await withDeadline(timeout, waitingFor: name) {
            async let _ = child.feed(input)
            var printed: [UInt8] = []
            while let bytes = try await child.output.read() {
                printed += bytes
                guard printed.count <= Limits.replyBytes else {
                    throw Failure(.limit, "\(name) printed more than \(Limits.describe(bytes: Limits.replyBytes)).")
                }
            }
            let status = try await child.status
            guard status != 0 else { return printed }
            let complaint = child.errorText.split(whereSeparator: \.isNewline).last.map(String.init)
            throw Failure(.refused, "\(name) failed: \(complaint ?? "exit status \(status)")")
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

    private static func spawn(_ arguments: [String], descriptors: [Int32], environment: [String: String]?) throws
        -> pid_t
    {
        var actions = posix_spawn_file_actions_t()
        var attributes = posix_spawnattr_t()
        posix_spawn_file_actions_init(&actions)
        posix_spawnattr_init(&attributes)
        // Copies above the target range, so that placing one descriptor cannot overwrite another.
        let copies = descriptors.map { fcntl($0, F_DUPFD_CLOEXEC, Int32(descriptors.count)) }
        let words = arguments.map { strdup($0) }
        let variables = (environment ?? ProcessInfo.processInfo.environment).map { strdup("\($0)=\($1)") }
        defer {
            posix_spawn_file_actions_destroy(&actions)
            posix_spawnattr_destroy(&attributes)
            for copy in copies { close(copy) }
            for word in words + variables { free(word) }
        }
        for (target, copy) in copies.enumerated() { posix_spawn_file_actions_adddup2(&actions, copy, Int32(target)) }
        posix_spawn_file_actions_addclosefrom_np(&actions, Int32(copies.count))
        var all = sigset_t()
        var none = sigset_t()
        sigfillset(&all)
        posix_spawnattr_setsigdefault(&attributes, &all)
        posix_spawnattr_setsigmask(&attributes, &none)
        posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK))

        var id: pid_t = 0
        let name = arguments.first ?? ""
        let code = posix_spawnp(&id, name, &actions, &attributes, words + [nil], variables + [nil])
        if code == ENOENT {
            throw Failure(.unsupported, "\(name) is not installed.", hint: "Install it and try again.")
        }
        guard code == 0 else { throw Failure(errno: code, doing: "start \(name)") }
        return id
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
