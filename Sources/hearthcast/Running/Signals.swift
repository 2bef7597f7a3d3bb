import Dispatch
import Glibc
import HearthBase
import Synchronization

/// Turns SIGINT, SIGTERM and SIGHUP into the cancellation of a task, so that it can tidy up. A second one does not wait,
/// and neither does the first for longer than tidying up can take.
enum Signals {
    private static let first = Mutex<Int32?>(nil)
    private static let handled = Mutex<[Int32]>([])

    /// The signal that came, if one did.
    static var received: Int32? { first.withLock { $0 } }

    /// Undoes `cancel`, and the blocking of signals on this thread, both of which `exec` would hand on.
    static func restoreDefaults() {
        for number in handled.withLock({ $0 }) { signal(number, SIG_DFL) }
        var none = sigset_t()
        sigemptyset(&none)
        pthread_sigmask(SIG_SETMASK, &none, nil)
    }

    static func cancel(_ task: Task<some Sendable, some Error>) {
        // One that was set to be ignored, as by nohup, stays so.
        for number in [SIGINT, SIGTERM, SIGHUP]
        where unsafeBitCast(signal(number, SIG_IGN), to: Int.self) != 1 || number != SIGHUP {
            let source = DispatchSource.makeSignalSource(signal: number, queue: DispatchQueue(label: "signals"))
            source.setEventHandler {
                if first.withLock({ exchange(&$0, with: number) }) != nil { _exit(128 + number) }
                task.cancel()
                after(.seconds(15)) { _exit(128 + number) }
            }
            source.resume()
            handled.withLock { $0.append(number) }
            // It lives as long as the process.
            _ = Unmanaged.passRetained(source as AnyObject)
        }
    }
}
