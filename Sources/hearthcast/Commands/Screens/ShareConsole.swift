import Glibc
import HearthBase
import Hub
import HubLive
import WebAPI

/// The owner's side of `share`: it tells who asks and who watches, and takes decisions from standard input.
struct ShareConsole: Sendable {
    private struct Introduction: Encodable {
        let link: String
        let name: String
        let encoder: String
        let sound: Bool
    }

    private static let help = "Type y or n to answer a request, `remove N` to turn a viewer out, or `list`."

    private let audience: Audience
    private let invocation: Invocation
    private let changes: AsyncStream<ScreenViewer>

    init(audience: Audience, invocation: Invocation) {
        self.audience = audience
        self.invocation = invocation
        changes = audience.changes()
    }

    func introduce(_ share: ScreenShare, options: ScreenShare.Options, encoder: String, wantsSound: Bool, link: String)
        throws
    {
        invocation.draw(qr: QRCode(link).rows)
        try invocation.show(
            Introduction(link: link, name: options.name, encoder: encoder, sound: share.hasSound),
            or: ["To watch \(options.name), open \(link) or run `hearthcast watch`."])
        Log.detail("Encoding with \(encoder).")
        if wantsSound, !share.hasSound { Log.note("There is no sound server, so the picture goes alone.") }
        for transport in options.transports {
            Log.note(
                "The \(transport.title) app can watch too, but its transport is unencrypted. --no-\(transport.name) switches it off."
            )
        }
        if options.approvesAll { Log.note("Anyone on this network may watch without being asked.") }
        Log.note(Self.help + " Ctrl-C stops sharing.")
    }

    /// Runs until cancelled.
    func run() async throws {
        // In the background of a shell, reading would otherwise suspend the process.
        signal(SIGTTIN, SIG_IGN)
        startThread(named: "console") {
            while let line = Self.nextLine() {
                do { try obey(line) } catch { Log.note("\(Failure(error))") }
            }
        }
        var watching: Set<Int> = []
        for await viewer in changes {
            let wasWatching =
                viewer.state == .watching ? !watching.insert(viewer.id).inserted : watching.remove(viewer.id) != nil
            try invocation.show(viewer, or: Self.news(of: viewer, wasWatching: wasWatching).map { [$0] } ?? [])
        }
    }

    /// Nil at the end of the input. In the background of a shell a read fails, and it waits for the foreground.
    private static func nextLine() -> String? {
        var line = [UInt8]()
        var byte = UInt8(0)
        while byte != 10 {
            let count = read(STDIN_FILENO, &byte, 1)
            let mayTryAgain = count < 0 && (errno == EINTR || errno == EIO && tcgetpgrp(STDIN_FILENO) > 0)
            if count > 0 {
                line.append(byte)
            } else if mayTryAgain {
                usleep(200_000)
            } else if line.isEmpty {
                return nil
            } else {
                break
            }
        }
        return String(decoding: line, as: UTF8.self)
    }

    private func obey(_ line: String) throws {
        let words = line.lowercased().split(whereSeparator: \.isWhitespace).map(String.init)
        let who = words.dropFirst().first
        switch words.first {
        case nil: break
        case "y", "yes": try audience.answer(who, allows: true)
        case "n", "no": try audience.answer(who, allows: false)
        case "remove": try audience.remove(who)
        case "list":
            let viewers = audience.viewers
            let rows = viewers.map { ["\($0.id)", $0.name, $0.address, $0.code, "\($0.transport)", "\($0.state)"] }
            try invocation.show(viewers, or: viewers.isEmpty ? ["Nobody has asked to watch."] : table(rows))
        default: Log.note(Self.help)
        }
    }

    private static func news(of viewer: ScreenViewer, wasWatching: Bool) -> String? {
        let who = "Viewer \(viewer.id), \"\(viewer.name)\" at \(viewer.address),"
        let title =
            Hub.screenTransports.first { $0.name == viewer.transport }?.title ?? "\(viewer.transport)".uppercased()
        let way = viewer.transport == .webrtc ? "" : " (\(title), unencrypted)"
        switch viewer.state {
        case .waiting:
            return
                "\(who) asks to watch\(way). If it shows the code \(viewer.code), type y \(viewer.id); if not, n \(viewer.id)."
        case .watching where wasWatching: return "\(who) now gets the \(viewer.isLight ? "lighter" : "full") picture."
        case .watching: return "\(who) is watching\(way)."
        case .approved: return wasWatching ? "\(who) has left." : nil
        case .refused: return "\(who) was turned \(wasWatching ? "out" : "away")."
        case .gone: return "\(who) has given up waiting."
        }
    }
}
