import CScreen
import HearthBase
import MediaModel
import Synchronization

/// A window that decodes frames and shows each at once, on the thread that brings it.
package final class VideoWindow: Sendable {
    /// What has been shown so far.
    package struct Totals: Sendable {
        package var frames = 0
        package var bytes = 0
        /// The time spent decoding and drawing.
        package var work = Duration.zero
        package var size = (width: 0, height: 0)
    }

    /// The one owner of the decoder and the X11 window. It is used only under the lock.
    private final class Surface: @unchecked Sendable {
        let window: OpaquePointer
        let decoder = VideoDecoder()

        init(title: String, isFullscreen: Bool) throws {
            try VideoDecoder.checkInstalled()
            var status = HC_X11_OK
            guard let window = hc_window_new(title, isFullscreen, &status) else { throw Failure(x11: status) }
            self.window = window
        }

        deinit { hc_window_free(window) }
    }

    private struct State {
        let surface: Surface
        var showsFigures: Bool
        var figures = ""
        /// Shown in place of the picture.
        var notice: String?
        var totals = Totals()

        func draw() {
            var picture = notice == nil ? surface.decoder.picture : hc_picture()
            hc_window_draw(surface.window, &picture, notice ?? (showsFigures ? figures : ""))
        }

        /// False once the window is closed.
        mutating func handleEvent() -> Bool {
            let event = hc_window_poll(surface.window)
            if event == HC_WINDOW_TOGGLES_FIGURES { showsFigures.toggle() }
            if event != HC_WINDOW_IDLE, event != HC_WINDOW_CLOSED { draw() }
            return event != HC_WINDOW_CLOSED
        }
    }

    private let state: Mutex<State>

    package init(title: String, isFullscreen: Bool, showsFigures: Bool) throws {
        state = Mutex(State(surface: try Surface(title: title, isFullscreen: isFullscreen), showsFigures: showsFigures))
    }

    package var totals: Totals { state.withLock { $0.totals } }

    /// Decodes the frames and shows the last. False if one is damaged: then nothing is shown until a keyframe.
    package func show(_ frames: [VideoFrame]) -> Bool {
        state.withLock { state in
            let start = ContinuousClock.now
            var isGood = false
            for frame in frames {
                isGood = state.surface.decoder.decode(frame)
                state.totals.bytes += frame.byteCount
            }
            guard isGood else { return false }
            state.notice = nil
            state.draw()
            let picture = state.surface.decoder.picture
            state.totals.size = (Int(picture.width), Int(picture.height))
            state.totals.frames += 1
            state.totals.work += .now - start
            return true
        }
    }

    /// Decodes the slices so far of the next frame, while the rest is on its way.
    package func prepare(beginning: VideoFrame) {
        state.withLock { state in
            let start = ContinuousClock.now
            if var begun = state.surface.decoder.decode(beginning: beginning) {
                hc_window_prepare(state.surface.window, &begun.picture, begun.rows)
            }
            state.totals.work += .now - start
        }
    }

    /// Replaces the picture with a line of ASCII text, until the next frame.
    package func show(notice: String) {
        state.withLock { state in
            state.notice = notice
            state.draw()
        }
    }

    /// Sets the line that lies over the picture while figures are switched on.
    package func setFigures(_ line: String) { state.withLock { $0.figures = line } }

    /// Answers the user and the window manager, and returns when the window is closed.
    package func run() async throws {
        while state.withLock({ $0.handleEvent() }) { try await Task.sleep(for: .milliseconds(40)) }
    }
}
