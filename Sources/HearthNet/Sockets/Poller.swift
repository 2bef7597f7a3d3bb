import CSystem
import Glibc
import HearthBase
import Synchronization

/// The one thread that waits on every `Descriptor`, and wakes tasks when theirs can go on.
final class Poller: Sendable {
    static let shared = Poller()

    private let epoll = epoll_create1(Int32(EPOLL_CLOEXEC))
    private let state = Mutex((wakers: [UInt64: @Sendable () -> Void](), lastID: UInt64(0)))

    private init() {
        startThread(named: "poller") { [self] in
            var events = [epoll_event](repeating: epoll_event(), count: 64)
            while true {
                let count = epoll_wait(epoll, &events, Int32(events.count), -1)
                for event in events.prefix(max(0, Int(count))) { state.withLock { $0.wakers[event.data.u64] }?() }
            }
        }
    }

    /// Calls `wake` whenever the descriptor becomes readable, writable or broken.
    func watch(_ descriptor: Int32, wake: @escaping @Sendable () -> Void) -> UInt64 {
        watch(descriptor, for: EPOLLIN.rawValue | EPOLLOUT.rawValue, wake: wake)
    }

    /// Calls `wake` when the other side of a socket stops sending, or the connection breaks.
    func watchForHangUp(_ socket: Int32, wake: @escaping @Sendable () -> Void) -> UInt64 {
        watch(socket, for: 0, wake: wake)
    }

    private func watch(_ descriptor: Int32, for events: UInt32, wake: @escaping @Sendable () -> Void) -> UInt64 {
        let id = state.withLock { state in
            state.lastID += 1
            state.wakers[state.lastID] = wake
            return state.lastID
        }
        let interest = events | EPOLLRDHUP.rawValue | EPOLLET.rawValue
        var event = epoll_event(events: interest, data: epoll_data_t(u64: id))
        epoll_ctl(epoll, EPOLL_CTL_ADD, descriptor, &event)
        return id
    }

    func forget(_ descriptor: Int32, id: UInt64) {
        epoll_ctl(epoll, EPOLL_CTL_DEL, descriptor, nil)
        _ = state.withLock { $0.wakers.removeValue(forKey: id) }
    }
}
