extension ECPRequest {
    package func message(id: String) throws -> ECP2Message {
        var message = ECP2Message(["request": name, "request-id": id])
        switch self {
        case .query:
            break
        case .key(_, let key):
            message["param-key"] = key.wireName
        case .icon(let app):
            message["param-channel-id"] = app
        case .launch(let app, let parameters), .input(let app, let parameters):
            message["param-channel-id"] = app
            // Even an empty object would restart an app that is running.
            if !parameters.isEmpty { message["param-params"] = try ECP2Message(parameters).encoded() }
        case .subscribe(let events):
            message["param-events"] = events.map { "+" + $0 }.joined(separator: ",")
        case .setText(let field, let text):
            message["param-textedit-id"] = field
            message["param-text"] = text
        case .sendAudio(let destination):
            message["param-audio-output"] = "datagram"
            message["param-devname"] = destination
        }
        return message
    }

    private var name: String {
        switch self {
        case .key(let stroke, _): "key-" + stroke.rawValue
        case .query(let query): "query-" + query.rawValue
        case .icon: "query-icon"
        case .launch: "launch"
        case .input: "input"
        case .subscribe: "request-events"
        case .setText: "set-textedit-text"
        case .sendAudio: "set-audio-output"
        }
    }
}
