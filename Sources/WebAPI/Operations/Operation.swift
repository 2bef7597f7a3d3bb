import HearthBase
import HearthNet

/// Something that the hub does, declared once for HTTP, for OpenAPI and for the command line.
///
/// Over HTTP, the members of its input come from the path, the query and a JSON or form body alike.
package protocol AnyOperation: Sendable {
    var route: Route { get }
    var inputType: any Decodable.Type { get }
    var behaviour: Behaviour { get }
}

/// An operation with its types erased. Each closure takes the input as JSON.
package enum Behaviour: Sendable {
    case reply(any Message.Type, @Sendable ([UInt8], Call) async throws -> [UInt8])
    case feed(any Message.Type, @Sendable ([UInt8], Call, @escaping Emit<[UInt8]>) async throws -> Void)
    case raw(contentType: String?, @Sendable ([UInt8], Call) async throws -> HTTPResponse)
    case upload(any Message.Type, @Sendable ([UInt8], Call) throws -> HTTPServer.Admission)
}

package typealias Emit<Item> = @Sendable (Item) async throws -> Void
package typealias Message = Codable & Sendable

/// A question with one JSON answer.
package struct Operation<Input: Message, Output: Message>: AnyOperation {
    package let route: Route
    let run: @Sendable (Input, Call) async throws -> Output
    private let answer: @Sendable (Input, Call) async throws -> [UInt8]

    init(
        _ line: String, _ summary: String, access: Route.Access = .paired, bodyLimit: Int = Limits.requestBodyBytes,
        run: @escaping @Sendable (Input, Call) async throws -> Output
    ) {
        route = Route(line, summary: summary, access: access, bodyLimit: bodyLimit)
        self.run = run
        answer = { try JSON.encode(await run($0, $1)) }
    }

    /// For an answer that is kept as JSON.
    init(_ line: String, _ summary: String, encoded answer: @escaping @Sendable (Input, Call) async throws -> [UInt8]) {
        route = Route(line, summary: summary, access: .paired)
        run = { try JSON.decode(from: await answer($0, $1)) }
        self.answer = answer
    }

    package var inputType: any Decodable.Type { Input.self }
    package var behaviour: Behaviour {
        .reply(Output.self) { json, call in
            let input: Input = try await computing(size: json.count) { try RequestInput.decode(json) }
            return try await answer(input, call)
        }
    }
}

/// A run of JSON items, as server-sent events over HTTP. It is cancelled when its reader leaves.
package struct Feed<Input: Message, Item: Message>: AnyOperation {
    package let route: Route
    let run: @Sendable (Input, Call, @escaping Emit<Item>) async throws -> Void

    init(
        _ line: String, _ summary: String, access: Route.Access = .paired,
        run: @escaping @Sendable (Input, Call, @escaping Emit<Item>) async throws -> Void
    ) {
        route = Route(line, summary: summary, access: access)
        self.run = run
    }

    package var inputType: any Decodable.Type { Input.self }
    package var behaviour: Behaviour {
        .feed(Item.self) { input, call, emit in
            try await run(RequestInput.decode(input), call) { try await emit(JSON.encode($0)) }
        }
    }
}

/// A route for HTTP alone that makes its own response, such as a picture.
struct RawOperation<Input: Message>: AnyOperation {
    let route: Route
    let behaviour: Behaviour
    var inputType: any Decodable.Type { Input.self }

    /// - Parameters:
    ///   - bodyType: Set if it reads a body of this type by itself. Its input then comes from the path and the query.
    ///   - contentType: What it answers with, for OpenAPI: `image/*`. Nil if its answer has no body.
    init(
        _ line: String, _ summary: String, takes bodyType: String? = nil, gives contentType: String?, status: Int = 200,
        access: Route.Access = .paired, run: @escaping @Sendable (Input, Call) async throws -> HTTPResponse
    ) {
        var route = Route(line, summary: summary, access: access)
        route.bodyType = bodyType
        route.status = status
        self.route = route
        behaviour = .raw(contentType: contentType) { try await run(RequestInput.decode($0), $1) }
    }
}

/// A route for HTTP alone whose body is a file, taken piece by piece up to `Limits.uploadBytes`.
struct UploadOperation<Input: Message, Output: Message>: AnyOperation {
    typealias Receiver = (
        write: HTTPResponse.Write, finish: @Sendable () async throws -> Output
    )

    let route: Route
    let behaviour: Behaviour
    var inputType: any Decodable.Type { Input.self }

    /// - Parameter begin: Runs on the server's thread before any of the body is read.
    init(_ line: String, _ summary: String, begin: @escaping @Sendable (Input, Call) throws -> Receiver) {
        route = Route(line, summary: summary, access: .paired)
        behaviour = .upload(Output.self) { input, call in
            let receiver = try begin(RequestInput.decode(input), call)
            return .upload(limit: Limits.uploadBytes, write: receiver.write) { _ in
                await .reportingErrors { .json(try JSON.encode(await receiver.finish())) }
            }
        }
    }
}
