import Glibc
import HearthBase
import HearthNet
import Synchronization

/// The terminal's settings before the remote took it. A signal handler can reach only a global.
nonisolated(unsafe) private var originalSettings = termios()
private let isTaken = Atomic(false)

/// Safe in a signal handler: it makes two system calls and allocates nothing.
private func restoreTerminal() {
    guard isTaken.exchange(false, ordering: .sequentiallyConsistent) else { return }
    let leave: StaticString = "\u{1B}[?2004l\u{1B}[?7h\u{1B}[?25h\u{1B}[?1049l"
    _ = write(STDOUT_FILENO, leave.utf8Start, leave.utf8CodeUnitCount)
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &originalSettings)
}

/// The whole terminal, key by key. It is put back as it was on every way out but SIGKILL.
struct RawTerminal {
    /// Signals that end the process at once. SIGINT, SIGTERM and SIGHUP cancel the command.
    private static let fatalSignals = [SIGQUIT, SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGSEGV]

    private let keyboard: Descriptor

    static func check() throws {
        guard isatty(STDIN_FILENO) == 1, isatty(STDOUT_FILENO) == 1 else {
            throw Failure(.invalid, "The remote needs a terminal.", hint: "In a script, use `hearthcast key`.")
        }
    }

    static func take(for body: (RawTerminal) async throws -> Void) async throws {
        // Opened anew, since making standard input non-blocking would affect the shell too.
        var number = open("/proc/self/fd/0", O_RDONLY | O_NOCTTY | O_CLOEXEC)
        if number < 0 { number = open("/dev/tty", O_RDONLY | O_CLOEXEC) }
        guard number >= 0, tcgetattr(STDIN_FILENO, &originalSettings) == 0 else {
            throw Failure(errno: errno, doing: "read the terminal")
        }

        let handlers = fatalSignals.map { number in
            signal(number) { number in
                restoreTerminal()
                signal(number, SIG_DFL)
                raise(number)
            }
        }
        defer {
            restoreTerminal()
            for (number, handler) in zip(fatalSignals, handlers) { signal(number, handler) }
        }
        var raw = originalSettings
        cfmakeraw(&raw)
        tcsetattr(STDIN_FILENO, TCSANOW, &raw)
        // The other screen, no cursor, no wrapping of long lines, and marks around pasted text.
        writeAll("\u{1B}[?1049h\u{1B}[?25l\u{1B}[?7l\u{1B}[?2004h", to: STDOUT_FILENO)
        isTaken.store(true, ordering: .sequentiallyConsistent)
        // A second signal ends the process without waiting for `body`.
        try await withTaskCancellationHandler {
            try await body(RawTerminal(keyboard: Descriptor(taking: number)))
        } onCancel: {
            restoreTerminal()
        }
    }

    var size: (rows: Int, columns: Int) {
        var size = winsize()
        guard ioctl(STDOUT_FILENO, UInt(TIOCGWINSZ), &size) == 0, size.ws_row > 0 else { return (24, 80) }
        return (Int(size.ws_row), Int(size.ws_col))
    }

    /// The next bytes typed, or nil when the terminal has gone.
    func read() async -> [UInt8]? { try? await keyboard.read() }

    /// Replaces the screen. The first line is shown in bold.
    func show(_ lines: [String]) {
        let body = lines.prefix(size.rows).map(\.printable).joined(separator: "\u{1B}[0m\u{1B}[K\r\n")
        writeAll("\u{1B}[H\u{1B}[1m" + body + "\u{1B}[0m\u{1B}[J", to: STDOUT_FILENO)
    }
}
