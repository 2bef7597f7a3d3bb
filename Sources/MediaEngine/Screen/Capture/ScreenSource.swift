import CScreen
import FoundationEssentials
import HearthBase
import MediaModel

/// The one owner of a captured picture's pixels.
final class Picture {
    var raw = hc_picture()

    deinit { hc_picture_resize(&raw, 0, 0) }

    var width: Int { Int(raw.width) }
    var height: Int { Int(raw.height) }
    var bytes: UnsafeRawBufferPointer { .init(start: raw.planes.0, count: hc_picture_size(&raw)) }
}

/// A running capture. It is used by one thread, and stops when it is freed.
protocol ScreenSource: AnyObject {
    /// Waits up to about a frame's time, brings `picture` up to date, and returns the areas that changed.
    func update(_ picture: Picture) throws -> [hc_rect]
}

/// A screen that may be captured. Holding one captures nothing.
package struct SharedScreen: Sendable {
    let open: @Sendable () throws -> any ScreenSource

    /// Checks that the target can be captured. On Wayland the desktop asks its user what to share.
    package static func choose(_ target: CaptureTarget) async throws -> SharedScreen {
        guard hc_picture_start() else {
            throw Failure(.system, "Sharing a screen needs libyuv.", hint: "Install libyuv0.")
        }
        // Xwayland shows only its own windows, so a Wayland session is asked first.
        if ProcessInfo.processInfo.environment["WAYLAND_DISPLAY"]?.nonEmpty != nil {
            let portal = try await ScreenPortal.ask(for: target)
            return SharedScreen { try PipeWireSource(portal, region: target.region) }
        }
        _ = try X11Source(target)
        return SharedScreen { try X11Source(target) }
    }
}
