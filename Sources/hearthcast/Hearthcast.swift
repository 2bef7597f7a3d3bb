import CMalloc
import Glibc
import HearthBase
import HubLocal

@main
enum Hearthcast {
    static func main() async {
        tuneAllocator()
        // For anyone but root, libdispatch would tell the system's log of each process that it may not raise a priority.
        setenv("LIBDISPATCH_LOG", "NO", 0)
        MediaServer.runReaderIfRequested()
        allowManyOpenFiles()
        signal(SIGPIPE, SIG_IGN)
        // Nothing is buffered, and libraries' exit handlers would only race their own threads.
        _exit(await run(Array(CommandLine.arguments.dropFirst())))
    }

    /// By default each thread that ever ran keeps a heap of its own, and every large reply maps fresh pages.
    private static func tuneAllocator() {
        mallopt(M_ARENA_MAX, 2)
        mallopt(M_MMAP_THRESHOLD, 1 << 20)
        mallopt(M_TRIM_THRESHOLD, 4 << 20)
    }

    /// The usual soft limit of 1,024 is less than the connections that a port allows.
    private static func allowManyOpenFiles() {
        var limit = rlimit()
        getrlimit(Int32(RLIMIT_NOFILE.rawValue), &limit)
        limit.rlim_cur = max(limit.rlim_cur, min(limit.rlim_max, 1 << 18))
        setrlimit(Int32(RLIMIT_NOFILE.rawValue), &limit)
    }

    /// The exit code: 0, 1 on failure, 2 on wrong usage.
    private static func run(_ words: [String]) async -> Int32 {
        let commands = CommandGroup.all.flatMap(\.commands)
        do {
            let line = try ParsedLine(words == ["--version"] ? ["version"] : words, commands: commands)
            guard let command = line.command, line.options["help"] == nil else {
                Help.show(for: line.named, among: commands)
                return 0
            }
            let invocation = Invocation(line)
            Log.isVerbose = invocation.has("verbose")
            invocation.noteAbsentInterfaces()
            let task = Task.detached { try await command.run(invocation) }
            Signals.cancel(task)
            let result = await task.result
            await invocation.finish()
            Log.flush()
            try result.get()
            return 0
        } catch {
            if let signal = Signals.received { return 128 + signal }
            if error is CancellationError { return 0 }
            let failure = Failure(error)
            Log.note("hearthcast: \(failure.message)")
            if let hint = failure.hint { Log.note(hint) }
            return failure.kind == .invalid ? 2 : 1
        }
    }
}
