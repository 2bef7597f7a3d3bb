import CGIO
import CGStreamer
import HearthBase

/// GStreamer itself. It starts on first use, because reading its plugin registry would slow every other command.
package enum GStreamer {
    /// A failure in GStreamer's own words.
    package struct Failure: Error, Equatable, CustomStringConvertible {
        package let description: String

        package init(_ description: String) { self.description = description }

        /// Takes ownership of `error`.
        init(taking error: UnsafeMutablePointer<GError>) {
            description = error.pointee.message.map { String(cString: $0) } ?? "unknown GStreamer error"
            g_error_free(error)
        }
    }

    private static let started: Void = gst_init(nil, nil)

    /// Safe to call often and from any thread. The wrappers call it themselves.
    package static func start() { started }

    /// Makes a call that may block. The first one may have to read every plugin, which takes long on a slow disk.
    package static func call<Value: Sendable>(_ work: @escaping @Sendable () throws -> Value) async throws -> Value {
        try await callLibrary("GStreamer", within: .seconds(60), work)
    }

    /// Whether an installed plugin provides the element, such as `opusdec`.
    package static func hasElement(_ factory: String) -> Bool {
        start()
        guard let found = gst_element_factory_find(factory) else { return false }
        gst_object_unref(UnsafeMutableRawPointer(found))
        return true
    }
}

/// Carries a Swift closure through a C callback's `user_data`.
final class CallbackBox<Handler: Sendable>: Sendable {
    private let handler: Handler

    private init(_ handler: Handler) { self.handler = handler }

    /// The pointer to hand to C, which must pass it to `releaseCallbackBox` when it is done.
    static func retain(_ handler: Handler) -> UnsafeMutableRawPointer {
        Unmanaged.passRetained(CallbackBox(handler)).toOpaque()
    }

    static func handler(at pointer: UnsafeMutableRawPointer?) -> Handler? {
        pointer.map { Unmanaged<CallbackBox>.fromOpaque($0).takeUnretainedValue().handler }
    }
}

func releaseCallbackBox(_ pointer: UnsafeMutableRawPointer?) {
    if let pointer { Unmanaged<AnyObject>.fromOpaque(pointer).release() }
}

extension String {
    /// Copies a string that GLib handed over, and frees it.
    init?(taking text: UnsafeMutablePointer<CChar>?) {
        guard let text else { return nil }
        self.init(cString: text)
        g_free(text)
    }
}

extension Duration {
    /// Nil for GStreamer's "no time".
    init?(clockTime: GstClockTime) {
        guard let nanoseconds = Int64(exactly: clockTime) else { return nil }
        self = .nanoseconds(nanoseconds)
    }

    /// Nanoseconds, held to what GStreamer can express.
    var clockTime: GstClockTime { GstClockTime(Int64(clamping: Swift.max(0, attoseconds / 1_000_000_000))) }
}
