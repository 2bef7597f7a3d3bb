import Glibc
import HearthBase
import HearthNet
import Hub
import HubCore
import Synchronization

/// The hub's end of the Unix socket that commands come through. Whoever may open it may do anything.
package final class CommandSocket: Sendable {
    /// Where the system service listens, for the members of its group.
    package static let systemPath = "/run/hearthcast/hub.sock"

    private let path: String
    private let listener: SocketListener

    private let service: Service

    package static func path(in folders: Folders) -> String { folders.state + "/hub.sock" }

    /// Starts listening. The caller holds the `StateLock`.
    package init(_ service: Service, isSystemWide: Bool) throws {
        let folders = service.hub.core.options.folders

        path = isSystemWide ? Self.systemPath : Self.path(in: folders)
        listener = try SocketListener(path: path, permissions: isSystemWide ? 0o660 : 0o600)
        self.service = service
    }

    package func run() async {
        await listener.serve { try await Conversation(stream: $0).answer(for: self.service) }
        listener.close()
        unlink(path)
    }
}

/// One operation on one connection. It is cancelled if the command goes away.
private final class Conversation: Sendable {
    private let stream: SocketStream
    private let writing = AsyncLock()
    private let asking = AsyncLock()
    private let awaitedFiles = Mutex<Promise<[OpenFile]>?>(nil)

    init(stream: SocketStream) { self.stream = stream }

    func answer(for service: Service) async throws {
        try await send(Frame(.heard, json: []))
        let key = try await JSON.decode(String.self, from: Frame(readFrom: stream).json)
        let input = try await Frame(readFrom: stream).json
        let call = service.call(by: .commandLine { try await self.open($0) })
        try await race(
            {
                do {
                    try await self.send(Frame(.result, json: self.run(key, input: input, call: call)))
                } catch {
                    try await self.send(Frame(.failure, Failure(error)))
                }
            }, { try await self.listen() })
    }

    private func run(_ key: String, input: [UInt8], call: Call) async throws -> [UInt8] {
        switch API.all.first(where: { $0.route.key == key })?.behaviour {
        case .reply(_, let run): return try await run(input, call)
        case .feed(_, let run):
            try await run(input, call) { try await self.send(Frame(.item, json: $0)) }
            return []
        default:
            throw Failure(
                .unsupported, "The running hub is version \(Product.version), which lacks this command.",
                hint: "Restart it.")
        }
    }

    private func send(_ frame: Frame) async throws {
        try await writing.withLock { try await stream.write(frame.bytes) }
    }

    private func open(_ paths: [String]) async throws -> [OpenFile] {
        try await asking.withLock {
            let files = Promise<[OpenFile]>()
            awaitedFiles.withLock { $0 = files }
            try await send(Frame(.filesWanted, paths))
            guard case let opened = try await files.value, opened.count == paths.count else {
                throw Failure(.limit, "The hub cannot hold any more open files.", hint: "Play fewer at once.")
            }
            return opened
        }
    }

    private func listen() async throws {
        while try await Frame(readFrom: stream).kind == .files {
            awaitedFiles.withLock { $0.take() }?.succeed(stream.takeFiles())
        }
    }
}
