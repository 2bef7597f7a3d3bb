import CSystem
import Glibc
import HearthBase
import Synchronization

/// A TCP or Unix-socket connection. One task may read while another writes.
package final class SocketStream: ByteStream {
    package let descriptor: Descriptor
    private let putBack: Mutex<[UInt8]>
    private let files = Mutex<[OpenFile]>([])

    /// How many open files one `write` can carry.
    package static let filesPerWrite = Int(HC_MAX_DESCRIPTORS)

    init(_ descriptor: Descriptor, alreadyRead: [UInt8] = []) {
        self.descriptor = descriptor
        putBack = Mutex(alreadyRead)
        // A socket that cannot be tuned still works.
        if descriptor.localEndpoint.port != 0 { _ = try? descriptor.call("tune a socket", Self.tune) }
    }

    package static func connect(to endpoint: Endpoint, timeout: Duration = .seconds(5)) async throws -> SocketStream {
        let descriptor = try Descriptor.socket(AF_INET, .stream)
        do {
            _ = try await withDeadline(timeout, waitingFor: "\(endpoint)") {
                try await descriptor.callWhenReady("connect to \(endpoint)") { fd in
                    endpoint.withSocketAddress { Glibc.connect(fd, $0, $1) == 0 || errno == EISCONN ? 0 : -1 }
                }
            }
        } catch let failure as Failure {
            throw Failure(.unreachable, failure.message)
        }
        return SocketStream(descriptor)
    }

    package static func connect(toPath path: String) async throws -> SocketStream {
        let descriptor = try Descriptor.socket(AF_UNIX, .stream)
        try descriptor.call("connect to \(path)") { fd in withUnixAddress(path) { Glibc.connect(fd, $0, $1) } }
        return SocketStream(descriptor)
    }

    package var local: Endpoint { descriptor.localEndpoint }
    package var remote: Endpoint { descriptor.remoteEndpoint }
    package func close() { descriptor.close() }

    /// The next bytes, or nil once the other side has closed.
    package func read() async throws -> [UInt8]? {
        if case let bytes = putBack.withLock({ exchange(&$0, with: []) }), !bytes.isEmpty { return bytes }
        var numbers = [Int32](repeating: -1, count: Self.filesPerWrite)
        var count = 0
        let bytes = try await descriptor.receive("read from the connection", atMost: 65_536) {
            hc_receive($0, $1, 65_536, &numbers, &count)
        }
        let passed = Array(numbers.prefix(count))
        // What is not an ordinary file, or is on a disk that is away, is closed, and the receiver finds it missing.
        let arrived =
            passed.isEmpty ? [] : await passed.concurrentMap { try? await OpenFile.adopting($0) }.compactMap(\.self)
        if !arrived.isEmpty { files.withLock { $0 = ($0 + arrived).suffix(Self.filesPerWrite) } }
        return bytes
    }

    package func unread(_ bytes: [UInt8]) { putBack.withLock { $0 = bytes + $0 } }

    /// The open files that came with what has been read.
    package func takeFiles() -> [OpenFile] { files.withLock { exchange(&$0, with: []) } }

    package func write(_ bytes: [UInt8]) async throws { try await write(bytes, handingOver: []) }

    /// Writes all of the bytes, and on a Unix socket hands over `files` with them.
    package func write(_ bytes: [UInt8], handingOver files: [OpenFile]) async throws {
        var rest = bytes[...]
        var numbers = files.map(\.descriptor)
        while !rest.isEmpty {
            let count = try await descriptor.callWhenReady("write to the connection") { fd in
                rest.withUnsafeBytes { hc_send(fd, $0.baseAddress, $0.count, numbers, numbers.count) }
            }
            rest = rest.dropFirst(count)
            numbers = []
        }
        withExtendedLifetime(files) {}
    }

    /// Sends small messages at once, and notices within a minute when the other side has vanished.
    static func tune(_ socket: Int32) -> Int32 {
        let tcp = Int32(IPPROTO_TCP)
        let options: [(level: Int32, name: Int32, value: Int32)] = [
            (tcp, TCP_NODELAY, 1), (SOL_SOCKET, SO_KEEPALIVE, 1),
            (tcp, TCP_KEEPIDLE, 20), (tcp, TCP_KEEPINTVL, 10), (tcp, TCP_KEEPCNT, 3),
        ]
        return options.map { setsockopt(socket, $0.level, $0.name, [$0.value], 4) }.min() ?? 0
    }
}

/// Passes a socket's path to `bind` or `connect`, through its folder when the path is too long for `sockaddr_un`.
func withUnixAddress(_ path: String, _ body: (UnsafePointer<sockaddr>, socklen_t) -> Int32) -> Int32 {
    var address = sockaddr_un()
    address.sun_family = sa_family_t(AF_UNIX)
    let room = MemoryLayout.size(ofValue: address.sun_path) - 1
    var name = path
    var folder = Int32(-1)
    if path.utf8.count > room, let slash = path.lastIndex(of: "/") {
        folder = open(String(path[..<slash]), O_RDONLY | O_DIRECTORY | O_CLOEXEC)
        name = "/proc/self/fd/\(folder)\(path[slash...])"
    }
    defer { if folder >= 0 { close(folder) } }
    withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: name.utf8.prefix(room)) }
    return withSockaddr(address, body)
}
