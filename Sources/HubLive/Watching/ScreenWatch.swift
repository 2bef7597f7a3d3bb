import HearthBase
import HearthNet
import HubCore
import MediaEngine
import MediaModel
import Realtime
import Synchronization

/// Shows another machine's screen in a window.
package final class ScreenWatch: Sendable {
    package struct Options: Sendable {
        package var isFullscreen = false
        package var showsFigures = false
        package var wantsSound = true
        /// Those known besides WebRTC, and the one to use even where WebRTC is offered.
        package var transports: [any ScreenTransport] = []
        package var chosenTransport: ScreenViewer.Transport?

        package init() {}
    }

    /// One second of watching.
    package struct Figures: Codable, Sendable, CustomStringConvertible {
        let transport: ScreenViewer.Transport
        let width: Int
        let height: Int
        let framesPerSecond: Int
        let kilobitsPerSecond: Int
        /// To decode and draw one frame.
        let milliseconds: Double
        /// Since the stream began. Lost packets are sent again; only WebRTC tells of them.
        let lostPackets: Int?

        package var description: String {
            "\(width)x\(height)  \(framesPerSecond) frames/s  \(kilobitsPerSecond) kbit/s  \(milliseconds) ms a frame  \(transport)"
                + (lostPackets.map { "  \($0) packets lost" } ?? "")
        }
    }

    private let host: ScreenHost
    private let window: VideoWindow
    /// One of these two is set.
    private let client: WHEPClient?
    private let other: (transport: any ScreenTransport, port: UInt16)?
    private let progress = Mutex<WHEPClient.Progress?>(nil)

    package init(_ host: ScreenHost, options: Options) throws {
        let usable = options.transports.filter { options.chosenTransport == nil || $0.name == options.chosenTransport }
        let page = options.chosenTransport == nil ? host.page : nil
        other = page != nil ? nil : usable.lazy.compactMap { way in host.ports[way.name].map { (way, $0) } }.first
        guard page != nil || other != nil else {
            throw Failure(
                .unsupported, "\(host.name) does not offer \(usable.map(\.title).joined(separator: " or ")).",
                hint: options.chosenTransport.map { "Leave out --\($0)." })
        }
        self.host = host
        window = try VideoWindow(
            title: host.name.printable, isFullscreen: options.isFullscreen, showsFigures: options.showsFigures)
        client = page.map {
            WHEPClient(origin: $0, endpoint: host.endpoint, address: host.address, wantsSound: options.wantsSound)
        }
    }

    /// Watches until the window is closed or the task cancelled.
    package func run(eachSecond: @escaping @Sendable (Figures) throws -> Void) async throws {
        do {
            try await race(window.run, { try await self.receive() }, { try await self.count(eachSecond) })
        } catch let failure as Failure {
            throw failure.concerning(host.name)
        }
    }

    private func receive() async throws {
        if let other { return try await receive(by: other.transport, port: other.port) }
        guard let client else { return }
        let sound = SoundOutput()
        let handlers = WebRTCReceiver.Handlers(
            video: { [window] in window.show($0.map(\.video)) }, beginning: window.prepare, audio: sound.play)
        try await race(sound.run, { try await client.run(handlers: handlers, report: self.report) })
    }

    private func receive(by transport: any ScreenTransport, port: UInt16) async throws {
        let feed = transport.feed(from: Endpoint(host.address, port: port), viewerName: Core.usualName)
        if let caution = transport.caution { Log.note(caution) }
        report(.waitingForOwner(code: feed.code))
        let queue = FrameQueue { self.report(.interrupted) }
        try await LiveStream(feed, tasks: TaskPool()).feed(queue) { [window] subscription in
            for await frame in queue.frames {
                if try await callLibrary("The window", { window.show([frame]) }) {
                    self.report(.connected)
                } else {
                    subscription.requestKeyframe()
                }
            }
        }
    }

    private func report(_ news: WHEPClient.Progress) {
        guard progress.withLock({ exchange(&$0, with: news) }) != news else { return }
        switch news {
        case .waitingForOwner(let code):
            Log.note("Waiting for \(host.name) to let in the viewer with code \(code).")
            window.show(notice: "Waiting to be let in. Code \(code)")
        case .connected: Log.note("Watching \(host.name). In the window: f for full screen, s for figures, q to quit.")
        case .interrupted:
            Log.note("The picture from \(host.name) has stopped. Trying again.")
            window.show(notice: "The picture has stopped. Trying again.")
        }
    }

    private func count(_ emit: (Figures) throws -> Void) async throws {
        var before = window.totals
        var time = ContinuousClock.now
        while true {
            try await Task.sleep(for: .seconds(1))
            let totals = window.totals
            let seconds = (.now - time).inSeconds
            let frames = totals.frames - before.frames
            let figures = Figures(
                transport: other?.transport.name ?? .webrtc, width: totals.size.width, height: totals.size.height,
                framesPerSecond: Int(clamping: Double(frames) / seconds),
                kilobitsPerSecond: Int(clamping: Double(totals.bytes - before.bytes) / 125 / seconds),
                milliseconds: ((totals.work - before.work).inSeconds * 10_000 / Double(max(1, frames))).rounded() / 10,
                lostPackets: client?.lostPackets)
            window.setFigures(figures.description)
            try emit(figures)
            before = totals
            time = .now
        }
    }
}
