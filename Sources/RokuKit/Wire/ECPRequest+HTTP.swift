import HearthBase

extension ECPRequest {
    /// The method and the escaped path and query. Nil for what only ECP-2 can say.
    package var http: (method: String, target: String)? {
        switch self {
        case .key(let stroke, let key): ("POST", "/key\(stroke.rawValue)/\(key.wireName.percentEncoded)")
        case .query(.textField), .subscribe, .setText, .sendAudio: nil
        case .query(let query): ("GET", "/query/\(query.rawValue)")
        case .icon(let app): ("GET", "/query/icon/\(app.percentEncoded)")
        case .launch(let app, let parameters): ("POST", "/launch/\(app.percentEncoded)\(Self.query(parameters))")
        case .input(let app, let parameters): ("POST", "/input/\(app.percentEncoded)\(Self.query(parameters))")
        }
    }

    private static func query(_ parameters: [String: String]) -> String {
        let pairs = parameters.map { "\($0.key.percentEncoded)=\($0.value.percentEncoded)" }.sorted()
        return pairs.isEmpty ? "" : "?" + pairs.joined(separator: "&")
    }
}
