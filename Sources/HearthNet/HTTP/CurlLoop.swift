import CCurl
import Glibc
import HearthBase
import Synchronization

/// The one thread that drives every outgoing HTTP transfer, through libcurl's multi interface.
final class CurlLoop: @unchecked Sendable {
    enum Command {
        case start(CurlTransfer)
        case resume(CurlTransfer)
        case cancel(CurlTransfer)
        case evict(CurlTransfer)
    }

    static let shared = CurlLoop()

    private let multi: UnsafeMutableRawPointer?
    private let commands = Mutex<[Command]>([])
    /// Used by the loop's thread alone.
    private var running: [UnsafeMutableRawPointer: CurlTransfer] = [:]

    private init() {
        signal(SIGPIPE, SIG_IGN)
        curl_global_init(Int(CURL_GLOBAL_SSL))
        multi = curl_multi_init()
        startThread(named: "curl") { [self] in
            while true { turn() }
        }
    }

    func submit(_ command: Command) {
        commands.withLock { $0.append(command) }
        curl_multi_wakeup(multi)
    }

    private func turn() {
        for command in commands.withLock({ exchange(&$0, with: []) }) {
            switch command {
            case .start(let transfer):
                running[transfer.easy] = transfer
                curl_multi_add_handle(multi, transfer.easy)
            case .resume(let transfer):
                if running[transfer.easy] != nil { curl_easy_pause(transfer.easy, CURLPAUSE_CONT) }
            case .cancel(let transfer):
                finish(transfer.easy, CURLE_ABORTED_BY_CALLBACK)
            case .evict(let transfer):
                guard running[transfer.easy] != nil else { break }
                transfer.noteEviction()
                finish(transfer.easy, CURLE_ABORTED_BY_CALLBACK)
            }
        }
        var count: Int32 = 0
        curl_multi_perform(multi, &count)
        while let message = curl_multi_info_read(multi, &count)?.pointee {
            if message.msg == CURLMSG_DONE, let easy = message.easy_handle { finish(easy, message.data.result) }
        }
        curl_multi_poll(multi, nil, 0, 3_600_000, nil)
    }

    private func finish(_ easy: UnsafeMutableRawPointer, _ code: CURLcode) {
        guard let transfer = running.removeValue(forKey: easy) else { return }
        curl_multi_remove_handle(multi, easy)
        transfer.finish(code)
    }
}
