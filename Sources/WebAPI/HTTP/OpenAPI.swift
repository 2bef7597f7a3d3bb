import HearthBase
import HearthNet

/// The OpenAPI 3.1 description of the API, derived from the operations' own declarations.
enum OpenAPI {
    static func document(for operations: [any AnyOperation]) throws -> JSON {
        var paths: [String: [String: JSON]] = [:]
        for operation in operations where operation.route.access != .commandLine {
            paths[Route.root + operation.route.path, default: [:]][operation.route.method.lowercased()] = try describe(
                operation)
        }
        return [
            "openapi": "3.1.0",
            "info": ["title": .string(Product.name), "version": .string(Product.version)],
            "paths": .object(paths.mapValues(JSON.object)),
            "security": [["token": []]],
            "components": [
                "securitySchemes": ["token": ["type": "http", "scheme": "bearer"]],
                "schemas": ["Problem": schema(try Shape(of: HTTPResponse.Problem.self))],
            ],
        ]
    }

    private static func describe(_ operation: any AnyOperation) throws -> JSON {
        let route = operation.route
        let members = try Shape(of: operation.inputType).members
        let inPath = members.filter { route.parameterNames.contains($0.name) }
        let others = members.filter { !route.parameterNames.contains($0.name) }
        var hasBody = !["GET", "DELETE", "OPTIONS"].contains(route.method) && !others.isEmpty && route.bodyType == nil
        var description: [String: JSON] = [
            "summary": .string(route.summary),
            "operationId": .string(route.key.lowercased().split { !$0.isLetter }.joined(separator: "-")),
        ]
        if route.access == .open { description["security"] = [] }
        if let type = route.bodyType {
            description["requestBody"] = ["required": true, "content": .object([type: ["schema": ["type": "string"]]])]
        }
        if hasBody {
            description["requestBody"] = [
                "required": .bool(others.contains(where: \.isRequired)),
                "content": ["application/json": ["schema": schema(.object(others))]],
            ]
        }

        let content: JSON?
        switch operation.behaviour {
        case .reply(let output, _): content = ["application/json": ["schema": schema(try Shape(of: output))]]
        case .feed(let item, _): content = ["text/event-stream": ["x-data": schema(try Shape(of: item))]]
        case .raw(let type?, _) where route.key == API.events.route.key:
            content = .object([type: ["x-events": try events()]])
        case .raw(let type, _): content = type.map { .object([$0: [:]]) }
        case .upload(let output, _):
            hasBody = false
            description["requestBody"] = [
                "content": ["application/octet-stream": ["schema": ["type": "string", "format": "binary"]]]
            ]
            content = ["application/json": ["schema": schema(try Shape(of: output))]]
        }
        description["parameters"] = .array(
            inPath.map { parameter($0, in: "path") } + (hasBody ? [] : others).map { parameter($0, in: "query") })
        description["responses"] = .object([
            "\(route.status)": .object(["description": "Done", "content": content].compactMapValues(\.self)),
            "default": [
                "description": "What went wrong, and what to do",
                "content": ["application/json": ["schema": ["$ref": "#/components/schemas/Problem"]]],
            ],
        ])
        return .object(description)
    }

    /// Each event's name with the schema of its data. A name with several forms has `oneOf` them.
    private static func events() throws -> JSON {
        .object(
            try Dictionary(grouping: Events.all, by: \.name).mapValues { kinds in
                let forms = try kinds.map { kind -> JSON in
                    let data = schema(try Shape(of: kind.payloadType))
                    guard case .object(let members) = data else { return data }
                    return .object(members.merging(["description": .string(kind.summary)]) { $1 })
                }
                return forms.count == 1 ? forms[0] : ["oneOf": .array(forms)]
            })
    }

    private static func parameter(_ member: Shape.Member, in place: String) -> JSON {
        [
            "name": .string(member.name), "in": .string(place), "required": .bool(member.isRequired || place == "path"),
            "explode": false, "schema": schema(member.shape),
        ]
    }

    private static func schema(_ shape: Shape) -> JSON {
        switch shape {
        case .anything: [:]
        case .boolean: ["type": "boolean"]
        case .integer: ["type": "integer"]
        case .number: ["type": "number"]
        case .string: ["type": "string"]
        case .date: ["type": "string", "format": "date-time"]
        case .choice(let words): ["type": "string", "enum": .array(words.map(JSON.string))]
        case .nullable(let inner): ["anyOf": [schema(inner), ["type": "null"]]]
        case .list(let item): ["type": "array", "items": schema(item)]
        case .map(let value): ["type": "object", "additionalProperties": schema(value)]
        case .object(let members):
            [
                "type": "object", "required": .array(members.filter(\.isRequired).map { .string($0.name) }),
                "properties": .object(
                    Dictionary(members.map { ($0.name, schema($0.isRequired ? $0.shape : .nullable($0.shape))) }) { $1 }
                ),
            ]
        }
    }
}
