import CSystem
import Glibc
import HearthBase
import Synchronization

/// The owner of a socket, pipe or other descriptor that tasks wait on without holding a thread.
///
/// System calls are made under a lock, so `close()` from another task can never leave one with a stale number.
package final class Descriptor: Sendable {
    private struct State {
        var number: Int32?
        var watch: UInt64?
        var readiness: Promise<Void>?
    }
    private let state: Mutex<State>

    /// Takes over a descriptor and makes it non-blocking.
    package init(taking number: Int32) {
        _ = fcntl(number, F_SETFL, fcntl(number, F_GETFL) | O_NONBLOCK)
        state = Mutex(State(number: number))
    }

    deinit { close() }

    /// Closes it now. Tasks that wait on it get an error.
    package func close() {
        let old = state.withLock { exchange(&$0, with: State()) }
        guard let number = old.number else { return }
        if let watch = old.watch { Poller.shared.forget(number, id: watch) }
        Glibc.close(number)
        old.readiness?.succeed(())
    }

    /// Makes a system call that does not wait, and throws if it returns a negative number.
    @discardableResult
    package func call<Count: SignedInteger & Sendable>(
        _ action: @autoclosure () -> String, _ body: (Int32) -> Count
    ) throws -> Count {
        let (result, code) = try state.withLock { (body(try Self.number(in: $0)), errno) }
        guard result >= 0 else { throw Failure(errno: code, doing: action()) }
        return result
    }

    /// Makes a system call, again and again for as long as it answers that it would block.
    @discardableResult
    func callWhenReady<Count: SignedInteger & Sendable>(
        _ action: @autoclosure () -> String, _ body: (Int32) -> Count
    ) async throws -> Count {
        while true {
            try Task.checkCancellation()
            let (result, code, readiness): (Count, Int32, Promise<Void>?) = try state.withLock { state in
                let number = try Self.number(in: state)
                let result = body(number)
                let code = errno
                let wouldBlock = result < 0 && [EAGAIN, EINPROGRESS, EALREADY].contains(code)
                guard wouldBlock else { return (result, code, nil) }
                state.watch = state.watch ?? Poller.shared.watch(number) { [weak self] in self?.wake() }
                state.readiness = state.readiness ?? Promise()
                return (result, code, state.readiness)
            }
            if result >= 0 { return result }
            guard readiness != nil || code == EINTR else { throw Failure(errno: code, doing: action()) }
            try await readiness?.value
        }
    }

    /// Returns when something can be written, or writing would fail.
    func untilWritable() async throws {
        try await callWhenReady("write") { number -> Int32 in
            var state = pollfd(fd: number, events: Int16(POLLOUT), revents: 0)
            guard poll(&state, 1, 0) == 0 else { return 0 }
            errno = EAGAIN
            return -1
        }
    }

    /// Makes a system call that may hang on a disk. It gets a copy of the descriptor, and so holds up nobody else.
    package func callBlocking<Count: SignedInteger & Sendable>(_ body: (Int32) -> Count) throws -> (
        result: Count, errno: Int32
    ) {
        let copy = try call("copy a descriptor") { fcntl($0, F_DUPFD_CLOEXEC, 0) }
        defer { Glibc.close(copy) }
        return (body(copy), errno)
    }

    /// The next bytes, or nil at the end.
    package func read(atMost limit: Int = 65_536) async throws -> [UInt8]? {
        try await receive("read", atMost: limit) { Glibc.read($0, $1, limit) }
    }

    /// Writes all of the bytes. Calls from several tasks at once may interleave.
    package func write(_ bytes: [UInt8]) async throws {
        var rest = bytes[...]
        while !rest.isEmpty {
            let count = try await callWhenReady("write") { fd in
                rest.withUnsafeBytes { Glibc.write(fd, $0.baseAddress, $0.count) }
            }
            rest = rest.dropFirst(count)
        }
    }

    /// Fills a buffer by `body`, which is allocated only while the call runs, not while it waits.
    func receive(
        _ action: String, atMost limit: Int, _ body: (Int32, UnsafeMutableRawPointer?) -> Int
    ) async throws -> [UInt8]? {
        var bytes: [UInt8] = []
        try await callWhenReady(action) { fd in
            withUnsafeTemporaryAllocation(byteCount: limit, alignment: 8) { buffer in
                let count = body(fd, buffer.baseAddress)
                if count > 0 { bytes = Array(buffer.prefix(count)) }
                return count
            }
        }
        return bytes.isEmpty ? nil : bytes
    }

    private func wake() { state.withLock { $0.readiness.take() }?.succeed(()) }

    private static func number(in state: State) throws -> Int32 {
        guard let number = state.number else { throw Failure(.disconnected, "The connection is closed.") }
        return number
    }
}

extension Descriptor {
    enum SocketKind { case stream, datagram }

    static func socket(_ domain: Int32, _ kind: SocketKind) throws -> Descriptor {
        let number = hc_socket(domain, kind == .stream ? 1 : 0)
        guard number >= 0 else { throw Failure(errno: errno, doing: "open a socket") }
        return Descriptor(taking: number)
    }

    func setOption<Value: BitwiseCopyable>(_ level: some BinaryInteger, _ name: Int32, to value: Value) throws {
        try call("set up a socket") { fd in
            withUnsafeBytes(of: value) { setsockopt(fd, Int32(level), name, $0.baseAddress, socklen_t($0.count)) }
        }
    }

    var localEndpoint: Endpoint { state.withLock { Endpoint.local(of: $0.number ?? -1) } }
    var remoteEndpoint: Endpoint { state.withLock { Endpoint.remote(of: $0.number ?? -1) } }
}
