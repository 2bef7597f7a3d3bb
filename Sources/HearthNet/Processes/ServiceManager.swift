import Glibc
import HearthBase

/// systemd, if it started this process and waits to hear from it.
package struct ServiceManager: Sendable {
    private let socketPath: String?

    /// Takes systemd's address out of the environment, so that no child answers in this process's place.
    package init() {
        socketPath = getenv("NOTIFY_SOCKET").map { String(cString: $0) }
        unsetenv("NOTIFY_SOCKET")
    }

    /// Lets `systemctl start` return, so that the command after it finds the hub.
    package func sayReady() throws {
        guard let socketPath else { return }
        let message = Array("READY=1".utf8)
        try Descriptor.socket(AF_UNIX, .datagram).call("tell systemd that the hub is ready") { socket in
            withUnixAddress(socketPath) { Int32(sendto(socket, message, message.count, 0, $0, $1)) }
        }
    }
}
