import CScreen
import FoundationEssentials
import Glibc
import HearthBase

/// Where videos and photos are shown. Only the player's thread touches it.
///
/// On X11, which includes XWayland, the window is ours, because GStreamer's own cannot fill the screen.
final class PictureWindow {
    /// Whether there is a display. It does not start GStreamer.
    static var isAvailable: Bool { hasDisplay("DISPLAY") || hasDisplay("WAYLAND_DISPLAY") }

    private let window: OpaquePointer?
    private let isFullScreen: Bool

    init(isFullScreen: Bool) throws {
        var status = HC_X11_OK
        self.isFullScreen = isFullScreen
        window = Self.hasDisplay("DISPLAY") ? hc_window_new(Product.name, isFullScreen, &status) : nil
        if window == nil, !Self.hasDisplay("WAYLAND_DISPLAY") { throw Failure(x11: status) }
    }

    deinit { window.map(hc_window_free) }

    /// Answers the user and the window manager. False once the window has been closed.
    func poll() -> Bool { window.map(hc_window_poll) != HC_WINDOW_CLOSED }

    /// A video sink that draws here. It must be stopped before the window goes.
    func makeSink() throws -> MediaElement {
        guard let window else {
            let sink = try MediaElement.make("waylandsink")
            sink.set("fullscreen", isFullScreen)
            return sink
        }
        // XVideo scales in hardware, but not every server has it.
        for name in ["xvimagesink", "ximagesink"] where GStreamer.hasElement(name) {
            let sink = try MediaElement.make(name)
            guard sink.setState(.ready) else { continue }
            Self.setWindowHandle?(sink.raw, hc_window_id(window))
            return sink
        }
        throw Failure(.system, "GStreamer cannot draw on this display.", hint: "Install gstreamer1.0-x.")
    }

    private static func hasDisplay(_ variable: String) -> Bool {
        ProcessInfo.processInfo.environment[variable]?.isEmpty == false
    }

    /// Looked up on first use, since linking its library would slow the start of every command.
    private static let setWindowHandle = dlsym(
        dlopen("libgstvideo-1.0.so.0", RTLD_LAZY), "gst_video_overlay_set_window_handle"
    )
    .map { unsafeBitCast($0, to: (@convention(c) (UnsafeMutableRawPointer, UInt) -> Void).self) }
}
