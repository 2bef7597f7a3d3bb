import CScreen
import Glibc
import HearthBase
import MediaModel
import Synchronization

/// The owner of a session with the desktop portal: the user's leave to capture one monitor or window.
final class ScreenPortal: @unchecked Sendable {
    private let handle: OpaquePointer

    private init(busAddress: String, target: CaptureTarget) throws {
        var opened: OpaquePointer?
        let reason = String(filledBy: {
            opened = hc_portal_new(busAddress, target.window != nil, target.showsPointer, $0, $1)
        })
        guard let opened else {
            throw Failure(
                .refused, "The desktop portal shares no screen: \(reason).",
                hint: "Wayland needs PipeWire, xdg-desktop-portal and your desktop's back end for it.")
        }
        handle = opened
    }

    deinit { hc_portal_free(handle) }

    static func ask(for target: CaptureTarget) async throws -> ScreenPortal {
        guard let address = sessionBusAddress else {
            throw Failure(
                .system, "Sharing a Wayland screen needs the desktop's session bus.",
                hint: "Run this inside the desktop session.")
        }
        guard GStreamer.hasElement("pipewiresrc") else {
            throw Failure(
                .system, "Sharing a Wayland screen needs GStreamer's PipeWire plugin.",
                hint: "Install gstreamer1.0-pipewire.")
        }
        // The user may never answer, so the wait must be one that can be abandoned.
        let answer = Promise<ScreenPortal>()
        startThread(named: "portal") {
            answer.resolve(Result { try ScreenPortal(busAddress: address, target: target) })
        }
        return try await answer.value
    }

    var node: UInt32 { hc_portal_node(handle) }

    func connect() throws -> Int32 {
        let connection = hc_portal_connect(handle)
        guard connection >= 0 else { throw Failure(.disconnected, "The desktop has ended the sharing.") }
        return connection
    }
}

/// Captures the PipeWire stream that the portal granted.
final class PipeWireSource: ScreenSource {
    /// Why the stream has stopped, passed from the task that reads the bus to the capturing thread.
    private final class Ending: Sendable {
        let reason = Mutex<String?>(nil)
    }

    private let pipeline: MediaPipeline
    private let sink: AppSink
    private let region: CaptureTarget.Region?
    private let connection: Int32
    private let busReader: Task<Void, Never>
    private let ending = Ending()

    init(_ portal: ScreenPortal, region: CaptureTarget.Region?) throws {
        self.region = region
        // `videoconvert` passes the usual formats through untouched.
        pipeline = try MediaPipeline(
            """
            pipewiresrc name=screen ! videoconvert ! video/x-raw,format={BGRx,BGRA} \
            ! appsink name=pictures sync=false max-buffers=1 drop=true enable-last-sample=false
            """)
        sink = try pipeline.element.child("pictures", as: AppSink.self)
        let source = try pipeline.element.child("screen")
        connection = try portal.connect()
        source.set("fd", connection)
        source.set("path", portal.node)
        busReader = Task { [messages = pipeline.messages, ending] in
            for await message in messages {
                if case .error(let cause, _, _) = message { ending.reason.withLock { $0 = "\(cause)" } }
                if message == .endOfStream { ending.reason.withLock { $0 = "the desktop ended it" } }
            }
        }
        pipeline.element.setState(.playing)
    }

    deinit {
        busReader.cancel()
        pipeline.element.setState(.null)
        close(connection)
    }

    func update(_ picture: Picture) throws -> [hc_rect] {
        if let reason = ending.reason.withLock({ $0 }) {
            throw Failure(.disconnected, "The screen's stream has stopped: \(reason).")
        }
        return try sink.pull(timeout: .milliseconds(16)) { sample in Result { try copy(sample, to: picture) } }?.get()
            ?? []
    }

    private func copy(_ sample: AppSink.Sample, to picture: Picture) throws -> [hc_rect] {
        guard let format = sample.format, let width = format.integer("width"), let height = format.integer("height"),
            height > 0
        else { return [] }
        let x = Int(region?.x ?? 0)
        let y = Int(region?.y ?? 0)
        let area = hc_rect(
            x: 0, y: 0, width: min(region?.width ?? .max, Int32(clamping: width - x)) & ~1,
            height: min(region?.height ?? .max, Int32(clamping: height - y)) & ~1)
        guard hc_picture_resize(&picture.raw, area.width, area.height) else {
            throw Failure(.invalid, "The region lies outside the screen.")
        }
        return sample.buffer.withBytes { bytes in
            // Rows may be padded.
            let stride = bytes.count / height
            guard stride >= width * 4, let start = bytes.baseAddress else { return [] }
            let pixels = (start + y * stride + x * 4).assumingMemoryBound(to: UInt8.self)
            hc_picture_fill(&picture.raw, area, pixels, Int32(clamping: stride))
            return [area]
        }
    }
}
