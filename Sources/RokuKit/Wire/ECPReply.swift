import HearthBase

/// A device's answer, whichever transport carried it.
package struct ECPReply: Equatable, Sendable {
    package var status: Int
    package var contentType: String?
    package var body: [UInt8]

    package init(status: Int = 200, contentType: String? = nil, body: [UInt8] = []) {
        self.status = status
        self.contentType = contentType
        self.body = body
    }

    package init(_ message: ECP2Message) throws {
        guard let status = message["status"].flatMap({ Int($0) }) else {
            throw RokuFailure.malformed("it has no status")
        }
        guard let content = [UInt8](base64: message["content-data"] ?? "")
        else { throw RokuFailure.malformed("its content is not base64") }
        self.init(status: status, contentType: message["content-type"], body: content)
    }

    /// The ECP-2 frame that gives this answer to a request.
    package func message(answering name: String, id: String) -> ECP2Message {
        var message = ECP2Message(["response": name, "response-id": id, "status": String(status)])
        message["status-msg"] = (200..<300).contains(status) ? "OK" : "Error"
        message["content-type"] = contentType
        message["content-data"] = body.isEmpty ? nil : body.base64
        return message
    }
}
