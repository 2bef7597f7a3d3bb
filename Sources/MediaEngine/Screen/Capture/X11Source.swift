import CScreen
import HearthBase
import MediaModel

/// Captures from X11 the moment that something is drawn, and reads only what was drawn.
final class X11Source: ScreenSource {
    private let handle: OpaquePointer

    init(_ target: CaptureTarget) throws {
        let window = target.window.map { $0.hasPrefix("0x") ? UInt32($0.dropFirst(2), radix: 16) : UInt32($0) }
        guard window != .some(nil), window != 0 else {
            throw Failure(
                .invalid, "\"\(target.window ?? "")\" is no window id.", hint: "`xwininfo` shows a window's id.")
        }
        let region = target.region.map { hc_rect(x: $0.x, y: $0.y, width: $0.width, height: $0.height) }
        var status = HC_X11_OK
        guard
            let handle = hc_capture_new(
                target.monitor ?? "", UInt((window ?? 0) ?? 0), region ?? hc_rect(), target.showsPointer, &status)
        else { throw status == HC_X11_NO_TARGET ? Self.missing(target) : Failure(x11: status) }
        self.handle = handle
    }

    deinit { hc_capture_free(handle) }

    func update(_ picture: Picture) throws -> [hc_rect] {
        var changes = [hc_rect](repeating: hc_rect(), count: Int(HC_MAX_CHANGES))
        let count = hc_capture_next(handle, 16, &picture.raw, &changes)
        guard count >= 0 else { throw Failure(.disconnected, "The shared window or screen has gone.") }
        return Array(changes.prefix(Int(count)))
    }

    private static func missing(_ target: CaptureTarget) -> Failure {
        let orRegion = target.region == nil ? "" : ", or the region lies outside it"
        if let window = target.window {
            return Failure(
                .notFound, "There is no window \(window)\(orRegion).", hint: "`xwininfo` shows a window's id.")
        }
        guard let monitor = target.monitor else { return Failure(.invalid, "The region lies outside the screen.") }
        let names = String(filledBy: { hc_list_monitors($0, $1) })
        return Failure(.notFound, "There is no monitor \(monitor)\(orRegion).", hint: "The monitors are: \(names).")
    }
}

extension Failure {
    init(x11 status: hc_x11_status) {
        self =
            switch status {
            case HC_X11_NO_LIBRARY:
                Failure(
                    .system, "A library for X11 is missing.",
                    hint: "Install libx11-6, libxext6, libxdamage1, libxfixes3, libxcomposite1 and libyuv0.")
            case HC_X11_NO_DISPLAY:
                Failure(.system, "There is no display to use.", hint: "Run this in a desktop session, or set DISPLAY.")
            default:
                Failure(
                    .unsupported, "This X server cannot be used.",
                    hint:
                        "It must run on this machine, in 24-bit colour, with the MIT-SHM, DAMAGE and XFIXES extensions."
                )
            }
    }
}
