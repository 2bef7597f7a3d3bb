import CMicroHTTPD
import Glibc
import HearthBase
import Synchronization

/// A connection that libmicrohttpd hands over after a 101 reply, and wants back when the talk is over.
final class UpgradedConnection: Sendable {
    private let stream = Promise<SocketStream>()
    /// The `MHD_UpgradeResponseHandle`, as bits.
    private let state = Mutex((handle: UInt(0), isOver: false))

    /// The exchange owns this object for as long as the library can call back.
    func makeNative() -> OpaquePointer? {
        MHD_create_response_for_upgrade(
            { context, _, _, extra, extraCount, socket, handle in
                guard let upgrade = context.map({ Unmanaged<UpgradedConnection>.fromOpaque($0) })?.takeUnretainedValue()
                else {
                    return
                }
                let early = Array(UnsafeRawBufferPointer(start: extra, count: extraCount))
                upgrade.state.withLock { state in
                    guard !state.isOver else { return hc_mhd_close_upgraded(handle) }
                    state.handle = UInt(bitPattern: handle)
                    upgrade.stream.succeed(
                        SocketStream(Descriptor(taking: fcntl(socket, F_DUPFD_CLOEXEC, 0)), alreadyRead: early))
                }
            }, Unmanaged.passUnretained(self).toOpaque())
    }

    func hand(to talk: @escaping @Sendable (SocketStream) async -> Void, unless ended: Promise<Void>) async {
        // Only cancellation throws, and the connection is handed back either way.
        try? await race({ try await ended.value }, { await talk(try await self.stream.value) })
        state.withLock { state in
            state.isOver = true
            if let handle = OpaquePointer(bitPattern: state.handle) { hc_mhd_close_upgraded(handle) }
        }
    }
}
