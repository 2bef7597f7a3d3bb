import HearthBase
import HearthNet

/// Gathers an operation's input from wherever a caller found it easiest to put it.
enum RequestInput {
    /// A whole queue, and room for the other members.
    private static let mostValues = Limits.queueEntries + 100

    /// One JSON object from the body, then the query, then the path, each overriding the one before.
    static func gather(from request: HTTPRequest, path parameters: [String: String], shape: Shape) throws -> [UInt8] {
        try checkCount(in: request.body)
        var members: [String: JSON] = [:]
        var texts = request.query
        // `curl -d` calls everything a form, JSON too.
        let isCalledJSON = request.headers.contentType == "application/json" && !request.body.isEmpty
        let looksLikeJSON = request.body.first { $0 > 0x20 } == UInt8(ascii: "{")
        if isCalledJSON || looksLikeJSON {
            // Both faults get the message below.
            guard case .object(let sent)? = try? JSON.decode(JSON.self, from: request.body) else {
                throw Failure(.invalid, "The request's body is not a JSON object.")
            }
            members = sent
        } else if request.headers.contentType == "application/x-www-form-urlencoded" {
            texts.merge(HTTPRequest.fields(ofForm: String(decoding: request.body, as: UTF8.self))) { query, _ in query }
        }
        texts.merge(parameters) { $1 }
        for member in shape.members {
            if let text = texts[member.name] { members[member.name] = value(of: text, as: member.shape) }
        }
        return try JSON.encode(members)
    }

    /// Each value costs far more to decode than to count.
    private static func checkCount(in body: [UInt8]) throws {
        var count = 0
        var isInString = false
        var isEscaped = false
        for byte in body {
            if isEscaped {
                isEscaped = false
            } else if byte == UInt8(ascii: "\"") {
                isInString.toggle()
            } else if isInString {
                isEscaped = byte == UInt8(ascii: "\\")
            } else if byte == UInt8(ascii: ",") || byte == UInt8(ascii: "[") || byte == UInt8(ascii: "{") {
                count += 1
            }
        }
        guard count > mostValues else { return }
        throw Failure(.limit, "A request may list at most \(Limits.queueEntries) entries.")
    }

    /// Decodes an input, saying which member is wrong if one is.
    static func decode<Input: Decodable>(_ json: [UInt8]) throws -> Input {
        func name(_ path: [any CodingKey]) -> String {
            "\"\(path.map { $0.intValue.map(String.init) ?? $0.stringValue }.joined(separator: "."))\""
        }
        let hint = "\(Route.root)/openapi.json describes each route."
        do {
            return try JSON.decode(from: json)
        } catch DecodingError.keyNotFound(let key, let context) {
            throw Failure(.invalid, "\(name(context.codingPath + [key])) is missing.", hint: hint)
        } catch DecodingError.typeMismatch(_, let context), DecodingError.valueNotFound(_, let context),
            DecodingError.dataCorrupted(let context)
        {
            let subject = context.codingPath.isEmpty ? "A number" : name(context.codingPath)
            throw Failure(.invalid, "\(subject) has a value that does not fit.", hint: hint)
        }
    }

    /// Text from a path, query or form as the JSON that it stands for. What does not fit stays text, and is refused later.
    private static func value(of text: String, as shape: Shape) -> JSON {
        switch shape {
        case .nullable(let inner): value(of: text, as: inner)
        case .integer, .number: Double(text).flatMap { $0.isFinite ? .number($0) : nil } ?? .string(text)
        case .boolean: ["true": true, "1": true, "false": false, "0": false][text.lowercased()] ?? .string(text)
        // An address may hold commas of its own.
        case .list(let item) where text.firstRange(of: "://") != nil: [value(of: text, as: item)]
        case .list(let item):
            .array(text.split(separator: ",", maxSplits: mostValues).map { value(of: String($0), as: item) })
        default: .string(text)
        }
    }
}
