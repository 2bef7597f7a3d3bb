import Glibc
import HearthBase
import HearthNet
import Synchronization

/// Reads tags in child processes, so that a file that crashes or hangs the parser costs only itself.
///
/// Children are started as they are needed and end with this object.
package final class TagReaders: Sendable {
    /// How many files go to a child at once. Each round trip wakes two processes.
    package static let batchSize = 128

    private let command: [String]?
    private let timeout: Duration
    private let turns = AsyncLock(width: min(max(sysconf(Int32(_SC_NPROCESSORS_ONLN)), 2), 8))
    private let idle = Mutex<[ChildProcess]>([])

    /// - Parameter command: How to start a child. With nil, files are parsed in this process.
    package init(command: [String]? = TagReaderProcess.command, timeout: Duration = .seconds(10)) {
        self.command = command
        self.timeout = timeout
    }

    /// One reading for each file, in order. Files on a disk that is away get an `unavailable`.
    /// It throws only if it is cancelled or no child can be started.
    package func read(_ files: [ReadingRequest]) async throws -> [Reading] {
        let mounts = Mounts.current
        var readings: [Reading] = []
        var rest = files[...]
        while let first = rest.first {
            let disk = mounts.disk(holding: first.path)
            var folder = first.path.parentFolder
            let run = rest.prefix { file in
                let isBeside = exchange(&folder, with: file.path.parentFolder) == folder
                return isBeside || mounts.disk(holding: file.path) === disk
            }
            rest = rest.dropFirst(run.count)
            do {
                readings += try await read(run, on: disk)
            } catch let failure as Failure where failure.kind == .unavailable {
                readings += run.map { _ in .failure(failure) }
            }
        }
        return readings
    }

    private func read(_ files: ArraySlice<ReadingRequest>, on disk: Disk) async throws -> [Reading] {
        guard let command else {
            return try await disk.run {
                var parser = MediaParser()
                return files.map { parser.read($0) }
            }
        }
        return try await turns.withLock { try await disk.attend { try await self.read(files, command: command) } }
    }

    private func read(_ files: ArraySlice<ReadingRequest>, command: [String]) async throws -> [Reading] {
        let child = try idle.withLock { $0.popLast() } ?? ChildProcess(command)
        do {
            let readings = try await withDeadline(timeout, waitingFor: "The tag reader") {
                try await Self.ask(child, files)
            }
            idle.withLock { $0.append(child) }
            return readings
        } catch let failure as Failure {
            child.stop()
            guard files.count > 1 else {
                let what = failure.kind == .timeout ? "took too long" : "crashed the reader"
                return [.failure(Failure(.invalid, "Reading its tags \(what)."))]
            }
        }
        var readings: [Reading] = []
        for index in files.indices { readings += try await read(files[index...index], command: command) }
        return readings
    }

    private static func ask(_ child: ChildProcess, _ files: ArraySlice<ReadingRequest>) async throws -> [Reading] {
        try await child.input.write(ReadingCodec.bytes(of: files))
        var reply = [UInt8]()
        var missing = files.count * ReadingCodec.fieldsPerReading
        while missing > 0 {
            guard let bytes = try await child.output.read(), reply.count < Limits.photoBytes else {
                throw Failure(.disconnected, "The tag reader ended.")
            }
            missing -= bytes.count { $0 == 0 }
            reply += bytes
        }
        return ReadingCodec.readings(count: files.count, from: reply)
    }
}
