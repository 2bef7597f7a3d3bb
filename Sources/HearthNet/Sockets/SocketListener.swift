import CSystem
import Glibc
import HearthBase

/// A listening TCP or Unix socket.
package final class SocketListener: Sendable {
    let descriptor: Descriptor
    package let port: UInt16

    /// Listens on a TCP port, or any free one for 0. A port that is taken throws a `conflict`.
    package init(address: IPv4Address = .any, port: UInt16) throws {
        descriptor = try .socket(AF_INET, .stream)
        try descriptor.setOption(SOL_SOCKET, SO_REUSEADDR, to: Int32(1))
        try descriptor.call("use port \(port)") { fd in
            Endpoint(address, port: port).withSocketAddress { bind(fd, $0, $1) == 0 ? listen(fd, 1024) : -1 }
        }
        self.port = descriptor.localEndpoint.port
    }

    /// Listens at a path, replacing any socket left there. Nobody can connect before `permissions` apply.
    package init(path: String, permissions: mode_t) throws {
        descriptor = try .socket(AF_UNIX, .stream)
        port = 0
        unlink(path)
        try descriptor.call("listen at \(path)") { fd in
            withUnixAddress(path) { bind(fd, $0, $1) } == 0 && chmod(path, permissions) == 0 ? listen(fd, 1024) : -1
        }
    }

    /// Throws the `conflict` that listening on a TCP port would, without opening it to anyone.
    package static func checkFree(port: UInt16) throws {
        let probe = try Descriptor.socket(AF_INET, .stream)
        try probe.setOption(SOL_SOCKET, SO_REUSEADDR, to: Int32(1))
        try probe.call("use port \(port)") { fd in Endpoint(.any, port: port).withSocketAddress { bind(fd, $0, $1) } }
    }

    package func close() { descriptor.close() }

    package func accept() async throws -> SocketStream {
        let number = try await descriptor.callWhenReady("accept a connection") {
            hc_accept($0)
        }
        return SocketStream(Descriptor(taking: number))
    }

    /// Serves each connection in a task of its own until cancelled. One that fails ends alone.
    package func serve(_ handle: @escaping @Sendable (SocketStream) async throws -> Void) async {
        await withDiscardingTaskGroup { group in
            while !Task.isCancelled {
                // A failure most likely means no free descriptor: wait for some to be closed.
                guard let stream = try? await accept() else {
                    await nap(for: .milliseconds(50))
                    continue
                }
                group.addTask {
                    defer { stream.close() }
                    do { try await handle(stream) } catch { Log.detail("A connection ended: \(Failure(error))") }
                }
            }
        }
    }
}
