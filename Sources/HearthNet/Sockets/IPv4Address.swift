// A whole-module build takes `sockaddr` from the first C module that includes it, which is libcurl's.
import CCurl
import CSystem
import Glibc
import HearthBase

/// An IPv4 address. Every protocol that the hub speaks at home uses these.
package struct IPv4Address: Hashable, Comparable, Sendable, LosslessStringConvertible {
    /// In host byte order.
    package let bits: UInt32

    package static let any = IPv4Address(bits: 0)
    package static let loopback = IPv4Address(bits: 0x7F00_0001)
    package static let broadcast = IPv4Address(bits: .max)

    package init(bits: UInt32) { self.bits = bits }

    /// Reads the dotted form with four decimal parts, and no other.
    package init?(_ text: String) {
        var parsed = in_addr()
        guard !text.utf8.contains(0), inet_pton(AF_INET, text, &parsed) == 1 else { return nil }
        self.init(parsed)
    }

    init(_ raw: in_addr) { bits = UInt32(bigEndian: raw.s_addr) }
    var raw: in_addr { in_addr(s_addr: bits.bigEndian) }

    package var octets: [UInt8] { bits.bigEndianBytes }
    package var description: String { octets.map(String.init).joined(separator: ".") }

    /// Whether it leads back to this machine, as 0.0.0.0 also does.
    package var isLoopback: Bool { bits >> 24 == 127 || bits >> 24 == 0 }
    /// RFC 1918 or link-local.
    package var isPrivate: Bool { bits >> 24 == 10 || bits >> 20 == 0xAC1 || [0xC0A8, 0xA9FE].contains(bits >> 16) }

    package static func < (left: Self, right: Self) -> Bool { left.bits < right.bits }

    /// The address by which this machine is known to that one. Nothing is sent.
    package func localAddress() throws -> IPv4Address {
        let probe = try Descriptor.socket(AF_INET, .datagram)
        try probe.call("find a route to \(self)") { fd in
            Endpoint(self, port: 9).withSocketAddress { connect(fd, $0, $1) }
        }
        return probe.localEndpoint.address
    }

    /// The address of a host name, or of a literal address as it stands.
    package static func resolve(_ host: String) async throws -> IPv4Address {
        if let literal = IPv4Address(host) { return literal }
        return try await callLibrary("The name server", within: .seconds(5)) {
            var hints = addrinfo()
            var list: UnsafeMutablePointer<addrinfo>?
            hints.ai_family = AF_INET
            defer { freeaddrinfo(list) }
            guard getaddrinfo(host, nil, &hints, &list) == 0, let found = Endpoint(list?.pointee.ai_addr) else {
                throw Failure(.unreachable, "No host is called \(host).", hint: "Try its address.")
            }
            return found.address
        }
    }
}

/// An address and a port.
package struct Endpoint: Hashable, Sendable, CustomStringConvertible {
    package let address: IPv4Address
    package let port: UInt16

    package init(_ address: IPv4Address, port: UInt16) {
        self.address = address
        self.port = port
    }
    package var description: String { "\(address):\(port)" }

    init(_ raw: sockaddr_in) { self.init(IPv4Address(raw.sin_addr), port: UInt16(bigEndian: raw.sin_port)) }

    init?(_ pointer: UnsafePointer<sockaddr>?) {
        guard let pointer, pointer.pointee.sa_family == AF_INET else { return nil }
        self.init(UnsafeRawPointer(pointer).loadUnaligned(as: sockaddr_in.self))
    }

    static func local(of socket: Int32) -> Endpoint { Endpoint(of: socket) { getsockname($0, $1, $2) } }
    static func remote(of socket: Int32) -> Endpoint { Endpoint(of: socket) { getpeername($0, $1, $2) } }

    /// One end of a socket, as `getsockname` or `getpeername` tells it.
    private init(
        of socket: Int32, asking ask: (Int32, UnsafeMutablePointer<sockaddr>, UnsafeMutablePointer<socklen_t>) -> Int32
    ) {
        var raw = sockaddr()
        var size = socklen_t(MemoryLayout<sockaddr>.size)
        _ = ask(socket, &raw, &size)
        self = Endpoint(&raw) ?? Endpoint(.any, port: 0)
    }

    var raw: sockaddr_in {
        var raw = sockaddr_in()
        raw.sin_family = sa_family_t(AF_INET)
        raw.sin_port = port.bigEndian
        raw.sin_addr = address.raw
        return raw
    }

    func withSocketAddress(_ body: (UnsafePointer<sockaddr>, socklen_t) -> Int32) -> Int32 {
        withSockaddr(raw, body)
    }
}

/// Passes any kind of socket address the way C wants it.
func withSockaddr<Address>(_ address: Address, _ body: (UnsafePointer<sockaddr>, socklen_t) -> Int32) -> Int32 {
    withUnsafePointer(to: address) {
        body(UnsafeRawPointer($0).assumingMemoryBound(to: sockaddr.self), socklen_t(MemoryLayout<Address>.size))
    }
}
