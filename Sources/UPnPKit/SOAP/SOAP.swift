import HearthBase
import HearthNet

/// The envelopes in which actions are called and answered, for both the controller's and the device's side.
package enum SOAP {
    package struct Request: Equatable, Sendable {
        package let action: String
        package let arguments: SOAPArguments
    }

    package static let contentType = #"text/xml; charset="utf-8""#

    /// The value of the `SOAPACTION` header, with the quotes that some devices insist on.
    package static func actionHeader(_ action: String, serviceType: String) -> String { "\"\(serviceType)#\(action)\"" }

    package static func request(_ action: String, serviceType: String, arguments: SOAPArguments) -> [UInt8] {
        let size = arguments.all.reduce(512) { $0 + $1.value.utf8.count * 3 / 2 }
        return envelope(capacity: size) { writer in
            writer.open("u:\(action)", ["xmlns:u": serviceType])
            for argument in arguments.all {
                if argument.name == "Result" {
                    writer.element(argument.name, document: argument.value)
                } else {
                    writer.element(argument.name, text: argument.value)
                }
            }
            writer.close()
        }
    }

    package static func response(_ action: String, serviceType: String, arguments: SOAPArguments) -> [UInt8] {
        request(action + "Response", serviceType: serviceType, arguments: arguments)
    }

    /// The same for a reply that begins with a document that is escaped already.
    static func response(
        _ action: String, serviceType: String, document: (name: String, value: EscapedDocument),
        arguments: SOAPArguments
    ) -> [UInt8] {
        envelope(capacity: reusableCapacity(for: document.value.pieces.reduce(1024) { $0 + $1.count })) { writer in
            writer.open("u:\(action)Response", ["xmlns:u": serviceType])
            writer.element(document.name, escaped: document.value.pieces)
            for argument in arguments.all { writer.element(argument.name, text: argument.value) }
            writer.close()
        }
    }

    /// The body of a refusal, to be sent with HTTP status 500.
    package static func fault(_ fault: UPnPFault) -> [UInt8] {
        envelope(capacity: 512) { writer in
            writer.element("s:Fault") { writer in
                writer.element("faultcode", text: "s:Client")
                writer.element("faultstring", text: "UPnPError")
                writer.element("detail") { writer in
                    writer.element("UPnPError", ["xmlns": "urn:schemas-upnp-org:control-1-0"]) { writer in
                        writer.element("errorCode", text: String(fault.code))
                        writer.element("errorDescription", text: fault.reason)
                    }
                }
            }
        }
    }

    package static func parseRequest(_ body: [UInt8]) throws(XMLError) -> Request {
        let call = try payload(of: body)
        return Request(action: call.name, arguments: SOAPArguments(childrenOf: call))
    }

    /// A reply's arguments. The body alone decides, since some devices send faults with status 200.
    /// - Throws: `UPnPFault` for a refusal, `XMLError` for something that is no envelope.
    package static func parseResponse(_ body: [UInt8]) throws -> SOAPArguments {
        let reply = try payload(of: body)
        guard reply.name.equalsIgnoringCase("Fault") else { return SOAPArguments(childrenOf: reply) }
        let code = reply.descendant("errorCode").flatMap { Quantity.count.read($0.text) }
        let reason = reply.descendant("errorDescription")?.text ?? (code == nil ? reply.text(of: "faultstring") : nil)
        throw UPnPFault(code ?? UPnPFault.actionFailed.code, String((reason ?? "").prefix(500)))
    }

    private static func payload(of body: [UInt8]) throws(XMLError) -> XMLElement {
        let root = try XMLElement.parse(body)
        guard root.name.equalsIgnoringCase("Envelope"), let payload = root.child("Body")?.children.first else {
            throw .malformed("no SOAP body")
        }
        return payload
    }

    private static func envelope(capacity: Int, body: (inout XMLWriter) -> Void) -> [UInt8] {
        var writer = XMLWriter(capacity: capacity)
        writer.open(
            "s:Envelope",
            [
                "xmlns:s": "http://schemas.xmlsoap.org/soap/envelope/",
                "s:encodingStyle": "http://schemas.xmlsoap.org/soap/encoding/",
            ])
        writer.element("s:Body", content: body)
        writer.close()
        return writer.finish()
    }
}

/// An action's first output, as the bytes that stand in the reply.
package struct EscapedDocument: UPnPValue {
    let pieces: [[UInt8]]

    package var upnpText: String {
        let element = Array("<text>".utf8) + pieces.joined() + "</text>".utf8
        return attempt("Reading a document back") { try XMLElement.parse(element).rawText } ?? ""
    }
}
