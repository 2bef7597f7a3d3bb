import Glibc
import HearthBase
import HearthNet
import Hub
import HubCore
import Synchronization
import WebAPI

/// One run of a command: what it was told, its way to the hub, and its output.
final class Invocation: Sendable {
    let arguments: [String]
    private let options: [String: [String]]
    private let connecting = AsyncLock()
    private let connected = Mutex<HubClient?>(nil)

    init(_ line: ParsedLine) {
        arguments = line.arguments
        options = line.options
    }

    // MARK: What it was told

    /// The arguments as one text, for a name that needs no quotes.
    var phrase: String { arguments.joined(separator: " ") }

    func has(_ option: String) -> Bool { options[option] != nil }
    func value(of option: String) -> String? { options[option]?.last }
    func values(of option: String) -> [String] { options[option] ?? [] }

    /// An option's value as a whole number within `range`.
    func number<Number: FixedWidthInteger>(of option: String, in range: ClosedRange<Number>) throws -> Number? {
        guard let text = value(of: option) else { return nil }
        guard let number = Number(text), range.contains(number) else {
            throw Failure(
                .invalid, "--\(option) takes a number from \(range.lowerBound) to \(range.upperBound), not \"\(text)\"."
            )
        }
        return number
    }

    var device: String? { value(of: "device") }
    var wantsJSON: Bool { has("json") }

    /// What the options that every command takes say about the hub.
    var hubOptions: Hub.Options {
        var options = Hub.Options()
        options.core.folders = Folders(root: value(of: "state-dir"))
        options.core.interfaces = values(of: "interface")
        return options
    }

    /// Not an error, since an interface may come up later.
    func noteAbsentInterfaces() {
        for name in values(of: "interface") {
            let all = NetworkInterface.all()
            guard !all.contains(where: { [$0.name, "\($0.address)"].contains(name) }) else { continue }
            Log.note("No interface \(name) is up. These are: \(all.map(\.name).joined(separator: ", ")).")
        }
    }

    // MARK: The hub

    func call<Input, Output>(_ operation: Operation<Input, Output>, _ input: Input) async throws -> Output {
        try await client().call(operation, input)
    }

    func follow<Input, Item>(_ feed: Feed<Input, Item>, _ input: Input, each: @escaping Emit<Item>) async throws {
        try await client().follow(feed, input, each: each)
    }

    /// Whether a hub is running. If not, whatever this command starts ends with it.
    func hasHub() async throws -> Bool {
        if case .socket = try await client() { true } else { false }
    }

    /// - Parameter check: Called if no hub is running, before the state is opened or made.
    func client(beforeRunningAlone check: @Sendable () throws -> Void = {}) async throws -> HubClient {
        try await connecting.withLock {
            if let client = connected.withLock({ $0 }) { return client }
            let running = await runningHub()
            if running == nil { try check() }
            let client = try running ?? .inProcess(loneService())
            connected.withLock { $0 = client }
            return client
        }
    }

    /// Unlike `client`, it leaves the state alone if no hub is running.
    func runningHub() async -> HubClient? {
        await .ofRunningHub(hubOptions.core.folders, triesSystemHub: !has("state-dir"))
    }

    private func loneService() throws -> Service {
        let restoration = Restoration(hubOptions.core.folders)
        if restoration.isUnfinished { try restoration.lockState().release() }
        return try Service(hubOptions)
    }

    /// For `serve`, which is the hub.
    func adopt(_ service: Service) { connected.withLock { $0 = .inProcess(service) } }

    func finish() async {
        if case .inProcess(let service) = connected.withLock({ $0 }) { await service.hub.shutDown() }
    }

    // MARK: Output

    /// Prints a result: one line of JSON under `--json`, and otherwise `lines`, made safe for a terminal.
    func show(_ result: some Encodable, or lines: @autoclosure () -> [String]) throws {
        let lines =
            wantsJSON
            ? [Self.escapingControls(try JSON.text(result))]
            : lines().map(\.printable)
        // As in `hearthcast status --follow | head -1`.
        guard writeAll(lines.map { $0 + "\n" }.joined(), to: STDOUT_FILENO) else { throw CancellationError() }
    }

    /// JSON may hold C1 controls and direction overrides as they are, but a terminal would act on them.
    private static func escapingControls(_ json: String) -> String {
        json.unicodeScalars.map { scalar in
            scalar.value < 0x20 || scalar.isPrintable ? String(scalar) : "\\u" + UInt16(scalar.value).bigEndianBytes.hex
        }.joined()
    }
}
