import CSystem
import Glibc
import HearthBase

/// A UDP socket for live media, read by a thread of its own.
///
/// Unlike `UDPSocket` it never goes through the shared poller or Swift's pool, where a packet could wait behind
/// unrelated work. Any thread may send.
package final class RealtimeSocket: Sendable {
    package let local: Endpoint
    private let socket: Int32
    private let alarm: (reader: Int32, writer: Int32)

    /// Binds a port, or any free one for 0.
    package init(address: IPv4Address, port: UInt16 = 0) throws {
        let flags = Int32(SOCK_CLOEXEC.rawValue | SOCK_NONBLOCK.rawValue)
        let socket = Glibc.socket(AF_INET, Int32(SOCK_DGRAM.rawValue) | flags, 0)
        var ends: [Int32] = [-1, -1]
        guard Endpoint(address, port: port).withSocketAddress({ bind(socket, $0, $1) }) == 0,
            hc_pipe(&ends, flags) == 0
        else {
            defer { close(socket) }
            throw Failure(errno: errno, doing: "use UDP port \(port) on \(address)")
        }
        // Room for a keyframe. The kernel grants what it allows.
        for buffer in [SO_RCVBUF, SO_SNDBUF] { setsockopt(socket, SOL_SOCKET, buffer, [Int32(4 << 20)], 4) }
        self.socket = socket
        alarm = (ends[0], ends[1])
        local = Endpoint.local(of: socket)
    }

    deinit {
        for descriptor in [socket, alarm.reader, alarm.writer] { close(descriptor) }
    }

    /// Blocks until a datagram waits, `wake()` is called or `timeout` passes.
    package func wait(_ timeout: Duration) {
        var watched = [socket, alarm.reader].map { pollfd(fd: $0, events: Int16(POLLIN), revents: 0) }
        poll(&watched, 2, Int32(clamping: max(1, timeout.inMilliseconds)))
        var signals: UInt64 = 0
        if watched[1].revents != 0 { read(alarm.reader, &signals, 8) }
    }

    package func wake() { write(alarm.writer, [UInt8(0)], 1) }

    /// The next datagram if one waits. Media travels in packets that fit a frame of Ethernet; longer ones are cut.
    package func receive() -> (bytes: [UInt8], source: Endpoint)? {
        var source = sockaddr_in()
        var unused = in_pktinfo()
        let bytes = [UInt8](unsafeUninitializedCapacity: 2048) { buffer, count in
            count = max(0, hc_receive_datagram(socket, buffer.baseAddress, 2048, &source, &unused))
        }
        return source.sin_family == AF_INET ? (bytes, Endpoint(source)) : nil
    }

    /// Sends at once. A packet that cannot be sent is lost, like any other on the way.
    package func send(_ bytes: [UInt8], to target: Endpoint) {
        _ = hc_send_datagram(socket, bytes, bytes.count, target.raw, in_pktinfo())
    }
}
