import HearthBase
import HearthNet
import RokuKit
import SimulatorSupport

extension SimulatedRoku {
    /// Like the real one, this obeys an authenticated client in every mode, Disabled included.
    func converse(on socket: WebSocket) async {
        let outgoing = notifications.subscribe()
        let hangUps = hangUps.subscribe()
        let client = Client(socket: socket)
        // A client that leaves or fails to authenticate ends only its own connection.
        try? await race(
            {
                try await withDeadline(.seconds(10), waitingFor: "The client") { try await Self.authenticate(socket) }
                try await self.answerRequests(from: client)
            },
            { for await message in outgoing where self.mood.current.obeys { try await client.notify(message) } },
            {
                await self.mood.wait { $0 == .gone }
                if !Task.isCancelled { socket.stream.close() }
            },
            { for await _ in hangUps { return socket.stream.close() } })
        if listener?.owner == ObjectIdentifier(socket) { stopAudio() }
    }

    private func answerRequests(from client: Client) async throws {
        while let text = try await client.socket.receive() {
            guard try await heedsMood(on: client.socket) else { return client.socket.stream.close() }
            let request = try ECP2Message(parsing: text)
            guard let name = request["request"], let id = request["request-id"] else { return }
            record(request, via: "ecp-2")
            let reply: ECPReply?
            switch name {
            case "request-events": reply = await client.subscribe(request["param-events"] ?? "")
            case "set-audio-output": reply = startAudio(request, owner: ObjectIdentifier(client.socket))
            default: reply = perform(request)
            }
            guard let reply else { return client.socket.stream.close() }
            try await client.socket.send(reply.message(answering: name, id: id).encoded())
        }
    }

    /// Its endless reply is a text message in fragments, none of which is the last (RFC 6455, section 5.4).
    private func heedsMood(on socket: WebSocket) async throws -> Bool {
        let emptyFirstFragment: [UInt8] = [0x01, 0]
        let continuation = [0x00, 125] + [UInt8](repeating: UInt8(ascii: " "), count: 125)
        return try await mood.allows(ramblingWith: emptyFirstFragment, then: continuation) {
            try await socket.stream.write($0)
        }
    }

    private static func authenticate(_ socket: WebSocket) async throws {
        let challenge = [UInt8].random(count: 16).base64
        try await socket.send(
            #"{"notify":"authenticate","param-challenge":"\#(challenge)","param-methods":["client-id","jwt"]}"#)
        while let text = try await socket.receive() {
            let request = try ECP2Message(parsing: text)
            guard let name = request["request"], let id = request["request-id"] else { break }
            let isRight = request["param-response"] == ECP2Session.response(to: challenge)
            let status = name != "authenticate" ? 401 : isRight ? 200 : 601
            try await socket.send(ECPReply(status: status).message(answering: name, id: id).encoded())
            if status == 200 { return }
        }
        throw CancellationError()
    }

    /// One connection, and the notifications that it has asked for.
    private actor Client {
        let socket: WebSocket
        private var subscriptions: Set<String> = []

        init(socket: WebSocket) { self.socket = socket }

        func subscribe(_ list: String) -> ECPReply {
            for entry in list.split(separator: ",") {
                let name = String(entry.dropFirst())
                if entry.first == "+" { subscriptions.insert(name) } else { subscriptions.remove(name) }
            }
            return ECPReply()
        }

        func notify(_ message: ECP2Message) async throws {
            if subscriptions.contains(message["notify"] ?? "") { try await socket.send(message.encoded()) }
        }
    }
}
