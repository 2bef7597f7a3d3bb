import CSystem
import Glibc
import HearthBase
import Synchronization

/// A part of a file as a response body. libmicrohttpd would read the file on the server's thread, where a disk that
/// hangs stops every connection. So it sends only the head, and the disk's threads write the body to the socket.
final class FileBody: CallbackBody {
    /// The most that one call sends, so that streams take turns on a slow disk.
    private static let stride = 2 << 20
    /// How long a disk's thread stays with a reader that keeps up. Handing over costs more than a call does.
    private static let turn = Duration.milliseconds(10)
    private static let readerPatienceMilliseconds: Int32 = 1

    private struct State {
        weak var exchange: HTTPExchange?
        var isOver = false
    }

    private let file: OpenFile
    private let part: Range<Int>
    private let state: Mutex<State>
    private let headSent = Promise<Void>()

    init(_ file: OpenFile, part: Range<Int>, exchange: HTTPExchange) {
        self.file = file
        self.part = part
        state = Mutex(State(exchange: exchange))
    }

    var length: Int? { part.count }

    func drain(into buffer: UnsafeMutableRawBufferPointer) -> Int {
        let exchange = state.withLock { $0.exchange }
        guard exchange?.suspend(if: { state.withLock { !$0.isOver } }) == true else { return Self.endOfStream }
        headSent.succeed(())
        return 0
    }

    func send(to client: ClientSocket) async {
        await attempt("Sending a file") {
            try await headSent.value
            let socket = try client.duplicate()
            defer { socket.close() }
            let disk = file.disk
            var rest = part
            while !rest.isEmpty {
                try await socket.untilWritable()
                rest = rest.dropFirst(
                    try await disk.run(awaitingReturn: true) { [self, rest] in try send(rest, to: socket) })
            }
        }
        state.withLock { state in
            state.isOver = true
            return state.exchange
        }?.resume()
    }

    /// Returns how many bytes the socket took.
    private func send(_ range: Range<Int>, to socket: Descriptor) throws -> Int {
        let end = ContinuousClock.now + Self.turn
        var sent = 0
        repeat {
            sent += try sendOnce(range.dropFirst(sent), to: socket)
        } while try sent < range.count && .now < end && Self.becomesWritable(socket)
        return sent
    }

    private static func becomesWritable(_ socket: Descriptor) throws -> Bool {
        try socket.callBlocking { number in
            var wanted = pollfd(fd: number, events: Int16(POLLOUT), revents: 0)
            return poll(&wanted, 1, readerPatienceMilliseconds)
        }.result > 0
    }

    private func sendOnce(_ range: Range<Int>, to socket: Descriptor) throws -> Int {
        var offset = range.lowerBound
        let (count, code) = try socket.callBlocking {
            sendfile($0, file.descriptor, &offset, min(range.count, Self.stride))
        }
        guard count != 0 else { throw Failure(.system, "The file has become shorter.") }
        guard count > 0 || code == EAGAIN || code == EINTR else { throw Failure(errno: code, doing: "send the file") }
        return max(count, 0)
    }
}
