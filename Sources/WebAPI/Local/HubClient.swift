import HearthBase
import HearthNet
import HubCore

/// How a command runs operations: through the hub if one is running, and otherwise in its own process.
package enum HubClient: Sendable {
    case socket(path: String)
    case inProcess(Service)

    /// - Parameter triesSystemHub: Whether the system service will do when this user has no hub running.
    package static func ofRunningHub(_ folders: Folders, triesSystemHub: Bool) async -> HubClient? {
        for path in [CommandSocket.path(in: folders)] + (triesSystemHub ? [CommandSocket.systemPath] : []) {
            do {
                try await SocketStream.connect(toPath: path).close()
                return .socket(path: path)
            } catch let failure as Failure where failure.kind == .forbidden && path == CommandSocket.systemPath {
                Log.note(
                    "The system's hub is not open to you, so this runs without it. To use it, join the group hearthcast."
                )
            } catch {
                // No hub listens there.
            }
        }
        return nil
    }

    package func call<Input, Output>(_ operation: Operation<Input, Output>, _ input: Input) async throws -> Output {
        switch self {
        case .inProcess(let service): try await operation.run(input, service.call(by: Self.caller))
        case .socket(let path): try await JSON.decode(from: Self.converse(at: path, operation.route, input) { _ in })
        }
    }

    package func follow<Input, Item>(_ feed: Feed<Input, Item>, _ input: Input, each: @escaping Emit<Item>) async throws
    {
        switch self {
        case .inProcess(let service): try await feed.run(input, service.call(by: Self.caller), each)
        case .socket(let path):
            _ = try await Self.converse(at: path, feed.route, input) { try await each(JSON.decode(from: $0)) }
        }
    }

    private static let caller = Call.Caller.commandLine(open: open)

    @Sendable private static func open(_ paths: [String]) async throws -> [OpenFile] {
        var files: [OpenFile] = []
        for path in paths { files.append(try await OpenFile.opening(path)) }
        return files
    }

    private static func converse(at path: String, _ route: Route, _ input: some Encodable, each: Emit<[UInt8]>)
        async throws -> [UInt8]
    {
        let stream = try await SocketStream.connect(toPath: path)
        defer { stream.close() }
        // The kernel accepts connections for a hub that is frozen, too. One that is starting may need a moment.
        _ = try await withDeadline(.seconds(10), waitingFor: "The running hub") { try await Frame(readFrom: stream) }
        try await stream.write(Frame(.operation, route.key).bytes + Frame(.input, input).bytes)
        while true {
            let frame = try await Frame(readFrom: stream)
            switch frame.kind {
            case .item: try await each(frame.json)
            case .filesWanted:
                let files = try await open(JSON.decode(from: frame.json))
                try await stream.write(Frame(.files, json: []).bytes, handingOver: files)
            default: return frame.json
            }
        }
    }
}
